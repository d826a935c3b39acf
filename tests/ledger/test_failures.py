import errno
import json
import logging
from contextlib import suppress

import pytest

from pauta import logs
from pauta.errors import OutageError
from pauta.jobs.processor import SpoiledError
from pauta.jobs.steps import base
from pauta.pipeline.analyse import Analyser
from pauta.store import results
from tests.fixtures.ledger import NAME, SURNAME, Desk, decision, serial_mark


@pytest.fixture
def failing(desk, monkeypatch):
    """Five converted documents, and a way to make the model fail on any batch that holds the third."""
    desk.add(*map(decision, range(5)))
    desk.work("convert")
    desk.processor._appetites["infer"].budget = 10**6
    infer = Analyser.infer

    def fail_with(error):
        def wrapped(self, texts):
            if any(serial_mark(2) in text.content for text in texts):
                raise error
            return infer(self, texts)

        monkeypatch.setattr(Analyser, "infer", wrapped)

    return fail_with


def work_through_failures(desk):
    while desk.counts().pending:
        with suppress(SpoiledError):
            desk.work()


def skip_the_wait(desk):
    desk.rows("UPDATE jobs SET due_at = now()")


@pytest.mark.parametrize(("error", "reason"), [(KeyError(NAME), "internal_error"), (MemoryError(), "out_of_memory")])
def test_only_the_document_that_keeps_failing_is_quarantined(desk, failing, error, reason):
    failing(error)
    work_through_failures(desk)
    assert [row.reason for row in desk.published()] == [None, None, reason, None, None]


def test_one_attempt_allowed_still_spares_the_rest_of_a_failed_batch(desk, failing):
    failing(KeyError())
    strict = Desk(desk.settings.model_copy(update={"max_attempts": 1}))
    strict.processor._appetites["infer"].budget = 10**6
    work_through_failures(strict)
    assert desk.counts().done == 4


def test_an_error_that_quotes_a_document_is_neither_logged_nor_stored(desk, failing, caplog):
    failing(KeyError(NAME))
    work_through_failures(desk)
    kept = str([desk.rows("SELECT * FROM documents"), [vars(record) for record in caplog.records]])
    assert "KeyError at infer.py" in kept
    assert SURNAME not in kept


def test_a_document_whose_workers_keep_dying_is_quarantined(desk):
    desk.add(decision(1))
    desk.rows("UPDATE jobs SET attempts = 3")
    desk.work()
    assert desk.rows("SELECT status, stage, reason FROM documents") == [("quarantined", "convert", "crashed")]


@pytest.mark.parametrize("error", [OutageError("The model hub is down."), OSError(errno.ENOSPC, "No space left")])
def test_an_outage_uses_no_attempts_however_long_it_lasts(desk, failing, monkeypatch, error):
    failing(error)
    for _ in range(5):
        desk.work()
        skip_the_wait(desk)
    assert set(desk.column("SELECT attempts FROM jobs")) == {0}
    assert any(desk.column("SELECT outage FROM jobs"))
    monkeypatch.undo()
    desk.work()
    assert desk.counts().done == 5


def test_a_model_that_does_not_load_is_no_documents_fault(desk, tmp_path):
    desk.add(decision(1))
    Desk(desk.settings.model_copy(update={"reversal_model": tmp_path})).work()
    ((stage, attempts, outage),) = desk.rows("SELECT stage, attempts, outage FROM jobs")
    assert (stage, attempts) == ("infer", 0)
    assert "isn't a Pauta model" in outage


def test_a_database_that_cannot_store_is_no_documents_fault(desk, monkeypatch):
    def full(connection, *_):
        connection.exec_driver_sql(f"DO $$ BEGIN RAISE disk_full USING MESSAGE = '{NAME}'; END $$")

    monkeypatch.setattr(base, "STORE_PATIENCE_SECONDS", 0.1)
    monkeypatch.setattr(results, "save_texts", full)
    desk.add(decision(1))
    desk.work()
    assert desk.rows("SELECT attempts, outage FROM jobs") == [(0, "PostgreSQL's disk is full. Free some space.")]


def test_waiting_for_a_locked_case_is_no_documents_fault(desk, monkeypatch):
    desk.add(decision(1), case_number="123/2020")
    desk.work("convert", "infer")
    monkeypatch.setattr(base, "STORE_PATIENCE_SECONDS", 0)
    monkeypatch.setattr(base, "_LOCK_SECONDS", 0.05)
    with desk.engine.begin() as other:
        other.exec_driver_sql("SELECT FROM cases FOR UPDATE")
        desk.work()
    assert desk.rows("SELECT attempts, outage LIKE '%locked%' FROM jobs") == [(0, True)]


def test_a_running_worker_stops_taking_work_when_the_schema_changes(desk):
    desk.add(decision(1))
    desk.rows("UPDATE alembic_version SET version_num = '9999_future'")
    desk.work()
    ((stage, outage),) = desk.rows("SELECT stage, outage FROM jobs")
    assert stage == "convert"
    assert "9999_future" in outage


@pytest.mark.parametrize("log_format", ["json", "text"])
def test_a_logged_exception_shows_its_kind_and_place_but_not_its_words(settings, capsys, monkeypatch, log_format):
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(logging, "captureWarnings", lambda _: None)
    logs.configure(settings.model_copy(update={"log_format": log_format}), quiet=True)
    try:
        int(NAME)
    except ValueError:
        logging.getLogger("library").exception("failed", extra={"fields": {"documents": [7]}})
    (line,) = capsys.readouterr().err.splitlines()
    assert "ValueError at test_failures.py" in line
    assert SURNAME not in line
    assert json.loads(line)["documents"] == [7] if log_format == "json" else "documents=[7]" in line
