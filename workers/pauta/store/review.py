"""Reviewers' corrections."""

from collections import defaultdict
from collections.abc import Collection

import sqlalchemy as sa

from pauta.records import Correction
from pauta.store.tables.review import corrections


def corrections_for(connection: sa.Connection, document_ids: Collection[int]) -> dict[int, tuple[Correction, ...]]:
    """Each document's corrections, oldest first. Of several for one value, the latest stands."""
    from pauta.files import fold

    latest: dict[int, dict[str, Correction]] = defaultdict(dict)
    query = sa.select(corrections).where(corrections.c.document_id.in_(document_ids)).order_by(corrections.c.id)
    for row in connection.execute(query):
        latest[row.document_id].pop(fold(row.value), None)
        latest[row.document_id][fold(row.value)] = Correction(row.value, row.masked, row.label, row.role)
    return {document_id: tuple(latest[document_id].values()) for document_id in document_ids}
