"""Every table of the database to files and back, in COPY's text format."""

import gzip
import io
import zlib
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import psycopg2
import sqlalchemy as sa

from pauta.errors import InputError, OutageError
from pauta.store import analytics
from pauta.store.tables import metadata

_BLOCK_BYTES = 1 << 20
_SEEDED = {"courts"}  # Tables that a migration gives their first rows.
_TRIGGER_FUNCTIONS = sa.text("""
    SELECT DISTINCT tgfoid::regprocedure::text FROM pg_trigger WHERE NOT tgisinternal AND tgrelid = to_regclass(:table)
""")


def prepare(connection: sa.Connection) -> None:
    """For a long transaction whose text must read the same on any server."""
    connection.exec_driver_sql("""
        SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL statement_timeout = 0;
        SET LOCAL DateStyle = ISO; SET LOCAL IntervalStyle = postgres; SET LOCAL extra_float_digits = 3
    """)


def stored_tables(connection: sa.Connection) -> list[sa.Table]:
    """Pauta's tables as the database has them, whatever its revision, each after those it refers to."""
    found = sa.MetaData()
    found.reflect(connection, only=lambda name, _: name in metadata.tables)
    return found.sorted_tables


def write_table(connection: sa.Connection, table: sa.Table, file: Path) -> tuple[list[str], int]:
    """The columns that were written, and how many rows."""
    columns = [column.name for column in table.columns if column.computed is None]
    with io.BufferedWriter(gzip.GzipFile(file, "wb", compresslevel=1), _BLOCK_BYTES) as stream:
        try:
            return columns, _copy(connection, table.name, columns, "TO STDOUT", stream)
        except psycopg2.Error as error:
            raise OutageError(f"PostgreSQL stopped while reading {table.name} ({type(error).__name__}).") from None


def read_table(connection: sa.Connection, table: str, columns: Sequence[str], file: Path) -> int:
    if table in _SEEDED:
        connection.execute(sa.table(table).delete())
    try:
        with gzip.GzipFile(file, "rb") as stream:
            return _copy(connection, table, columns, "FROM STDIN", stream)
    except (psycopg2.OperationalError, psycopg2.InterfaceError) as error:
        if not isinstance(error, psycopg2.errors.QueryCanceled):  # Which is how it reports a failed read.
            raise OutageError(f"PostgreSQL stopped while loading {table} ({type(error).__name__}).") from None
    except psycopg2.Error, OSError, EOFError, zlib.error:
        pass  # The server's own words would quote the row.
    raise InputError(f"{file} is missing or damaged. Nothing was restored.")


def sequence_positions(connection: sa.Connection) -> dict[str, int]:
    """Not the highest ids in use: the audit trail still refers to documents that were forgotten."""
    query = "SELECT sequencename, last_value FROM pg_sequences WHERE schemaname = current_schema() AND last_value > 0"
    return dict(connection.execute(sa.text(query)).all())


def set_sequences(connection: sa.Connection, positions: Mapping[str, int]) -> None:
    for name, position in positions.items():
        connection.execute(sa.select(sa.func.setval(sa.func.to_regclass(sa.func.quote_ident(name)), position)))


def drop_if_unused(connection: sa.Connection) -> bool:
    """Remove a schema that holds no row yet, so that it can be made again at an older revision."""
    tables = stored_tables(connection)
    for table in tables:
        connection.exec_driver_sql(f"LOCK {_quoted(connection, table.name)}")
        if table.name not in _SEEDED and connection.scalar(sa.select(sa.exists().select_from(table))):
            return False
    functions = {name for table in tables for name in connection.scalars(_TRIGGER_FUNCTIONS, {"table": table.name})}
    analytics.drop_views(connection)
    connection.exec_driver_sql(
        f"DROP TABLE IF EXISTS {_quoted(connection, 'alembic_version', *(t.name for t in tables))}"
    )
    for function in functions:
        connection.exec_driver_sql(f"DROP FUNCTION {function}")
    return True


def _copy(connection: sa.Connection, table: str, columns: Sequence[str], way: str, stream: Any) -> int:
    with closing(connection.connection.cursor()) as cursor:
        statement = f"COPY {_quoted(connection, table)} ({_quoted(connection, *columns)}) {way}"
        cursor.copy_expert(statement, stream, _BLOCK_BYTES)
        return int(cursor.rowcount)


def _quoted(connection: sa.Connection, *names: str) -> str:
    return ", ".join(map(connection.dialect.identifier_preparer.quote_identifier, names))
