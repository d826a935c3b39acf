"""Reading documents out for export, a batch at a time, and recording each one in the audit trail."""

import hashlib
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa

from pauta.errors import InputError
from pauta.store import audit
from pauta.store.courts import court_key

Record = dict[str, Any]

FIELDS = ("document_id", "language", "court", "subject", "kind", "outcome", "pages", "text")
SCORE_FIELDS = ("reversal_probability", "model_version", "model_validated", "prediction_note")
_BATCH = 200

_OF_COURT = "(CAST(:courts AS text[]) IS NULL OR court = ANY(:courts))"
_COUNT = sa.text(f"""
    SELECT coalesce(withheld, status) AS state, count(*) AS documents
    FROM analytics.documents WHERE {_OF_COURT} GROUP BY 1
""")
_PUBLISHABLE = sa.text(f"""
    SELECT {", ".join(FIELDS + SCORE_FIELDS)}
    FROM (SELECT *, anonymized_text AS text FROM analytics.documents) documents
    WHERE withheld IS NULL AND status = 'done' AND {_OF_COURT} ORDER BY document_id
""")

_APPROVED = "approvals JOIN releases USING (document_id, digest) JOIN analytics.documents USING (document_id)"
_COUNT_APPROVED = sa.text(f"SELECT count(*) FROM {_APPROVED} WHERE releases.withheld IS NULL AND {_OF_COURT}")
_TRAINING = sa.text(f"""
    SELECT document_id, language, content AS text, spans
    FROM {_APPROVED} JOIN texts USING (document_id) JOIN masks USING (document_id)
    WHERE releases.withheld IS NULL AND {_OF_COURT} ORDER BY document_id
""")


class Selection:
    """The documents of one court, or of all. In a repeatable-read transaction, its counts and rows agree."""

    def __init__(self, connection: sa.Connection, court: str | None) -> None:
        connection.execute(sa.text("SET LOCAL idle_in_transaction_session_timeout = 0"))
        self._connection = connection
        self._parameters = {"courts": None if court is None else _spellings(connection, court)}

    def count(self) -> dict[str, int]:
        """Under `done`, the documents that may be published. The rest are under the reason why not."""
        return {row.state: row.documents for row in self._connection.execute(_COUNT, self._parameters)}

    def count_approved(self) -> int:
        return int(self._connection.scalar(_COUNT_APPROVED, self._parameters))

    def publishable(self, fields: tuple[str, ...], file_format: str) -> Iterator[list[Record]]:
        for batch in self._audited(_PUBLISHABLE, "export", file_format):
            yield [{field: row[field] for field in fields} for row in batch]

    def approved(self) -> Iterator[list[Record]]:
        """Original texts with the spans that a reviewer approved."""
        for batch in self._audited(_TRAINING, "export_original", "training"):
            yield [
                {"id": row["document_id"], "language": row["language"], "text": row["text"], "spans": _labels(row)}
                for row in batch
            ]

    def _audited(self, query: sa.TextClause, action: str, file_format: str) -> Iterator[list[sa.RowMapping]]:
        result = self._connection.execute(query, self._parameters, execution_options={"yield_per": _BATCH})
        for batch in result.mappings().partitions(_BATCH):
            details = {
                row["document_id"]: {"format": file_format, "text_sha256": _sha256(row["text"])} for row in batch
            }
            audit.record_each(self._connection, audit.operator(), action, details)
            yield list(batch)


def _spellings(connection: sa.Connection, court: str) -> list[str]:
    query = sa.text("SELECT DISTINCT court FROM cases WHERE court_key = :key")
    found = list(connection.scalars(query, {"key": court_key(court)}))
    if not found:
        raise InputError(f"No case names the court {court}. See `pauta courts`.")
    return found


def _labels(row: sa.RowMapping) -> list[Record]:
    return [
        {key: span.get(key) for key in ("start", "end", "label", "role")} | {"masked": bool(span.get("replacement"))}
        for span in row["spans"]
    ]


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
