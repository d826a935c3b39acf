"""Similar cases, and groups of repetitive appeals."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from pauta.store.tables.findings import case_groups

NEEDS_PGVECTOR = "Install pgvector on the server, run CREATE EXTENSION vector as a superuser, then `pauta db upgrade`."

_LEADERS_AT_ONCE = 256
_ARRAY_HEADER_WORDS = 5
_PENDING = sa.text("""
    SELECT (c.court_key, v.language, v.model_version)::text AS bench, case_id, array_send(v.vector) AS packed
    FROM analytics.backlog b JOIN analytics_internal.case_vectors v USING (case_id) JOIN cases c ON c.id = case_id
    ORDER BY 1, b.rank
""")


def has_pgvector(connection: sa.Connection) -> bool:
    return bool(connection.scalar(sa.text("SELECT EXISTS (SELECT FROM pg_extension WHERE extname = 'vector')")))


def similar_documents(connection: sa.Connection, document_id: int, count: int) -> Sequence[sa.Row[Any]]:
    query = sa.text("SELECT * FROM analytics.similar_documents(:id, :count)")
    return connection.execute(query, {"id": document_id, "count": count}).all()


def standing_for(connection: sa.Connection, case_id: int) -> int | None:
    query = sa.text("SELECT document_id FROM analytics_internal.case_vectors WHERE case_id = :id")
    found: int | None = connection.scalar(query, {"id": case_id})
    return found


def can_compare(connection: sa.Connection, document_id: int | None) -> bool:
    joined = "vectors v JOIN analytics_internal.documents d ON d.id = v.document_id"
    return bool(connection.scalar(sa.text(f"SELECT d.released FROM {joined} WHERE d.id = :id"), {"id": document_id}))


def regroup(connection: sa.Connection, least: float) -> None:
    """Replaces the stored groups. Each is within one court and language, and named after its first case."""
    connection.execute(sa.text("SET LOCAL idle_in_transaction_session_timeout = 0"))
    connection.execute(sa.text("LOCK case_groups IN EXCLUSIVE MODE"))
    connection.execute(case_groups.delete())
    pending = connection.execute(_PENDING, execution_options={"yield_per": 5000})
    for _, rows in groupby(pending, key=lambda row: row.bench):
        ids, vectors = zip(*((row.case_id, _unpacked(row.packed)) for row in rows), strict=True)
        if members := [
            {"case_id": ids[member], "group_id": ids[leader], "similarity": similarity}
            for member, leader, similarity in gather(np.stack(vectors), least)
        ]:
            connection.execute(case_groups.insert(), members)


def _unpacked(packed: bytes) -> NDArray[np.float32]:
    """In PostgreSQL's binary form of an array, each number follows its size."""
    return np.frombuffer(packed, ">f4")[_ARRAY_HEADER_WORDS + 1 :: 2].astype(np.float32)


def gather(vectors: NDArray[np.float32], least: float) -> Iterator[tuple[int, int, float]]:
    """Each grouped row, its group's first row, and their cosine.

    The first free row takes every free one near enough to it, so unlike cases never join by a chain of like ones.
    """
    free = np.ones(len(vectors), dtype=bool)
    for first in range(0, len(vectors), _LEADERS_AT_ONCE):
        leaders = first + np.flatnonzero(free[first : first + _LEADERS_AT_ONCE])
        for leader, cosines in zip(leaders.tolist(), vectors[leaders] @ vectors[first:].T, strict=True):
            if free[leader]:
                free[leader] = False
                if len(near := np.flatnonzero((cosines >= least) & free[first:])):
                    free[first + near] = False
                    yield leader, leader, 1.0
                    yield from ((first + int(each), leader, min(float(cosines[each]), 1.0)) for each in near)


def largest_groups(connection: sa.Connection) -> Sequence[sa.Row[Any]]:
    query = """
        SELECT group_id, count(*) AS appeals, min(court) AS court, mode() WITHIN GROUP (ORDER BY subject) AS subject,
            min(rank) AS first_rank, (array_agg(case_number ORDER BY rank))[1] AS first_case
        FROM analytics.repetitive GROUP BY 1 ORDER BY 2 DESC, 5
    """
    return connection.execute(sa.text(query)).all()
