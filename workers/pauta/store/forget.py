"""Erasing documents and cases."""

from collections.abc import Collection
from typing import NamedTuple

import sqlalchemy as sa

from pauta.store import audit, sources
from pauta.store.ledger import lock_documents, mask_again
from pauta.store.masks import lock_cases
from pauta.store.originals import Originals
from pauta.store.tables.cases import cases
from pauta.store.tables.ledger import documents


class Erased(NamedTuple):
    """How many documents are gone, and how many others of their cases wait to be masked again."""

    documents: int
    withdrawn: int


def forget_documents(connection: sa.Connection, originals: Originals, document_ids: Collection[int]) -> Erased:
    """Erase the originals and every row but the audit trail's ids. A worker that holds one stores nothing of it."""
    lock_cases(connection, document_ids)
    held = lock_documents(connection, document_ids)
    sources.erase_sources(connection, held)
    erased = connection.execute(
        documents.delete().where(documents.c.id.in_(held)).returning(*documents.c["id", "sha256", "case_id"])
    ).all()
    withdrawn = _clear_cases(connection, {row.case_id for row in erased} - {None})
    for row in erased:
        audit.record(connection, audit.operator(), "forget", row.id)
        # Before the commit: were it to fail afterwards, nothing would be left to say that the file exists.
        originals.delete(row.sha256)
    return Erased(len(erased), withdrawn)


def forget_case(connection: sa.Connection, originals: Originals, case_id: int) -> Erased:
    connection.execute(sa.select(cases.c.id).where(cases.c.id == case_id).with_for_update())
    members = connection.scalars(sa.select(documents.c.id).where(documents.c.case_id == case_id)).all()
    erased = forget_documents(connection, originals, members)
    connection.execute(cases.delete().where(cases.c.id == case_id))
    return erased


def _clear_cases(connection: sa.Connection, case_ids: set[int]) -> int:
    """A case's pseudonyms hold the names in all its documents, so those that are left are masked afresh."""
    theirs = cases.c.id.in_(case_ids)
    connection.execute(cases.update().where(theirs).values(pseudonyms={}))
    left = connection.scalars(sa.select(documents.c.id).where(documents.c.case_id.in_(case_ids))).all()
    mask_again(connection, left)
    known_only_from_them = cases.c.described_at.is_(None) & ~sa.exists().where(documents.c.case_id == cases.c.id)
    connection.execute(cases.delete().where(theirs, known_only_from_them))
    return len(left)
