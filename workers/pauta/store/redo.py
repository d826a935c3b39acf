"""Sending documents through the pipeline again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import sqlalchemy as sa

from pauta.store import selection
from pauta.store.engine import transact
from pauta.store.ledger import Stage, open_batch, start_over
from pauta.store.tables.ledger import documents
from pauta.store.tables.results import masks

# Each transaction is short, so that a million documents hold no lock for long.
_CHUNK = 5000
_RESTARTS: dict[Stage, tuple[Stage, ...]] = {
    "convert": ("convert", "ocr"),
    "infer": ("infer", "slice"),
    "mask": ("mask",),
}

Rows = Sequence[sa.Row[Any]]


@dataclass(frozen=True, slots=True)
class Redone:
    batch_id: int
    documents: int


def retry(engine: sa.Engine, names: Sequence[str], reason: str | None, urgent: bool) -> Redone:
    """Give quarantined documents fresh attempts, from the stage that each stopped at."""

    def restart(connection: sa.Connection, batch_id: int, rows: Rows) -> None:
        for stage, stopped_at in _RESTARTS.items():
            start_over(connection, [row.id for row in rows if row.stage in stopped_at], stage, batch_id)

    chosen = documents.c.reason == reason if reason else documents.c.status == "quarantined"
    return _redo(engine, names, chosen, urgent, restart)


def reprocess(engine: sa.Engine, names: Sequence[str], stage: Stage, language: str | None, urgent: bool) -> Redone:
    """Run finished documents again from `stage`. Masking again withdraws the text first: its policy may be too lax."""

    def restart(connection: sa.Connection, batch_id: int, rows: Rows) -> None:
        ids = [row.id for row in rows]
        if stage == "mask":
            connection.execute(masks.delete().where(masks.c.document_id.in_(ids)))
        start_over(connection, ids, stage, batch_id)

    chosen = (documents.c.status == "done") & (documents.c.language == language if language else sa.true())
    return _redo(engine, names, chosen, urgent, restart)


def _redo(
    engine: sa.Engine,
    names: Sequence[str],
    chosen: sa.ColumnElement[bool],
    urgent: bool,
    restart: Callable[[sa.Connection, int, Rows], None],
) -> Redone:
    with engine.begin() as connection:
        if names:
            chosen &= documents.c.id.in_(selection.find_documents(connection, names))
        batch_id = open_batch(connection, urgent)
    query = sa.select(*documents.c["id", "stage"]).where(chosen).order_by(documents.c.id).limit(_CHUNK)

    def chunk(after: int, connection: sa.Connection) -> Rows:
        rows = connection.execute(query.where(documents.c.id > after).with_for_update(key_share=True)).all()
        restart(connection, batch_id, rows)
        return rows

    count = last = 0
    while rows := transact(engine, partial(chunk, last)):
        count, last = count + len(rows), rows[-1].id
    return Redone(batch_id, count)
