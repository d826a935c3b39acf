"""One message's life in a worker: claim, run the step, and decide whose fault a failure was."""

import errno
import logging
import math
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

import sqlalchemy as sa

from pauta.errors import DocumentError, PautaError
from pauta.jobs.appetite import Appetite
from pauta.jobs.dispatch import Dispatcher
from pauta.jobs.liveness import heartbeat, holder_name, is_dead
from pauta.jobs.steps.base import Step, document_ids
from pauta.logs import describe
from pauta.settings import Settings
from pauta.store import leases
from pauta.store.engine import database, transact
from pauta.store.leases import Claimant, Job
from pauta.store.ledger import Stage
from pauta.store.upgrade import check_schema

logger = logging.getLogger(__name__)


_REST_SECONDS = 1
_FULL_OR_BROKEN = {errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EMFILE, errno.ENFILE}
_CRASHED = DocumentError(
    "crashed", "Its worker died or hung on every try, perhaps for lack of memory. See the worker's log, then retry."
)


class SpoiledError(Exception):
    """This process should be replaced. One that is out of memory or has a broken GPU would fail every document."""


class Processor:
    """One a process."""

    def __init__(self, settings: Settings, steps: Mapping[Stage, Step]) -> None:
        self._steps = steps
        self._engine = database(settings)
        self._dispatcher = Dispatcher(settings)
        self._claimant = Claimant(holder_name(), settings.lease_seconds)
        self._appetites: dict[Stage, Appetite] = defaultdict(Appetite)
        # The first try may be in bad company, so it is never the last.
        self._max_attempts = max(settings.max_attempts, 2)
        self._outages: dict[Stage, str] = {}

    def take_over(self) -> None:
        """Free the jobs of the process that this one replaces."""
        self._transact(lambda connection: leases.release_abandoned(connection, is_dead, refund=False))

    def handle(self, stage: Stage, offered: list[int]) -> None:
        if not self._prepare(stage, offered):
            return
        jobs = self._claim(stage, offered)
        if len(jobs) < len(offered):
            self._dispatcher.dispatch()
        if jobs:
            self._run(stage, jobs)
            self._dispatcher.dispatch()

    def _prepare(self, stage: Stage, offered: list[int]) -> bool:
        try:
            self._transact(check_schema)
            self._steps[stage].prepare()
        except Exception as error:
            outage = _outage(error) or f"The worker can't get ready ({describe(error)}). Run `pauta doctor`."
            self._transact(lambda connection: leases.postpone(connection, offered, outage))
            self._rest(stage, outage)
            if not _outage(error):
                raise SpoiledError from None
            return False
        return True

    def _claim(self, stage: Stage, offered: list[int]) -> list[Job]:
        choose = _first if self._steps[stage].one_at_a_time else self._appetites[stage].choose
        return self._transact(lambda connection: leases.claim(connection, stage, offered, self._claimant, choose))

    def _run(self, stage: Stage, jobs: list[Job]) -> None:
        started = time.monotonic()
        try:
            if jobs[0].attempts > self._max_attempts:
                raise _CRASHED
            with heartbeat(self._engine, jobs, self._claimant.lease_seconds):
                paced = self._steps[stage].run(jobs)
        except Exception as error:
            self._recover(stage, jobs, error)
        else:
            seconds = time.monotonic() - started
            self._appetites[stage].learn(paced, seconds)
            self._outages.pop(stage, None)
            _log(logging.INFO, "finished", stage, documents=document_ids(jobs), seconds=round(seconds, 3))

    def _recover(self, stage: Stage, jobs: list[Job], error: Exception) -> None:
        if outage := _outage(error):
            self._transact(lambda connection: _wait_out(connection, jobs, outage))
            self._rest(stage, outage)
            return
        fault = _fault(error)
        final = len(jobs) == 1 and (isinstance(error, DocumentError) or jobs[0].attempts >= self._max_attempts)
        self._transact(lambda connection: _blame(connection, jobs, stage, fault if final else None))
        _log(logging.WARNING, "failed", stage, documents=document_ids(jobs), error=describe(error))
        if not isinstance(error, DocumentError):
            raise SpoiledError

    def _rest(self, stage: Stage, outage: str) -> None:
        if self._outages.get(stage) != outage:
            _log(logging.WARNING, f"waiting: {outage}", stage)
        self._outages[stage] = outage
        time.sleep(_REST_SECONDS)

    def _transact[T](self, work: Callable[[sa.Connection], T]) -> T:
        """Without PostgreSQL there is nothing else to do, and giving up would leave an outage counted as an attempt."""
        return transact(self._engine, work, patience=math.inf)


def _first(offered: list[Job]) -> list[Job]:
    return offered[:1]


def _outage(error: Exception) -> str | None:
    if isinstance(error, OSError) and error.errno in _FULL_OR_BROKEN:
        return f"The worker can't use its disk ({error.strerror}). Free some space, or mend the mount or the limit."
    return str(error) if isinstance(error, PautaError) and not isinstance(error, DocumentError) else None


def _fault(error: Exception) -> DocumentError:
    if isinstance(error, DocumentError):
        return error
    # By name, since CUDA's error belongs to torch.
    if isinstance(error, MemoryError) or type(error).__name__ == "OutOfMemoryError":
        return DocumentError("out_of_memory", "The worker ran out of memory on it. Retry with more, or fewer workers.")
    return DocumentError("internal_error", f"Pauta failed on it ({describe(error)}). Please report this.")


def _wait_out(connection: sa.Connection, jobs: Sequence[Job], outage: str) -> None:
    """Only the job that met the outage waits, in case it is the cause: the rest of its batch may get through."""
    held = leases.hold(connection, jobs)
    leases.release(connection, held, refund=True)
    leases.postpone(connection, [job.id for job in held[:1]], outage)


def _blame(connection: sa.Connection, jobs: Sequence[Job], stage: Stage, verdict: DocumentError | None) -> None:
    held = leases.hold(connection, jobs)
    if held and verdict:
        leases.quarantine(connection, held[0], stage, verdict)
    else:
        leases.release(connection, held, refund=False)


def _log(level: int, message: str, stage: Stage, **fields: object) -> None:
    logger.log(level, message, extra={"fields": {"stage": stage, **fields}})
