"""One `pauta up`, with a document and a broken file that both carry a planted name."""

import json
import re
import signal
import socket
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
from prometheus_client.parser import text_string_to_metric_families

from pauta import local
from pauta.jobs.app import QUEUES
from pauta.jobs.producer import ingest
from pauta.operations.metrics import LedgerCollector
from pauta.processes import Children
from pauta.settings import Settings
from tests.fixtures.ledger import CPF, SURNAME, decision, query
from tests.services.support import eventually, free_port, get, listening, processes_of

ANY_PORTS = ["--dashboard-port", "0", "--flower-port", "0", "--metrics-port", "0"]


@dataclass
class Up:
    process: subprocess.Popen
    settings: Settings
    output: Path

    def address(self, name):
        eventually(lambda: f"{name}: http" in self.output.read_text() or self.process.poll() is not None)
        return re.findall(rf"{name}: (http://[\d.:]+)", self.output.read_text())[-1]

    @property
    def login(self):
        return "pauta:" + (self.settings.home / "flower-password").read_text()

    def flower(self, path):
        status, body = get(self.address("Flower") + path, self.login)
        assert status == 200, path
        return body

    def metrics(self):
        return samples(text_string_to_metric_families(get(self.address("Metrics") + "/metrics")[1]))

    def add(self, *paths, texts=()):
        with local.services(self.settings, redis=True) as settings:
            ingest(paths, settings, texts=texts, progress=False)
            eventually(lambda: not query(settings, "SELECT FROM jobs LIMIT 1"))


def samples(families):
    return {(each.name, *sorted(each.labels.values())): each.value for family in families for each in family.samples}


@pytest.fixture(scope="module")
def up(tmp_path_factory, tiny_models):
    folder = tmp_path_factory.mktemp("up")
    settings = Settings(home=folder / "home", workers=1, log_format="json", **tiny_models.settings)
    (archive := folder / "archive").mkdir()
    (archive / f"{SURNAME}.txt").write_text(decision(1))
    (archive / f"{SURNAME}.pdf").write_text(f"%PDF-1.7 {SURNAME}")
    with Children(settings) as children, (folder / "output").open("w") as output:
        running = Up(children.pauta("up", *ANY_PORTS, stdout=output, stderr=output), settings, folder / "output")
        eventually(lambda: json.loads(running.flower("/api/workers?refresh=1")))
        running.add(archive)
        yield running


def test_every_address_is_printed_and_is_on_loopback(up):
    assert get(up.address("Dashboard") + "/health") == (200, "ok")
    assert listening(processes_of(up.settings.home)) == {"127.0.0.1"}
    assert "PostgreSQL: database pauta at " in up.output.read_text()


def test_flower_needs_a_login_and_changes_nothing(up):
    flower = up.address("Flower")
    for path in ("/", "/tasks", "/broker", "/api/tasks", "/api/workers", "/api/queues/length"):
        assert {get(flower + path, login)[0] for login in (None, "pauta:", "pauta:pauta")} == {401}
    assert get(flower + "/metrics")[0] == 404
    (worker,) = json.loads(up.flower("/api/workers"))
    for path in (f"/api/worker/shutdown/{worker}", "/api/task/send-task/pauta.convert"):
        assert get(flower + path, up.login, data=b"{}")[0] == 403


def test_flower_shows_the_real_queues_workers_and_tasks(up):
    def finished():
        return {task["name"] for task in json.loads(up.flower("/api/tasks")).values() if task["state"] == "SUCCESS"}

    eventually(lambda: {"pauta.convert", "pauta.infer"} <= finished())
    assert {queue["name"] for queue in json.loads(up.flower("/api/queues/length"))["active_queues"]} == set(QUEUES)
    assert socket.gethostname() in up.flower("/workers?json=1")


def test_metrics_account_for_the_files(up):
    metrics = up.metrics()
    assert metrics["pauta_documents", "done"] == metrics["pauta_documents", "quarantined"] == 1
    assert [value for key, value in metrics.items() if key[0] == "pauta_failures" and "convert" in key] == [1]
    assert metrics["pauta_stage_documents", "infer"] == 0
    assert metrics["pauta_up", "postgresql"] == metrics["pauta_up", "redis"] == 1
    assert metrics["pauta_last_finished_timestamp_seconds",] > 0


def test_no_name_or_password_reaches_flower_metrics_or_a_log(up):
    home = up.settings.home
    pages = ["/api/tasks", "/api/workers?refresh=1", "/broker"]
    pages += [f"/task/{task}" for task in json.loads(up.flower("/api/tasks"))]
    pages += [f"/worker/{worker}" for worker in json.loads(up.flower("/api/workers"))]
    logs = [file.read_text() for file in (up.output, *home.glob("run/*.log"))]
    seen = "\n".join([*map(up.flower, pages), str(up.metrics()), *logs])
    for secret in (SURNAME, CPF, (home / "postgres/password").read_text(), (home / "flower-password").read_text()):
        assert secret not in seen


def test_a_worker_that_is_killed_is_replaced(up):
    for process in processes_of(up.settings.home):
        if process.ppid() == up.process.pid and "worker" in process.cmdline():
            process.kill()
    eventually(lambda: "starting it again" in up.output.read_text())
    up.add(texts=[{"text": decision(2)}])
    assert up.metrics()["pauta_documents", "done"] == 2


def test_ctrl_c_leaves_no_process_behind(up):
    up.process.send_signal(signal.SIGINT)
    assert up.process.wait() == 0
    assert processes_of(up.settings.home) == []
    assert "Traceback" not in up.output.read_text()


def test_flower_shows_a_queue_that_no_worker_serves(desk):
    desk.add(decision(1))
    with Children(desk.settings) as children:
        flower = children.pauta("flower", "--port", "0", env={"PAUTA_FLOWER_PASSWORD": "a:b,c"}, stdout=subprocess.PIPE)
        address = flower.stdout.readline().split()[1].decode()
        queues = json.loads(get(f"{address}/api/queues/length", "pauta:a:b,c")[1])["active_queues"]
    assert {queue["name"]: queue["messages"] for queue in queues} == dict.fromkeys(QUEUES, 0) | {"convert": 1}


def test_a_port_that_is_taken_is_one_line(pauta, settings):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = pauta("flower", "--port", taken.getsockname()[1], settings=settings)
    (line,) = result.stderr.splitlines()
    assert "Choose another --host or --port" in line
    assert result.returncode == 1


def test_metrics_show_waiting_work_and_outlast_an_outage(desk):
    desk.add(decision(1), decision(2))
    no_redis = desk.settings.model_copy(update={"redis_url": f"redis://127.0.0.1:{free_port()}"})
    assert samples(LedgerCollector(desk.settings).collect())["pauta_queue_messages", "convert"] == 1
    metrics = samples(LedgerCollector(no_redis).collect())
    assert metrics["pauta_stage_documents", "convert"] == metrics["pauta_documents", "pending"] == 2
    assert (metrics["pauta_up", "postgresql"], metrics["pauta_up", "redis"]) == (1, 0)
