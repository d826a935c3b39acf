"""The ledger with a million documents: `python benchmarks/ledger_scale.py [DOCUMENTS]`.

Real PostgreSQL, Redis and Celery workers, in a temporary home. The steps do nothing, so what is timed is the
orchestration: each document is sent, claimed, fenced and committed at each of its three stages.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import sqlalchemy as sa

from pauta import local
from pauta.cli import main as pauta
from pauta.jobs import tasks
from pauta.jobs.app import make_app
from pauta.jobs.dispatch import JOBS_PER_MESSAGE, Dispatcher
from pauta.jobs.steps.base import Step
from pauta.processes import Children, environment, wait_until
from pauta.settings import Settings
from pauta.store import leases, ledger, outbox
from pauta.store.engine import database

SECONDS = 15

_FILL = sa.text("""
    WITH added AS (
        INSERT INTO documents (sha256, size)
        SELECT encode(sha256(n::text::bytea), 'hex'), 50000 FROM generate_series(:start + 1, :end) AS n RETURNING id
    ), found AS (
        INSERT INTO sources (location, location_key, name_key, status, document_id)
        SELECT '/archive/' || id || '.pdf', int8send(id), id::text, 'stored', id FROM added
    )
    INSERT INTO jobs (document_id, batch_id, stage, weight) SELECT id, :batch, 'convert', 50000 FROM added
""")


def idle_step(next_stage):
    def store(connection, held):
        return leases.advance(connection, next_stage, held) if next_stage else leases.finish(connection, list(held))

    class Idle(Step):
        def run(self, jobs):
            self.commit({job: job.weight for job in jobs}, store)
            return jobs

    return Idle


def fill(engine, start, end):
    with engine.begin() as connection:
        connection.execute(_FILL, {"start": start, "end": end, "batch": ledger.open_batch(connection)})
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.exec_driver_sql("VACUUM ANALYZE documents, sources, jobs")


def claim_milliseconds(engine):
    """Picking a message's jobs and claiming them, rolled back each time."""
    lane, times = outbox.Lane("convert", urgent=False), []
    for _ in range(50):
        with engine.connect() as connection:
            started = time.perf_counter()
            offered = outbox.take(connection, {lane: JOBS_PER_MESSAGE}).job_ids[lane]
            assert leases.claim(connection, "convert", offered, leases.Claimant("benchmark:0", 30), list)
            times.append(time.perf_counter() - started)
    return 1000 * statistics.median(times)


def status_seconds(settings, *options):
    times = []
    for _ in range(3):
        started = time.perf_counter()
        command = [sys.executable, "-m", "pauta", "status", *options]
        subprocess.run(command, env=environment(settings), check=True, capture_output=True)
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def scalar(engine, sql):
    with engine.connect() as connection:
        return connection.scalar(sa.text(sql))


def urgent_seconds(settings):
    engine, started = database(settings), time.perf_counter()
    with engine.begin() as connection:
        batch_id = ledger.open_batch(connection, urgent=True)
        (document,) = ledger.register(connection, batch_id, [ledger.Arrival("f" * 64, 1)]).values()
    with Dispatcher(settings) as dispatcher:
        dispatcher.dispatch()
    assert wait_until(lambda: scalar(engine, f"SELECT status = 'done' FROM documents WHERE id = {document.id}"), 60)
    return time.perf_counter() - started


def orchestrate(settings):
    engine = database(settings)
    with Children(settings, grace=0) as children, make_app(settings).connection_for_read() as broker:
        children.start([sys.executable, __file__, "worker", "--quiet"], stdout=subprocess.DEVNULL)
        assert wait_until(lambda: scalar(engine, "SELECT max(finished_at) FROM documents"), 60)
        time.sleep(SECONDS + 2)
        recent = f"SELECT count(*) FROM documents WHERE finished_at > now() - interval '{SECONDS} seconds'"
        print(f"Orchestration: {scalar(engine, recent) / SECONDS:,.0f} documents a second")
        print(f"An urgent document, behind the backlog: done in {urgent_seconds(settings):.2f} s")
        print(f"Redis at its peak: {broker.default_channel.client.info('memory')['used_memory_peak'] / 1e6:.1f} MB")


def main(count):
    with tempfile.TemporaryDirectory() as home:
        # Stated, so that no variable can point this at a real database.
        own = dict.fromkeys(["database_url", "worker_url", "analyst_url", "reviewer_url", "redis_url"])
        with local.services(Settings(home=Path(home), **own), redis=True) as settings:
            engine = database(settings)
            for start, end in ((0, 1000), (1000, count)):
                fill(engine, start, end)
                print(f"Claiming {JOBS_PER_MESSAGE} jobs among {end:,}: {claim_milliseconds(engine):.1f} ms")
            print(f"pauta status: {status_seconds(settings):.2f} s; --json: {status_seconds(settings, '--json'):.2f} s")
            orchestrate(settings)


if __name__ == "__main__":
    if sys.argv[1:2] == ["worker"]:
        tasks.STEPS.update(convert=idle_step("infer"), infer=idle_step("mask"), mask=idle_step(None))
        pauta()
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
