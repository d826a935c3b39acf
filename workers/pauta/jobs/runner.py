"""Working the ledger off on this machine: start workers, show progress, and stop them when nothing is left."""

import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import sqlalchemy as sa
from tqdm import tqdm

from pauta.errors import OutageError, PautaError
from pauta.jobs.layout import worker_commands
from pauta.jobs.liveness import is_dead
from pauta.processes import Children
from pauta.settings import Settings
from pauta.store import leases, status
from pauta.store.engine import database, transact
from pauta.store.upgrade import checked_database

# How long a run that can do nothing else waits for a service to come back.
OUTAGE_PATIENCE_SECONDS = 60
_POLL_SECONDS = 0.2

Workers = Sequence[subprocess.Popen[bytes]]


@contextmanager
def local_workers(settings: Settings) -> Iterator[Workers]:
    """Workers for the length of the block. They are then killed: the ledger has all that they have finished."""
    checked_database(settings)
    _free_local_jobs(settings)
    try:
        with Children(settings, grace=0) as children:
            commands = worker_commands(settings)
            workers = [children.pauta(*command, "--quiet", stdout=subprocess.DEVNULL) for command in commands]
            _check_setup(settings)
            yield workers
    finally:
        _free_local_jobs(settings)


def wait_until_idle(settings: Settings, workers: Workers) -> None:
    """Return when only paused work is left. Raises if the workers die, or if an outage stops all progress."""
    engine = database(settings)
    stall = _Stall()
    with tqdm(desc="Processing", unit="doc", disable=None, leave=False, smoothing=0, miniters=0, delay=0.3) as bar:
        left = 0
        while True:
            started = time.monotonic()
            work = transact(engine, status.work)
            before, left = left, sum(stage.documents for stage in work)
            bar.total = (bar.total or 0) + max(left - before, 0)
            bar.set_postfix({stage.stage: stage.documents for stage in work if stage.documents}, refresh=False)
            bar.update(max(before - left, 0))
            if not left:
                return
            _check_alive(workers)
            stall.check(work)
            # Counting a large backlog is slow, and must not take the database from the workers.
            time.sleep(min(max(_POLL_SECONDS, 20 * (time.monotonic() - started)), 10))


class _Stall:
    def __init__(self) -> None:
        self._seen: object = None
        self._since = time.monotonic()

    def check(self, work: Sequence[sa.Row[Any]]) -> None:
        if (now := [(stage.stage, stage.jobs, stage.weight) for stage in work]) != self._seen:
            self._seen, self._since = now, time.monotonic()
        outages = [stage.outage for stage in work if stage.outage]
        busy = any(stage.running for stage in work)
        if outages and not busy and time.monotonic() - self._since > OUTAGE_PATIENCE_SECONDS:
            raise OutageError(f"{outages[0]} Nothing is lost: `pauta run` goes on from here.")


def _check_setup(settings: Settings) -> None:
    """Workers would wait for these to be mended. Checked while they start, since the imports take a moment."""
    from pauta.jobs.dispatch import Dispatcher
    from pauta.masking import load_policy
    from pauta.pipeline.analyse import Analyser

    load_policy(settings.policy)
    Analyser(settings)
    with Dispatcher(settings) as dispatcher:
        dispatcher.queue_lengths()


def _check_alive(workers: Workers) -> None:
    if any(worker.poll() is not None for worker in workers):
        raise PautaError("The worker stopped. Nothing is lost: `pauta run` goes on from here.")


def _free_local_jobs(settings: Settings) -> None:
    """Being stopped with a run is no document's fault, and the next run needn't wait for the lease to end."""
    transact(database(settings), lambda connection: leases.release_abandoned(connection, is_dead, refund=True), 5)
