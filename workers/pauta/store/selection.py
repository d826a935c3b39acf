"""Finding the documents and cases that an operator names."""

import re
from collections.abc import Sequence

import sqlalchemy as sa

from pauta.errors import InputError
from pauta.store.courts import court_key
from pauta.store.tables.cases import cases
from pauta.store.tables.ledger import documents


def find_documents(connection: sa.Connection, names: Sequence[str]) -> list[int]:
    """Each name is a `document_id` or a `sha256`, as `analytics.documents` shows them."""
    return [_find_document(connection, name.strip().lower()) for name in names]


def find_case(connection: sa.Connection, number: str, court: str | None) -> int:
    from pauta.identifiers import normalize_case_number

    query = sa.select(*cases.c["id", "court"]).where(cases.c.case_number == normalize_case_number(number))
    if court is not None:
        query = query.where(cases.c.court_key == court_key(court))
    found = connection.execute(query).all()
    if not found:
        raise InputError(f"There is no case {number}{f' in {court}' if court else ''}.")
    if len(found) > 1:
        courts = ", ".join(sorted(f'"{row.court or ""}"' for row in found))
        raise InputError(f"Several courts have a case {number}. Choose one with --court: {courts}.")
    return int(found[0].id)


def _find_document(connection: sa.Connection, name: str) -> int:
    if re.fullmatch("[0-9a-f]{64}", name):
        named = documents.c.sha256 == name
    elif re.fullmatch("[0-9]{1,18}", name):
        named = documents.c.id == int(name)
    else:
        raise InputError(f"Name a document by its document_id or its sha256, not as '{name}'.")
    if (found := connection.scalar(sa.select(documents.c.id).where(named))) is None:
        raise InputError(f"There is no document {name}.")
    return int(found)
