"""Taking jobs and letting them go. A claim is a lease with a fencing token: only the latest claimant can store."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from uuid import UUID, uuid4

import sqlalchemy as sa

from pauta.errors import DocumentError
from pauta.store.ledger import Stage, lock_documents

OUTAGE_WAIT_SECONDS = 5

_FREE = "token = NULL, holder = NULL, sent_at = NULL"


@dataclass(frozen=True, slots=True)
class Job:
    """`attempts` counts the claims since the job reached its stage, less those that an outage cut short."""

    id: int
    document_id: int
    part: int | None
    weight: int
    attempts: int
    token: UUID | None = None


@dataclass(frozen=True, slots=True)
class Claimant:
    name: str
    lease_seconds: float


_CLAIMABLE = sa.text("""
    SELECT id, document_id, part, weight, attempts FROM jobs
    WHERE id = ANY(:ids) AND stage = :stage AND due_at <= now() AND NOT paused
    ORDER BY id FOR UPDATE SKIP LOCKED
""")

_LEASE = sa.text("""
    UPDATE jobs SET attempts = attempts + 1, token = :token, holder = :holder, sent_at = NULL, outage = NULL,
        due_at = clock_timestamp() + make_interval(secs => :seconds)
    WHERE id = ANY(:ids)
""")


def claim(
    connection: sa.Connection,
    stage: Stage,
    offered: list[int],
    claimant: Claimant,
    choose: Callable[[list[Job]], list[Job]],
) -> list[Job]:
    """Lease the jobs that `choose` picks of those offered and free. The others will be sent again."""
    free = [Job(*row) for row in connection.execute(_CLAIMABLE, {"ids": offered, "stage": stage})]
    chosen, token = choose(free) if free else [], uuid4()
    if chosen:
        lease = {"token": token, "holder": claimant.name, "seconds": claimant.lease_seconds}
        connection.execute(_LEASE, lease | _ids(chosen))
    if left := set(free).difference(chosen):
        connection.execute(sa.text("UPDATE jobs SET sent_at = NULL WHERE id = ANY(:ids)"), _ids(left))
    return [replace(job, attempts=job.attempts + 1, token=token) for job in chosen]


def renew(connection: sa.Connection, jobs: Sequence[Job], seconds: float) -> None:
    """Skips locked rows: whoever locked them is storing or taking the job, and nobody else can claim it meanwhile."""
    query = """
        UPDATE jobs SET due_at = now() + make_interval(secs => :seconds)
        WHERE id IN (SELECT id FROM jobs WHERE id = ANY(:ids) AND token = :token FOR UPDATE SKIP LOCKED)
    """
    connection.execute(sa.text(query), _ids(jobs) | {"token": jobs[0].token, "seconds": seconds})


def hold(connection: sa.Connection, jobs: Sequence[Job]) -> list[Job]:
    """The fence. Lock the jobs of one claim that it still owns, with their documents, until the transaction ends.

    Every function below takes only jobs that this has returned.
    """
    if not jobs:
        return []
    lock_documents(connection, [job.document_id for job in jobs])
    query = sa.text("SELECT id FROM jobs WHERE id = ANY(:ids) AND token = :token ORDER BY id FOR UPDATE")
    owned = set(connection.scalars(query, _ids(jobs) | {"token": jobs[0].token}))
    return [job for job in jobs if job.id in owned]


def advance(connection: sa.Connection, stage: Stage, weights: Mapping[Job, int]) -> None:
    """Move jobs on to `stage`. Each keeps its place in line."""
    query = f"""
        UPDATE jobs SET stage = :stage, part = NULL, weight = next.weight, attempts = 0,
            due_at = now(), {_FREE}
        FROM unnest(CAST(:ids AS bigint[]), CAST(:weights AS bigint[])) AS next(id, weight) WHERE jobs.id = next.id
    """
    if weights:
        connection.execute(sa.text(query), _ids(weights) | {"stage": stage, "weights": list(weights.values())})


def split(connection: sa.Connection, job: Job, parts: list[int]) -> None:
    """Replace a long document's job by one for each of these slices."""
    query = """
        WITH whole AS (DELETE FROM jobs WHERE id = :id RETURNING *)
        INSERT INTO jobs (document_id, batch_id, stage, part, weight, urgent, paused)
        SELECT document_id, batch_id, 'slice', slice, weight / :count, urgent, paused
        FROM whole, unnest(CAST(:parts AS integer[])) AS slice
    """
    connection.execute(sa.text(query), {"id": job.id, "parts": parts, "count": len(parts)})


def finish_slice(connection: sa.Connection, job: Job, whole_weight: int) -> None:
    """The last slice to finish becomes the job that joins them."""
    query = """
        DELETE FROM jobs WHERE id = :id AND EXISTS (SELECT FROM jobs WHERE document_id = :document AND id <> :id)
    """
    if not connection.execute(sa.text(query), {"id": job.id, "document": job.document_id}).rowcount:
        advance(connection, "infer", {job: whole_weight})


def finish(connection: sa.Connection, jobs: Sequence[Job]) -> None:
    query = """
        WITH finished AS (DELETE FROM jobs WHERE id = ANY(:ids) RETURNING document_id)
        UPDATE documents SET status = 'done', finished_at = now() FROM finished WHERE id = finished.document_id
    """
    connection.execute(sa.text(query), _ids(jobs))


def quarantine(connection: sa.Connection, job: Job, stage: Stage, error: DocumentError) -> None:
    query = """
        WITH dropped AS (DELETE FROM jobs WHERE document_id = :document)
        UPDATE documents SET status = 'quarantined', stage = :stage, reason = :reason, advice = :advice,
            finished_at = now()
        WHERE id = :document
    """
    values = {"document": job.document_id, "stage": stage, "reason": error.cause, "advice": error.advice}
    connection.execute(sa.text(query), values)


def release(connection: sa.Connection, jobs: Sequence[Job], *, refund: bool) -> None:
    """Free jobs for another try. With `refund`, this one doesn't count."""
    query = f"UPDATE jobs SET attempts = attempts - :refund, due_at = now(), {_FREE} WHERE id = ANY(:ids)"
    connection.execute(sa.text(query), _ids(jobs) | {"refund": int(refund)})


def postpone(connection: sa.Connection, job_ids: list[int], outage: str) -> None:
    """Note what jobs that nobody holds are waiting for, and keep them back for a while."""
    query = """
        UPDATE jobs SET outage = :outage, sent_at = NULL, due_at = now() + make_interval(secs => :seconds)
        WHERE id IN (
            SELECT id FROM jobs WHERE id = ANY(:ids) AND (token IS NULL OR due_at <= clock_timestamp())
            FOR UPDATE SKIP LOCKED
        )
    """
    connection.execute(sa.text(query), {"ids": job_ids, "outage": outage, "seconds": OUTAGE_WAIT_SECONDS})


def release_abandoned(connection: sa.Connection, is_dead: Callable[[str], bool], *, refund: bool) -> None:
    """Free the jobs of holders known to be dead, without waiting for their leases to end."""
    holders = connection.scalars(sa.text("SELECT DISTINCT holder FROM jobs WHERE holder IS NOT NULL"))
    if dead := list(filter(is_dead, holders)):
        query = f"UPDATE jobs SET attempts = attempts - :refund, due_at = now(), {_FREE} WHERE holder = ANY(:dead)"
        connection.execute(sa.text(query), {"dead": dead, "refund": int(refund)})


def _ids(jobs: Collection[Job]) -> dict[str, object]:
    return {"ids": [job.id for job in jobs]}
