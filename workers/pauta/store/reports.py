"""The dashboard's queries. They read the schema `analytics` alone, so they show only what an analyst may see."""

import io
from collections.abc import Sequence
from typing import Any, cast

import numpy as np
import pyarrow as pa
import pyarrow.csv
import sqlalchemy as sa
from numpy.typing import NDArray

Rows = Sequence[sa.Row[Any]]

_CASE_COLUMNS = "case_id, case_number, court, subject, rank_reason, days_waiting, reversal_probability, model_validated"
_ARRAY_HEADER_BYTES = 20
_TYPES = {
    **dict.fromkeys(["rank", "tier", "case_id", "document_id", "days_waiting"], "int64"),
    **dict.fromkeys(["case_number", "court", "subject", "rank_reason", "state", "status", "withheld"], "string"),
    "reversal_probability": "double",
    "model_validated": "bool",
}


def whole_backlog(connection: sa.Connection) -> pa.Table:
    return _copy(connection, f"SELECT rank, tier, {_CASE_COLUMNS} FROM analytics.backlog ORDER BY rank")


def cases_apart(connection: sa.Connection) -> pa.Table:
    """Suspended cases, the longest waiting first, and decided ones, the latest first."""
    order = "days_waiting DESC NULLS LAST, decided_on DESC NULLS LAST, case_id"
    query = f"SELECT state, 0 AS tier, {_CASE_COLUMNS} FROM analytics.cases WHERE state <> 'pending' ORDER BY {order}"
    return _copy(connection, query)


def all_documents(connection: sa.Connection) -> pa.Table:
    return _copy(connection, "SELECT document_id, case_id, status, withheld FROM analytics.documents")


def throughput(connection: sa.Connection) -> Rows:
    return _rows(connection, "SELECT * FROM analytics.throughput ORDER BY day")


def failures(connection: sa.Connection) -> Rows:
    query = (
        "SELECT reason, sum(quarantined)::bigint AS quarantined FROM analytics.failures GROUP BY 1 ORDER BY 2 DESC, 1"
    )
    return _rows(connection, query)


def model_quality(connection: sa.Connection) -> Rows:
    return _rows(connection, "SELECT * FROM analytics.model_quality ORDER BY model_version, month")


def calibration(connection: sa.Connection) -> Rows:
    return _rows(connection, "SELECT * FROM analytics.calibration ORDER BY model_version, tenth")


def matching_documents(connection: sa.Connection, terms: str) -> NDArray[np.int64]:
    """In PostgreSQL's binary form, since a common word is in a million documents: a header, then each size and id."""
    packed = connection.execute(sa.text("SELECT array_send(analytics.matches(:terms))"), {"terms": terms}).scalar_one()
    return np.frombuffer(packed[_ARRAY_HEADER_BYTES:], [("size", ">i4"), ("id", ">i8")])["id"].astype(np.int64)


def cases(connection: sa.Connection, ids: list[int]) -> dict[int, sa.Row[Any]]:
    rows = _rows(connection, "SELECT * FROM analytics.cases WHERE case_id = ANY(:ids)", ids=ids)
    return {row.case_id: row for row in rows}


def documents(connection: sa.Connection, ids: list[int], characters: int) -> Rows:
    """With the opening of each one's text, the newest first."""
    query = """
        SELECT document_id, case_number, court, status, reason, withheld, kind, pages, reversal_probability,
            model_validated, substr(anonymized_text, 1, :characters) AS opening
        FROM analytics.documents WHERE document_id = ANY(:ids) ORDER BY document_id DESC
    """
    return _rows(connection, query, ids=ids, characters=characters)


def documents_of(connection: sa.Connection, case_id: int) -> Rows:
    query = "SELECT document_id, kind FROM analytics.documents WHERE case_id = :id ORDER BY document_id"
    return _rows(connection, query, id=case_id)


def document(connection: sa.Connection, document_id: int) -> sa.Row[Any] | None:
    return next(
        iter(_rows(connection, "SELECT * FROM analytics.documents WHERE document_id = :id", id=document_id)), None
    )


def masks(connection: sa.Connection, document_id: int, part: range) -> Rows:
    query = """
        SELECT start_offset AS start, end_offset AS end, label, role FROM analytics.masks
        WHERE document_id = :id AND end_offset > :start AND start_offset < :stop ORDER BY start_offset
    """
    return _rows(connection, query, id=document_id, start=part.start, stop=part.stop)


def passages(connection: sa.Connection, document_id: int) -> Rows:
    query = """
        SELECT start_offset AS start, end_offset AS end, weight, passage FROM analytics.passages
        WHERE document_id = :id ORDER BY abs(weight) DESC, start_offset
    """
    return _rows(connection, query, id=document_id)


def sections(connection: sa.Connection, document_id: int) -> Rows:
    query = """
        SELECT start_offset AS start, end_offset AS end, section FROM analytics.sections
        WHERE document_id = :id ORDER BY start_offset
    """
    return _rows(connection, query, id=document_id)


def _rows(connection: sa.Connection, query: str, **parameters: object) -> Rows:
    return connection.execute(sa.text(query), parameters).all()


def _copy(connection: sa.Connection, query: str) -> pa.Table:
    """Straight into columns, with no Python object for each row."""
    buffer = io.BytesIO()
    cursor = cast(Any, connection.connection.cursor())
    cursor.copy_expert(f"COPY ({query}) TO STDOUT (FORMAT csv, HEADER)", buffer)
    values = pyarrow.csv.ConvertOptions(
        column_types=_TYPES, null_values=[""], strings_can_be_null=True, true_values=["t"], false_values=["f"]
    )
    layout = pyarrow.csv.ParseOptions(newlines_in_values=True)
    return pyarrow.csv.read_csv(pa.py_buffer(buffer.getbuffer()), None, layout, values).combine_chunks()
