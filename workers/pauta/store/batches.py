"""Pausing, resuming and cancelling the work that one ingest, retry or reprocess put on the ledger."""

from collections.abc import Sequence

import sqlalchemy as sa

from pauta.errors import InputError
from pauta.store.ledger import start_over
from pauta.store.tables.ledger import batches, jobs

_LOCK_DOCUMENTS = sa.text("""
    SELECT count(*) FROM (
        SELECT FROM documents WHERE id IN (SELECT document_id FROM jobs WHERE batch_id = :batch)
        ORDER BY id FOR NO KEY UPDATE
    ) AS locked
""")

# A document that was being reprocessed keeps its earlier result. One that the models have read only lacks its masks,
# which cost little, so it is finished rather than left with its text withdrawn.
_CANCEL = sa.text("""
    WITH dropped AS (
        DELETE FROM jobs WHERE batch_id = :batch RETURNING document_id, stage
    ), stopped AS (
        SELECT document_id, min(stage) AS stage,
            EXISTS (SELECT FROM inferences WHERE document_id = dropped.document_id) AS inferred,
            EXISTS (SELECT FROM masks WHERE document_id = dropped.document_id) AS masked
        FROM dropped GROUP BY document_id
    ), cancelled AS (
        UPDATE documents SET status = 'cancelled', stage = stopped.stage, reason = 'cancelled', advice = :advice
        FROM stopped WHERE id = document_id AND NOT inferred
    ), restored AS (
        UPDATE documents SET status = 'done' FROM stopped WHERE id = document_id AND masked AND stopped.stage <> 'mask'
    )
    SELECT document_id FROM stopped WHERE inferred AND (NOT masked OR stage = 'mask')
""")


def with_work(connection: sa.Connection) -> Sequence[int]:
    return connection.scalars(sa.select(jobs.c.batch_id).distinct().where(jobs.c.batch_id.is_not(None))).all()


def set_paused(connection: sa.Connection, batch_id: int, paused: bool) -> int:
    """Returns how many documents it affects. One in a worker's hands finishes its stage, then waits."""
    count = _change_state(connection, batch_id, "paused" if paused else "active")
    changed = (jobs.c.batch_id == batch_id) & (jobs.c.paused != paused)
    connection.execute(jobs.update().where(changed).values(paused=paused, sent_at=None))
    return count


def cancel(connection: sa.Connection, batch_id: int) -> int:
    """Returns how many documents lost their remaining work."""
    count = _change_state(connection, batch_id, "cancelled")
    advice = "Its batch was cancelled. Ingest it again, or run `pauta retry --reason cancelled`."
    to_mask = list(connection.scalars(_CANCEL, {"batch": batch_id, "advice": advice}))
    start_over(connection, to_mask, "mask", batch_id=None)
    return count - len(to_mask)


def _change_state(connection: sa.Connection, batch_id: int, state: str) -> int:
    change = batches.update().where(batches.c.id == batch_id, batches.c.state != "cancelled").values(state=state)
    if not connection.execute(change).rowcount:
        raise InputError(f"There is no batch {batch_id}, or it was cancelled. `pauta status` lists those with work.")
    return int(connection.execute(_LOCK_DOCUMENTS, {"batch": batch_id}).scalar_one())
