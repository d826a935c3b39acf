"""The commands as a user types them."""

import json
import signal
import subprocess
import sys

import psutil
import pytest
from click.testing import CliRunner

import pauta.cli.models
import pauta.cli.operations
import pauta.cli.workers  # noqa: F401 (each adds its commands)
from pauta.cli import status as status_command
from pauta.cli.base import cli
from pauta.errors import OutageError
from pauta.jobs import runner
from pauta.processes import environment, wait_until
from pauta.settings import Settings
from tests.faults.faults import is_running
from tests.fixtures.ledger import SURNAME, Desk, decision, query


@pytest.fixture
def archive(tmp_path):
    (folder := tmp_path / "archive").mkdir()
    for serial in range(6):
        (folder / f"{SURNAME} {serial}.txt").write_text(decision(serial, paragraphs=20))
    return folder


@pytest.fixture
def embedded(tmp_path, tiny_models):
    return Settings(home=tmp_path / "embedded", workers=1, **tiny_models.settings)


def start(settings, *arguments):
    command = [sys.executable, "-m", "pauta", *map(str, arguments)]
    return subprocess.Popen(
        command, env=environment(settings), stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )


def invoke(settings, *arguments):
    """In this process, for commands that start nothing."""
    result = CliRunner().invoke(cli, list(map(str, arguments)), env=environment(settings), catch_exceptions=False)
    return result.exit_code, result.output


def family_at_work(run):
    """Every process of the run, once one of them has begun to load the model."""

    def loading():
        family = psutil.Process(run.pid).children(recursive=True)
        return any("libtorch" in each.path for process in family for each in _maps(process))

    assert wait_until(loading, 120)
    return psutil.Process(run.pid).children(recursive=True)


def _maps(process):
    try:
        return process.memory_maps() if "python" in process.exe() else []
    except psutil.Error:
        return []


def test_two_runs_at_once_finish_an_archive_and_each_answers_for_its_own_paths(embedded, archive, tmp_path):
    (broken := tmp_path / f"{SURNAME}.pdf").write_text("%PDF-1.4 cut short")
    clean, mixed = start(embedded, "run", archive), start(embedded, "run", archive, broken)
    (clean_out, clean_err), (mixed_out, mixed_err) = clean.communicate(), mixed.communicate()
    assert (clean.returncode, mixed.returncode, clean_err, mixed_err) == (0, 3, "", "")
    assert "Done         6" in clean_out
    assert "truncated (convert)" in mixed_out
    assert SURNAME not in mixed_out
    counts = json.loads(invoke(embedded, "status", "--json")[1])
    assert counts == {"received": 7, "done": 6, "duplicate": 0, "quarantined": 1, "skipped": 0, "pending": 0}


def test_a_run_stopped_or_killed_leaves_no_process_and_the_next_finishes(embedded, archive):
    for number in (signal.SIGINT, signal.SIGKILL):
        run = start(embedded, "run", archive)
        family = family_at_work(run)
        run.send_signal(number)
        assert "Traceback" not in run.communicate()[1]
        assert wait_until(lambda family=family: not any(map(is_running, family)), 60)
    last = start(embedded, "run")
    assert "Done         6" in last.communicate()[0]
    assert last.returncode == 0


def test_a_run_gives_up_with_the_cause_when_an_outage_stops_everything(desk, tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "OUTAGE_PATIENCE_SECONDS", 0.3)
    desk.add(decision(1))
    Desk(desk.settings.model_copy(update={"policy": tmp_path / "missing.toml"})).work()
    with pytest.raises(OutageError, match=r"missing\.toml.*Nothing is lost"):
        runner.wait_until_idle(desk.settings, [])


@pytest.mark.parametrize("command", ["worker", "sweeper", "run", "status", "retry"])
def test_a_schema_from_a_later_version_is_refused(settings, command):
    query(settings, "UPDATE alembic_version SET version_num = '9999_future'")
    code, output = invoke(settings, command)
    assert (code, output.count("\n")) == (1, 1)
    assert "9999_future" in output


def test_an_empty_database_is_told_to_be_upgraded(empty_settings):
    assert "pauta db upgrade" in invoke(empty_settings, "status")[1]
    assert [invoke(empty_settings, "db", "upgrade")[0] for _ in range(2)] == [0, 0]
    assert invoke(empty_settings, "status")[0] == 0


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"database_url": "mysql://pauta:hunter2@localhost/pauta"}, "must look like postgresql://"),
        ({"database_url": "postgresql://pauta:hunter2@/pauta?host={tmp}"}, "Can't connect to PostgreSQL"),
        ({"redis_url": "amqp://pauta:hunter2@localhost"}, "must look like redis://"),
        ({"redis_url": "redis+socket://:hunter2@{tmp}/none"}, "Can't use Redis"),
        ({"reversal_model": "{tmp}"}, "isn't a Pauta model"),
        ({"policy": "{tmp}/none.toml"}, "none.toml"),
    ],
)
def test_a_run_that_cannot_start_says_why_in_one_line(settings, tmp_path, change, cause):
    wrong = settings.model_copy(update={name: value.format(tmp=tmp_path) for name, value in change.items()})
    code, output = invoke(wrong, "run")
    assert (code, output.count("\n")) == (1, 1)
    assert cause in output
    assert "hunter2" not in output


def test_an_operators_day(desk, tiny_models):
    def say(*arguments):
        return invoke(desk.settings, *arguments)[1]

    desk.add(decision(1), decision(2), "")
    assert say("pause") == "Paused batch 1: 3 documents.\n"
    assert "batch 1, paused" in say("status")
    assert say("resume", 1) == "Resumed batch 1: 3 documents.\n"
    desk.work()
    assert "Quarantined, by cause:\n        1  " in say("status")
    assert say("retry") == "Queued 1 document as batch 2.\n"
    assert say("cancel", 2) == "Cancelled batch 2: 1 document.\n"
    assert "no batch 2" in say("resume", 2)
    assert "not validated" in say("models", "activate", tiny_models.reversal)
    assert desk.published()[0].model_version in say("models")
    assert say("reprocess", "--language", "PT") == "Queued 2 documents as batch 3.\n"
    assert "'pt'" in say("models", "rollback")
    (cached := desk.settings.home / "cache/states").mkdir(parents=True)
    assert invoke(desk.settings.model_copy(update={"cache": cached.parent}), "forget", 1, 3) == (
        0,
        "Erased 2 documents.\n",
    )
    assert (desk.counts().received, cached.exists()) == (1, False)


def test_watching_gives_the_rate_and_the_time_left(desk, monkeypatch):
    desk.add(decision(1), decision(2), decision(3))

    class Clock:
        now = 0

        def monotonic(self):
            return self.now

        def sleep(self, _):
            if self.now:
                raise KeyboardInterrupt
            self.now = 10
            desk.rows("UPDATE documents SET status = 'done' WHERE id = 1")

    monkeypatch.setattr(status_command, "time", Clock())
    code, output = invoke(desk.settings, "status", "--watch", "--json")
    lines = [json.loads(line) for line in output.splitlines()]
    assert (code, [(line["per_second"], line["seconds_left"]) for line in lines]) == (0, [(0, None), (0.1, 20)])
