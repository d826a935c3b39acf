"""Putting work on the ledger.

Locks are taken in one order: cases, then documents, then jobs. Whoever adds or removes a job holds its document.
"""

from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

import sqlalchemy as sa

from pauta.errors import PautaError
from pauta.store.tables.ledger import batches

Stage = Literal["convert", "ocr", "infer", "slice", "mask"]


class Arrival(NamedTuple):
    """A document whose original is already in the store."""

    sha256: str
    size: int
    ready_text: bool = False
    language: str | None = None


class Registered(NamedTuple):
    id: int
    new: bool


_ADD = sa.text("""
    WITH added AS (
        INSERT INTO documents (sha256, size, ready_text, stated_language)
        SELECT * FROM unnest(
            CAST(:sha256 AS text[]), CAST(:size AS bigint[]), CAST(:ready_text AS boolean[]), CAST(:language AS text[])
        )
        ON CONFLICT (sha256) DO NOTHING
        RETURNING id, sha256, size
    ), queued AS (
        INSERT INTO jobs (document_id, batch_id, stage, weight, urgent, paused)
        SELECT id, :batch, 'convert', size, :urgent, :paused FROM added ORDER BY id
    )
    SELECT sha256, id FROM added
""")

_START_OVER = sa.text("""
    WITH reopened AS (
        UPDATE documents SET status = 'pending', stage = NULL, reason = NULL, advice = NULL
        WHERE id = ANY(:ids) RETURNING id, size
    )
    INSERT INTO jobs (document_id, batch_id, stage, weight, urgent, paused)
    SELECT id, :batch, :stage, CASE WHEN :stage = 'convert' THEN size ELSE octet_length(content) END, :urgent, :paused
    FROM reopened LEFT JOIN texts ON document_id = id ORDER BY id
""")


def open_batch(connection: sa.Connection, urgent: bool = False) -> int:
    return int(connection.execute(batches.insert().values(urgent=urgent).returning(batches.c.id)).scalar_one())


def register(connection: sa.Connection, batch_id: int, arrivals: Sequence[Arrival]) -> dict[str, Registered]:
    """Record documents and their first job, by SHA-256. One that is already known gets no new work."""
    if not arrivals:
        return {}
    batch = _hold_batch(connection, batch_id)
    columns = {name: [getattr(arrival, name) for arrival in arrivals] for name in Arrival._fields}
    added = connection.execute(_ADD, columns | batch)
    found = {row.sha256: Registered(row.id, new=True) for row in added}
    if known := list(set(columns["sha256"]) - found.keys()):
        rows = connection.execute(sa.text("SELECT sha256, id FROM documents WHERE sha256 = ANY(:sha)"), {"sha": known})
        seen = {row.sha256: Registered(row.id, new=False) for row in rows}
        meet_again(connection, batch_id, [document.id for document in seen.values()])
        found |= seen
    return found


def meet_again(connection: sa.Connection, batch_id: int, document_ids: Collection[int]) -> None:
    """Known documents were sent once more: cancelled ones start again, and an urgent batch hurries pending ones."""
    urgent = _hold_batch(connection, batch_id)["urgent"]
    start_over(connection, lock_documents(connection, document_ids, "cancelled"), "convert", batch_id)
    if urgent:
        hurry = "UPDATE jobs SET urgent = true, sent_at = NULL WHERE document_id = ANY(:ids) AND NOT urgent"
        connection.execute(sa.text(hurry), {"ids": lock_documents(connection, document_ids, "pending")})


def mask_again(connection: sa.Connection, document_ids: Collection[int]) -> None:
    """Withdraw these documents' anonymized text until a worker has masked them with what is known now."""
    if held := lock_documents(connection, document_ids):
        connection.execute(sa.text("DELETE FROM masks WHERE document_id = ANY(:ids)"), {"ids": held})
        start_over(connection, lock_documents(connection, held, "done"), "mask", batch_id=None)


def start_over(connection: sa.Connection, document_ids: list[int], stage: Stage, batch_id: int | None) -> None:
    """Give each of these documents, which must be locked and have no job, one at `stage`."""
    if document_ids:
        connection.execute(_START_OVER, {"ids": document_ids, "stage": stage} | _hold_batch(connection, batch_id))


def lock_documents(connection: sa.Connection, document_ids: Collection[int], status: str | None = None) -> list[int]:
    query = """
        SELECT id FROM documents WHERE id = ANY(:ids) AND status = coalesce(:status, status)
        ORDER BY id FOR NO KEY UPDATE
    """
    return list(connection.scalars(sa.text(query), {"ids": list(document_ids), "status": status}))


def _hold_batch(connection: sa.Connection, batch_id: int | None) -> dict[str, object]:
    """What a batch's jobs inherit. It can't be paused or cancelled until this transaction's jobs can be seen."""
    if batch_id is None:
        return {"batch": None, "urgent": False, "paused": False}
    query = "SELECT urgent, state FROM batches WHERE id = :id FOR SHARE"
    batch = connection.execute(sa.text(query), {"id": batch_id}).one()
    if batch.state == "cancelled":
        raise PautaError(f"Batch {batch_id} was cancelled. Give the same command again to go on.")
    return {"batch": batch_id, "urgent": batch.urgent, "paused": batch.state == "paused"}
