"""The faults. Each ingests a wave of documents, breaks something while they are in hand, and returns when it is over.

It may return a function that tidies up, to be called once the wave is finished.
"""

import os
import resource
import signal
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from random import Random

import psutil

from pauta.errors import OutageError
from tests.faults import saboteur
from tests.faults.cluster import Cluster, expect

DISK_SIZE = "4g"


@dataclass
class Round:
    cluster: Cluster
    size: int
    random: Random

    def in_hand(self, *places, poison=None):
        wave = self.cluster.write_wave(self.size, poison)
        return self.cluster.holding(self.random.choice(places or saboteur.PLACES), lambda: self.cluster.ingest(wave))

    def linger(self):
        time.sleep(1.5 if self.cluster.quick else self.random.uniform(2, 10))


def child_killed(round_):
    with round_.in_hand() as child:
        child.kill()


def worker_killed(round_):
    """It comes back only when the wave is done, so the other worker must take over once the lease ends."""
    with round_.in_hand() as child:
        worker = round_.cluster.worker_of(child)
        worker.kill()
        worker.wait()
    return lambda: round_.cluster.replace(worker)


def worker_stopped(round_):
    """SIGTERM: the batch in hand is finished, not handed back."""
    cluster = round_.cluster
    with round_.in_hand("inferring") as child:
        held = cluster.jobs_of(child)
        worker = cluster.worker_of(child)
        worker.terminate()
        time.sleep(0.5)
        assert worker.poll() is None, "The worker left its batch."
    assert worker.wait() == 0
    assert held and held.isdisjoint(row.id for row in cluster.rows("SELECT id FROM jobs WHERE stage = 'infer'"))
    cluster.replace(worker)


def worker_paused(round_):
    """It wakes after its jobs have gone to the other worker, with results that must not be stored."""
    cluster = round_.cluster
    # Paused inside a transaction, it keeps its locks until PostgreSQL throws it out, which the quick drill can't await.
    with round_.in_hand(*saboteur.PLACES[: 2 if cluster.quick else None]) as child:
        paused = [psutil.Process(child.ppid()), child]
        for process in paused:
            process.suspend()
        try:
            expect(lambda: not cluster.jobs_of(child), "its jobs move")
        finally:
            for process in paused:
                process.resume()


def sweeper_killed(round_):
    with round_.in_hand():
        round_.cluster.sweeper.kill()
    round_.cluster.sweeper.wait()
    round_.cluster.sweeper = round_.cluster.start("sweeper")


def producer_killed(round_):
    cluster = round_.cluster
    wave, started = cluster.write_wave(round_.size), []
    with cluster.holding(
        "recording", lambda: started.append(cluster.start("ingest", wave, module=saboteur.__name__))
    ) as producer:
        producer.suspend()
    with cluster.holding("recording", producer.resume):  # Some files are committed, and the next are about to be.
        producer.kill()
    started[0].wait()
    cluster.ingest(wave)


def run_killed(round_):
    cluster = round_.cluster
    wave = cluster.write_wave(round_.size)
    with cluster.holding(
        "inferring", lambda: cluster.ingest(cluster.write_wave(1))
    ):  # So that the run can't end first.
        run = cluster.start("run", "--workers", 1, wave)
        expect(lambda: cluster.rows("SELECT count(*) FROM documents") == [(cluster.serials,)], "the run has ingested")
        time.sleep(round_.random.uniform(0, 2))
        family = psutil.Process(run.pid).children(recursive=True)
        run.kill()
    run.wait()
    expect(lambda: not any(map(is_running, family)), "the run's workers are gone")


def redis_wiped(round_):
    with round_.in_hand(), round_.cluster.redis() as redis:
        redis.flushall()


def redis_killed(round_):
    with round_.in_hand(), round_.cluster.redis() as redis:
        os.kill(redis.info("server")["process_id"], signal.SIGKILL)


def postgres_restarted(round_):
    with round_.in_hand():
        server = round_.cluster.postgres()
        server.send_signal(signal.SIGINT)
        expect(lambda: not is_running(server), "PostgreSQL has stopped")


def postgres_killed(round_):
    with round_.in_hand():
        server = round_.cluster.postgres()
        for process in [server, *server.children()]:
            with suppress(psutil.NoSuchProcess):
                process.kill()


def tika_down(round_):
    round_.cluster.tika.stop()
    _meet_outage(round_)
    round_.cluster.tika.start()


def tika_answers_503(round_):
    round_.cluster.tika.status = 503
    _meet_outage(round_)
    round_.cluster.tika.status = 200


def tika_slow(round_):
    """Slower than a lease, which the heartbeat must keep."""
    cluster = round_.cluster
    cluster.tika.requests.clear()
    cluster.tika.delay = cluster.settings.lease_seconds * 1.3
    cluster.ingest(cluster.write_wave(round_.size))
    expect(lambda: cluster.tika.requests, "Tika is asked")
    time.sleep(cluster.settings.lease_seconds * 1.1)
    cluster.tika.delay = 0
    assert not cluster.rows("SELECT FROM jobs WHERE attempts > 1 OR (token IS NOT NULL AND due_at < now())")


def poison_document(round_):
    round_.cluster.ingest(round_.cluster.write_wave(round_.size, (saboteur.CRASHES, "crashed")))


def document_too_big_for_memory(round_):
    round_.cluster.ingest(round_.cluster.write_wave(round_.size, (saboteur.EXHAUSTS_MEMORY, "out_of_memory")))


def worker_out_of_memory(round_):
    """The kernel refuses this process any more memory, whichever document it is on."""
    with round_.in_hand() as child:
        before = child.rlimit(resource.RLIMIT_AS)
        child.rlimit(resource.RLIMIT_AS, (1 << 20, before[1]))

    def lift():
        with suppress(psutil.NoSuchProcess):
            child.rlimit(resource.RLIMIT_AS, before)

    return lift


def disk_full(round_):
    """The disk of the database and the originals has no free block."""
    cluster = round_.cluster
    wave = cluster.write_wave(2)
    with round_.in_hand("converting"):
        expect(lambda: _resize(cluster, psutil.disk_usage(str(cluster.settings.home)).used), "the disk is full")
    try:
        with suppress(OutageError):
            cluster.ingest(wave)
        round_.linger()
    finally:
        assert _resize(cluster, DISK_SIZE)
    cluster.drain()
    cluster.ingest(wave)


def is_running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def _meet_outage(round_):
    round_.cluster.ingest(round_.cluster.write_wave(round_.size))
    expect(lambda: round_.cluster.rows("SELECT FROM jobs WHERE outage IS NOT NULL"), "a worker has noticed")
    round_.linger()


def _resize(cluster, size):
    command = ["mount", "-o", f"remount,size={size}", str(cluster.settings.home)]
    return subprocess.run(command, capture_output=True).returncode == 0


FAULTS = [
    child_killed,
    worker_killed,
    worker_stopped,
    worker_paused,
    sweeper_killed,
    producer_killed,
    run_killed,
    redis_wiped,
    redis_killed,
    postgres_restarted,
    postgres_killed,
    tika_down,
    tika_answers_503,
    tika_slow,
    poison_document,
    document_too_big_for_memory,
    worker_out_of_memory,
    disk_full,
]
