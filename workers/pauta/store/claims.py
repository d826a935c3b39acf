"""Which rows of metadata name which documents."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

import sqlalchemy as sa

from pauta.intake.names import is_under, path_key, ways_to_name

Claim = sa.Row[Any]
"""A row of `case_files`."""

_NAMES = sa.text("""
    SELECT id, sha256, NULL FROM documents WHERE id = ANY(:ids)
    UNION ALL
    SELECT document_id, NULL, location FROM sources
    WHERE document_id = ANY(:ids) AND (SELECT true FROM case_files WHERE name_key = sources.name_key LIMIT 1)
""")
_ROWS = sa.text("""
    SELECT id, path_key, scope, case_id, facts, document_ids, imported_at FROM case_files WHERE path_key = ANY(:keys)
""")
_NOTE = sa.text("""
    UPDATE case_files SET document_ids = document_ids || given.ids
    FROM (
        SELECT claim, array_agg(document) AS ids
        FROM unnest(CAST(:claims AS bigint[]), CAST(:documents AS bigint[])) AS pairs (claim, document) GROUP BY claim
    ) AS given
    WHERE id = given.claim AND id = ANY(:claims)
""")


def claims_on(connection: sa.Connection, document_ids: Collection[int]) -> dict[int, list[Claim]]:
    """The rows that speak for each document, oldest first."""
    names = [
        (document_id, location or "", [sha256] if sha256 else ways_to_name(path_key(location)))
        for document_id, sha256, location in connection.execute(_NAMES, {"ids": list(document_ids)}).all()
    ]
    by_key: dict[str, list[Claim]] = defaultdict(list)
    for row in connection.execute(_ROWS, {"keys": list({key for *_, keys in names for key in keys})}).all():
        by_key[row.path_key].append(row)
    found: dict[int, dict[int, Claim]] = defaultdict(dict)
    for document_id, location, keys in names:
        rows = [row for key in keys for row in by_key.get(key, ()) if not row.scope or is_under(location, row.scope)]
        found[document_id] |= {row.id: row for row in _in_force(rows)}
    return {document_id: [rows[key] for key in sorted(rows)] for document_id, rows in found.items()}


def _in_force(rows: list[Claim]) -> list[Claim]:
    """Of each import, the rows that name the file most exactly. Only the latest import says which case it is in."""
    exact = {row.imported_at: row.path_key for row in reversed(rows)}
    rows = [row for row in rows if row.path_key == exact[row.imported_at]]
    latest = max((row.imported_at for row in rows if row.case_id), default=None)
    return [row for row in rows if not row.case_id or row.imported_at == latest]


def note_matches(connection: sa.Connection, matches: Iterable[tuple[Claim, int]]) -> None:
    """Record that these rows have found these documents."""
    if new := [(claim.id, document_id) for claim, document_id in matches if document_id not in claim.document_ids]:
        connection.execute(_NOTE, {"claims": [pair[0] for pair in new], "documents": [pair[1] for pair in new]})
