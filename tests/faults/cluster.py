"""Two workers, a sweeper, PostgreSQL, Redis and a Tika stand-in, as real processes, and waves of documents for them."""

import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import sqlalchemy as sa
from kombu.exceptions import KombuError
from redis import RedisError

from pauta.jobs.app import make_app
from pauta.jobs.producer import ingest
from pauta.processes import wait_until
from pauta.store.engine import database, transact
from tests.fixtures.ledger import SURNAME, decision

REPOSITORY = Path(__file__).parents[2]
# Only ends a drill that is stuck. The time that recovery may take is judged afterwards.
PATIENCE = 300
_PARAGRAPHS_OF_A_SLICED_DOCUMENT = 400


def expect(condition, what):
    assert wait_until(condition, PATIENCE), f"Gave up waiting until {what}."


class Cluster:
    def __init__(self, settings, children, tika, folder, quick):
        self.settings, self.tika, self.folder, self.quick = settings, tika, folder, quick
        self._children = children
        self._control = folder / "control"
        self._control.mkdir()
        self.log = folder / "log"
        self.serials = 0
        self.poisons = {}
        self.workers = [self.start_worker() for _ in range(2)]
        self.sweeper = self.start("sweeper")

    def start(self, *arguments, module="pauta"):
        env = {"DRILL_CONTROL": str(self._control), "DRILL_QUICK": "1" * self.quick}
        with self.log.open("a") as log:
            command = [sys.executable, "-m", module, *map(str, arguments)]
            return self._children.start(command, env, cwd=REPOSITORY, stdout=log, stderr=log)

    def start_worker(self):
        return self.start("worker", "--concurrency", 1, module="tests.faults.saboteur")

    def worker_of(self, child):
        return next(worker for worker in self.workers if worker.pid == child.ppid())

    def replace(self, worker):
        worker.wait()
        self.workers[self.workers.index(worker)] = self.start_worker()

    def write_wave(self, size, poison=None):
        """A folder of new documents, each named after the party. One in a hundred is long enough to be sliced."""
        wave = self.folder / f"wave-{self.serials}"
        wave.mkdir()
        for index in range(size):
            self.serials += 1
            mark = poison[0] if poison and index == size // 2 else ""
            long = self.serials % 100 == 3 and not mark
            text = decision(self.serials, _PARAGRAPHS_OF_A_SLICED_DOCUMENT if long else 2, extra=mark)
            page = "<html><body><p>" + text.replace("\n", "</p><p>") + "</p></body></html>"
            (wave / f"{SURNAME} {self.serials}.html").write_text(page, encoding="utf-8")
            if mark:
                self.poisons[self.serials] = poison[1]
        return wave

    def ingest(self, wave):
        ingest([wave], self.settings, progress=False)

    @contextmanager
    def holding(self, place, start):
        """Call `start`, and yield the process that then stands still at `place`. It goes on after the block."""
        (self._control / f"hold-{place}").touch()
        start()
        expect(lambda: list(self._control.glob("held-*")), f"a process reaches '{place}'")
        (held,) = self._control.glob("held-*")
        try:
            yield psutil.Process(int(held.name.removeprefix("held-")))
        finally:
            held.unlink()

    def rows(self, sql):
        return transact(database(self.settings), lambda connection: connection.execute(sa.text(sql)).all(), PATIENCE)

    def jobs_of(self, process):
        return {row.id for row in self.rows(f"SELECT id FROM jobs WHERE split_part(holder, ':', 2) = '{process.pid}'")}

    def drain(self):
        expect(lambda: not self.rows("SELECT FROM jobs LIMIT 1"), "no job is left")

    def await_idle_workers(self):
        """A worker that a fault left stuck would go unseen, since the other does all the work."""
        expect(lambda: self._tasks_in_hand() == [[]] * len(self.workers), "both workers are idle")

    def _tasks_in_hand(self):
        # Celery's pooled connections may be from before Redis was killed.
        with suppress(RedisError, KombuError), make_app(self.settings) as app:
            return list((app.control.inspect(limit=len(self.workers)).active() or {}).values())

    @contextmanager
    def redis(self):
        with make_app(self.settings).connection_for_write() as connection:
            yield connection.default_channel.client

    def postgres(self):
        return psutil.Process(int((self.settings.home / "postgres/data/postmaster.pid").read_text().split()[0]))
