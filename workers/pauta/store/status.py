"""Accounting for every file received, and what the workers have before them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from pauta.store.tables.ledger import documents
from pauta.store.tables.sources import sources


@dataclass(frozen=True, slots=True)
class Counts:
    """The first is the sum of the rest. A file refused at ingest is quarantined, and a cancelled document skipped."""

    received: int
    done: int
    duplicate: int
    quarantined: int
    skipped: int
    pending: int


# Sliced documents are counted apart, an index at a time: a DISTINCT over every job would sort the whole backlog.
_WORK = sa.text("""
    WITH sliced AS (
        SELECT document_id FROM jobs WHERE stage = 'slice' AND NOT paused AND sent_at IS NULL
        UNION SELECT document_id FROM jobs WHERE stage = 'slice' AND NOT paused AND sent_at IS NOT NULL
    )
    SELECT stage,
        count(*) FILTER (WHERE NOT paused) AS jobs,
        CASE WHEN stage = 'slice' THEN (SELECT count(*) FROM sliced) ELSE count(*) FILTER (WHERE NOT paused) END
            AS documents,
        sum(weight) AS weight,
        count(*) FILTER (WHERE token IS NOT NULL AND due_at > now()) AS running,
        count(*) FILTER (WHERE paused) AS paused,
        max(outage) FILTER (WHERE NOT paused AND due_at > now() - interval '30 seconds') AS outage
    FROM jobs GROUP BY stage
    ORDER BY array_position(ARRAY['convert', 'ocr', 'infer', 'slice', 'mask'], stage)
""")

_BATCHES = sa.text("""
    SELECT * FROM (SELECT batch_id AS id, count(*) AS jobs FROM jobs GROUP BY 1) AS counted
    JOIN batches USING (id) ORDER BY id
""")

Scope = sa.ColumnElement[bool] | None


def count(connection: sa.Connection, scope: Scope = None) -> Counts:
    """Count all that was received, or what came from the sources in `scope`. One statement, so that it adds up."""
    by_status = _documents(scope, documents.c.status).group_by(documents.c.status)
    set_aside = _set_aside(scope, sources.c.status).group_by(sources.c.status)
    n = Counter[str]({row[0]: row[1] for row in connection.execute(sa.union_all(by_status, set_aside))})
    parts = n["done"], n["duplicate"], n["quarantined"] + n["refused"], n["skipped"] + n["cancelled"], n["pending"]
    return Counts(sum(parts), *parts)


def failures(connection: sa.Connection, scope: Scope = None) -> Sequence[sa.Row[Any]]:
    """Rows (status, stage, reason, advice, count) of what was quarantined or skipped, commonest first."""
    stopped = _documents(
        scope,
        sa.case((documents.c.status == "cancelled", "skipped"), else_="quarantined").label("status"),
        *documents.c["stage", "reason"],
        sa.func.min(documents.c.advice).label("advice"),
    )
    unread = _set_aside(
        scope,
        sa.case((sources.c.status == "refused", "quarantined"), else_="skipped"),
        sa.literal("ingest"),
        sources.c.reason,
        sa.func.min(sources.c.advice),
    )
    both = sa.union_all(
        stopped.where(documents.c.reason.is_not(None)).group_by(*documents.c["status", "stage", "reason"]),
        unread.where(sources.c.status.in_(["refused", "skipped"])).group_by(*sources.c["status", "reason"]),
    )
    return connection.execute(both.order_by("status", sa.desc("count"), "reason")).all()


def work(connection: sa.Connection) -> Sequence[sa.Row[Any]]:
    """Rows (stage, jobs, documents, weight, running, paused, outage). Jobs and documents leave out paused ones."""
    return connection.execute(_WORK).all()


def open_batches(connection: sa.Connection) -> Sequence[sa.Row[Any]]:
    return connection.execute(_BATCHES).all()


def _documents(scope: Scope, *columns: sa.ColumnElement[Any]) -> sa.Select[Any]:
    query = sa.select(*columns, sa.func.count().label("count"))
    if scope is None:
        return query
    return query.where(documents.c.id.in_(sa.select(sources.c.document_id).where(scope)))


def _set_aside(scope: Scope, *columns: sa.ColumnElement[Any]) -> sa.Select[Any]:
    query = sa.select(*columns, sa.func.count()).where(sources.c.status != "stored")
    return query if scope is None else query.where(scope)
