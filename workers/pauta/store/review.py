"""Reviewers' corrections, as masking reads them."""

from collections.abc import Collection
from itertools import groupby

import sqlalchemy as sa

from pauta.records import Correction
from pauta.store.tables.review import corrections


def corrections_for(connection: sa.Connection, document_ids: Collection[int]) -> dict[int, tuple[Correction, ...]]:
    """The corrections of those of the documents that have any, oldest first."""
    query = sa.select(corrections).where(corrections.c.document_id.in_(document_ids))
    rows = connection.execute(query.order_by(corrections.c.document_id, corrections.c.id))
    return {
        document_id: tuple(Correction(row.value, row.masked, row.label, row.role) for row in own)
        for document_id, own in groupby(rows, key=lambda row: row.document_id)
    }
