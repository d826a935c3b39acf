"""What models learn from in the database."""

import datetime
import random
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import sqlalchemy as sa

from pauta.records import Outcome
from pauta.store.tables.cases import cases
from pauta.store.tables.ledger import documents
from pauta.store.tables.results import texts

_ROWS_A_FETCH = 200


@dataclass(frozen=True, slots=True)
class Decided:
    """`outcomes` holds the one in the case's metadata, or else each that its rulings state."""

    case_id: int
    case_number: str | None
    date: datetime.date | None
    outcomes: list[Outcome]
    language: str | None
    content: str


def decided_decisions(connection: sa.Connection, on_merits: Collection[str]) -> Iterator[Decided]:
    """A case's rows come together, the longest first."""
    read = (
        sa.select(documents.c.case_id, sa.func.array_agg(sa.distinct(documents.c.outcome)).label("outcomes"))
        .where(documents.c.outcome.in_(on_merits))
        .group_by(documents.c.case_id)
        .subquery()
    )
    stated = sa.func.string_to_array(cases.c.outcome, ",")
    chosen = (
        sa.select(
            cases.c.id.label("case_id"),
            cases.c.case_number,
            sa.func.coalesce(cases.c.decided_on, cases.c.submitted_on, cases.c.filed_on).label("date"),
            sa.func.coalesce(stated, read.c.outcomes).label("outcomes"),
            documents.c.language,
            texts.c.content,
        )
        .select_from(cases.join(documents).join(texts).outerjoin(read, read.c.case_id == cases.c.id))
        .where(documents.c.kind == "first_instance", cases.c.outcome.is_not(None) | read.c.outcomes.is_not(None))
        .order_by(cases.c.id, sa.func.octet_length(texts.c.content).desc(), documents.c.sha256)
    )
    return (Decided(*row) for row in connection.execute(chosen.execution_options(yield_per=_ROWS_A_FETCH)))


def released_texts(connection: sa.Connection, seed: int) -> Iterator[str]:
    """The anonymized texts that analysts may read, shuffled."""
    connection.execute(sa.text("SET LOCAL idle_in_transaction_session_timeout = 0"))
    listed = "SELECT document_id FROM analytics.documents WHERE withheld IS NULL AND status = 'done' ORDER BY 1"
    ids = list(connection.scalars(sa.text(listed)))
    random.Random(seed).shuffle(ids)
    query = sa.text("SELECT anonymized_text FROM analytics.documents WHERE document_id = :id")
    return filter(None, (connection.scalar(query, {"id": id_}) for id_ in ids))
