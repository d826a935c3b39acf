"""Statements over many rows, sent as one parameter. They cost far less than a statement for each row."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import sqlalchemy as sa


def insert_all(connection: sa.Connection, table: sa.Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert rows that all have the same keys."""
    if rows:
        columns = ", ".join(rows[0])
        _execute(connection, f"INSERT INTO {table.name} ({columns}) SELECT {columns} FROM {_given(table)}", rows)


def update_all(connection: sa.Connection, table: sa.Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Update rows by their `id`. They must all have the same keys."""
    if rows:
        changes = ", ".join(f"{column} = given.{column}" for column in rows[0] if column != "id")
        statement = f"UPDATE {table.name} AS old SET {changes} FROM {_given(table)}"
        _execute(connection, f"{statement} WHERE old.id = given.id AND old.id = ANY(:ids)", rows)


def _given(table: sa.Table) -> str:
    return f"jsonb_populate_recordset(CAST(NULL AS {table.name}), :rows) AS given"


def _execute(connection: sa.Connection, statement: str, rows: Sequence[Mapping[str, Any]]) -> None:
    given = json.dumps(rows, default=lambda value: f"\\x{value.hex()}" if isinstance(value, bytes) else str(value))
    connection.execute(sa.text(statement), {"rows": given, "ids": [row.get("id") for row in rows]})
