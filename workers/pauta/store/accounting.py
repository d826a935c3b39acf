"""Listings for whoever must account for an archive. They hold file names, so they go to the operator and no log."""

from datetime import datetime
from typing import Any

import sqlalchemy as sa

from pauta.store.tables.cases import cases
from pauta.store.tables.ledger import documents
from pauta.store.tables.sources import case_files, sources

_FILES = sources.outerjoin(documents).outerjoin(cases, cases.c.id == documents.c.case_id)
_OWN = sources.c.status == "stored"
_STATUS = sa.case(
    (sa.and_(_OWN, documents.c.status == "cancelled"), "skipped"),
    (_OWN, documents.c.status),
    (sources.c.status == "refused", "quarantined"),
    else_=sources.c.status,
)


def every_file(where: sa.ColumnElement[bool], status: str | None) -> sa.Select[Any]:
    """One row for each file received, with the status under which `pauta status` counts it."""
    query = sa.select(
        sources.c.location,
        _STATUS.label("status"),
        sa.case((_OWN, documents.c.reason), else_=sources.c.reason).label("reason"),
        sa.case((_OWN, documents.c.advice), else_=sources.c.advice).label("advice"),
        sources.c.document_id,
        cases.c.case_number,
    )
    query = query.select_from(_FILES).where(where, sources.c.status != "opened").order_by(sources.c.id)
    return query.where(_STATUS.in_([status])) if status else query


def rows_with_no_file(imported_at: datetime | None, by_number: bool = True) -> sa.Select[Any]:
    """The file names, and the case numbers given alone, that have found no document: of one import, or of all."""
    named = sa.select(case_files.c.written.label("name")).where(sa.func.cardinality(case_files.c.document_ids) == 0)
    numbered = sa.select(cases.c.case_number).where(
        cases.c.described_at == imported_at if imported_at else cases.c.described_at.is_not(None),
        ~sa.exists().where(documents.c.case_id == cases.c.id),
        ~sa.exists().where(case_files.c.case_id == cases.c.id),
        sa.true() if by_number else sa.false(),
    )
    rows = sa.union(named.where(case_files.c.imported_at == imported_at) if imported_at else named, numbered).subquery()
    return sa.select(rows.c.name).order_by(rows.c.name)


def rows_with_several_files(imported_at: datetime) -> sa.Select[Any]:
    several = sa.func.cardinality(case_files.c.document_ids) > 1
    return (
        sa.select(case_files.c.written)
        .where(case_files.c.imported_at == imported_at, several)
        .order_by(case_files.c.id)
    )


def files_with_no_row(where: sa.ColumnElement[bool], unread_too: bool = True) -> sa.Select[Any]:
    """Documents of which no metadata speaks. One still unread may yet find its row by its case number."""
    query = sa.select(sources.c.location).select_from(_FILES).where(where, _OWN, cases.c.described_at.is_(None))
    return (query if unread_too else query.where(documents.c.status != "pending")).order_by(sources.c.location)


def numbers_in_several_courts(imported_at: datetime) -> sa.Select[Any]:
    other = cases.alias()
    shared = sa.exists().where(
        other.c.case_number == cases.c.case_number, other.c.id != cases.c.id, other.c.registry != ""
    )
    query = sa.select(cases.c.case_number).where(cases.c.described_at == imported_at, shared)
    return query.distinct().order_by(cases.c.case_number)


def unmatched(where: sa.ColumnElement[bool]) -> list[sa.Select[Any]]:
    """Both kinds of mismatch, as rows of a name and its problem."""
    kinds = {"row with no file": rows_with_no_file(None), "file with no row": files_with_no_row(where)}
    return [query.add_columns(sa.literal(problem).label("problem")) for problem, query in kinds.items()]
