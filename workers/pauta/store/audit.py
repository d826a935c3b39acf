"""The audit trail: who saw an original, changed a mask, approved or exported. It holds ids and codes, never text."""

import getpass
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from pauta.errors import InputError
from pauta.store.tables.ledger import documents
from pauta.store.tables.review import audit

COLUMNS = ("at", "actor", "action", "document_id", "detail")

_ENTRIES = sa.select(*(audit.c[name] for name in COLUMNS))

# The steps before review are on record in the tables that they filled.
_TRACE = sa.text("""
    SELECT received_at AS at, 'pauta' AS actor, 'receive' AS action, id, jsonb_build_object('sha256', sha256)
    FROM documents WHERE id = :id
    UNION ALL
    SELECT received_at, 'pauta', 'find_source', document_id, jsonb_build_object('location', location)
    FROM sources WHERE document_id = :id
    UNION ALL
    SELECT created_at, 'pauta', 'convert', document_id, jsonb_build_object('media_type', media_type)
    FROM texts WHERE document_id = :id
    UNION ALL
    SELECT created_at, 'pauta', 'score', document_id, jsonb_build_object('model_version', model_version)
    FROM scores WHERE document_id = :id
    UNION ALL
    SELECT created_at, 'pauta', 'mask', document_id,
        jsonb_build_object('tagger_version', tagger_version, 'text_sha256', encode(digest, 'hex'))
    FROM masks JOIN releases USING (document_id) LEFT JOIN inferences USING (document_id) WHERE document_id = :id
    UNION ALL
    (SELECT at, actor, action, document_id, detail FROM audit WHERE document_id = :id ORDER BY id)
""")

_RECORD_EACH = sa.text("""
    INSERT INTO audit (actor, action, document_id, detail)
    SELECT :actor, :action, key::bigint, value FROM jsonb_each(CAST(:details AS jsonb))
""")


def record(connection: sa.Connection, actor: str, action: str, document_id: int | None = None, **detail: Any) -> None:
    connection.execute(audit.insert().values(actor=actor, action=action, document_id=document_id, detail=detail))


def record_each(connection: sa.Connection, actor: str, action: str, details: Mapping[int, Mapping[str, Any]]) -> None:
    connection.execute(_RECORD_EACH, {"actor": actor, "action": action, "details": json.dumps(details)})


def latest(connection: sa.Connection, document_id: int, limit: int) -> Sequence[sa.Row[Any]]:
    query = _ENTRIES.where(audit.c.document_id == document_id).order_by(audit.c.id.desc()).limit(limit)
    return connection.execute(query).all()


def whole_trail(connection: sa.Connection) -> Iterable[sa.Row[Any]]:
    connection.execute(sa.text("SET LOCAL idle_in_transaction_session_timeout = 0"))  # The reader may be a pager.
    return connection.execute(_ENTRIES.order_by(audit.c.id), execution_options={"yield_per": 1000})


def trace(connection: sa.Connection, document_id: int) -> Sequence[sa.Row[Any]]:
    """All that happened to a document, oldest first. It names source files, so it is for the operator alone."""
    entries = connection.execute(_TRACE, {"id": document_id}).all()
    if not entries:
        raise InputError(f"There is no document {document_id}.")
    return sorted(entries, key=lambda entry: entry.at)


def trace_file(connection: sa.Connection, sha256: str) -> Sequence[sa.Row[Any]]:
    document_id = connection.scalar(sa.select(documents.c.id).where(documents.c.sha256 == sha256))
    if document_id is None:
        raise InputError("No document has the contents of that file. Give a document_id, or a file as it was ingested.")
    return trace(connection, document_id)


def operator() -> str:
    """Who is running this command. No account's name can take this form."""
    try:
        return f"shell:{getpass.getuser()}"
    except KeyError, OSError:  # A container's user may have no name.
        return "shell:"
