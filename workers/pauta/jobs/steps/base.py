"""What all steps share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar

import sqlalchemy as sa

from pauta.jobs.liveness import STORE_PATIENCE_SECONDS
from pauta.settings import Settings
from pauta.store import leases
from pauta.store.engine import database, transact
from pauta.store.leases import Job

_LOCK_SECONDS = 10


class Step(ABC):
    # Whether each job is long enough to be claimed alone.
    one_at_a_time: ClassVar[bool] = False

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.engine = database(settings)

    def prepare(self) -> None:  # noqa: B027 (most steps have nothing to load)
        """Get ready, before anything is claimed: a failure here is no document's fault."""

    @abstractmethod
    def run(self, jobs: Sequence[Job]) -> Sequence[Job]:
        """Work through the jobs in order and store the results. Returns those that show this worker's pace."""

    def transact[T](self, work: Callable[[sa.Connection], T]) -> T:
        def impatient(connection: sa.Connection) -> T:
            # Waiting for someone else's lock must end as an outage, before the time limit blames the document.
            connection.exec_driver_sql(f"SET LOCAL lock_timeout = '{_LOCK_SECONDS}s'")
            return work(connection)

        return transact(self.engine, impatient, STORE_PATIENCE_SECONDS)

    def commit[T](self, results: Mapping[Job, T], store: Callable[[sa.Connection, dict[Job, T]], object]) -> None:
        """Store results and move their jobs on in one transaction, leaving out any job that is no longer ours."""

        def fenced(connection: sa.Connection) -> None:
            if held := leases.hold(connection, list(results)):
                store(connection, {job: results[job] for job in held})

        if results:
            self.transact(fenced)


def document_ids(jobs: Sequence[Job]) -> list[int]:
    return [job.document_id for job in jobs]
