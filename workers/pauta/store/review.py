"""Reviewers' corrections, as masking reads them."""

from collections import defaultdict
from collections.abc import Collection

import sqlalchemy as sa

from pauta.files import fold
from pauta.records import Correction

_OWN_AND_OF_THE_CASE = sa.text("""
    SELECT document_id AS target, * FROM corrections WHERE document_id = ANY(:ids)
    UNION
    SELECT d.id, c.*
    FROM documents d JOIN documents sibling USING (case_id) JOIN corrections c ON c.document_id = sibling.id
    WHERE d.id = ANY(:ids)
    ORDER BY id
""")


def corrections_for(connection: sa.Connection, document_ids: Collection[int]) -> dict[int, tuple[Correction, ...]]:
    """The corrections that apply to each document that has any, oldest first.

    A mask added in one document holds for its whole case, until it is lifted there. Lifting a mask unmasks nothing
    else in another document, since nobody has read the result.
    """
    standing: dict[int, dict[tuple[int, str], Correction]] = defaultdict(dict)
    for row in connection.execute(_OWN_AND_OF_THE_CASE, {"ids": list(document_ids)}):
        key = (row.document_id, fold(row.value))
        standing[row.target].pop(key, None)
        if row.masked or row.document_id == row.target:
            standing[row.target][key] = Correction(row.value, row.masked, row.label, row.role)
    return {document_id: tuple(own.values()) for document_id, own in standing.items()}
