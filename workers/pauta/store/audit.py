"""The audit trail: who saw an original, changed a mask, approved or exported. Details hold ids and codes, never text."""

import getpass
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from pauta.store.tables.review import audit


def record(connection: sa.Connection, actor: str, action: str, document_id: int | None = None, **detail: Any) -> None:
    connection.execute(audit.insert().values(actor=actor, action=action, document_id=document_id, detail=detail))


def trail(connection: sa.Connection, document_id: int | None, limit: int | None = None) -> Sequence[sa.Row[Any]]:
    """The latest entries of one document, or of all, oldest first."""
    query = sa.select(audit).order_by(audit.c.id.desc()).limit(limit)
    if document_id is not None:
        query = query.where(audit.c.document_id == document_id)
    return connection.execute(query).all()[::-1]


def operator() -> str:
    """Who is running this command. No account's name can take this form."""
    try:
        return f"shell:{getpass.getuser()}"
    except (KeyError, OSError):  # A container's user may have no name.
        return "shell:"
