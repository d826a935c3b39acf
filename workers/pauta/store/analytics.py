"""The analysts' schema: putting it in place, and running their queries."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from typing import Any

import psycopg2
import psycopg2.errors
import sqlalchemy as sa
from psycopg2.extensions import set_wait_callback
from psycopg2.extras import wait_select

from pauta.errors import InputError
from pauta.resources import data_folder
from pauta.settings import Settings
from pauta.store.engine import engine_for

_FETCH_ROWS = 500
_STREAMING = """
    SET TRANSACTION READ ONLY;
    SET LOCAL idle_in_transaction_session_timeout = 0;
    SET LOCAL cursor_tuple_fraction = 1;
    SAVEPOINT before_query
"""


@dataclass(frozen=True, slots=True)
class Answer:
    columns: list[str]
    rows: Iterator[tuple[Any, ...]]


def drop_views(connection: sa.Connection) -> None:
    """Views would stop a migration from changing the columns under them."""
    connection.execute(sa.text("DROP SCHEMA IF EXISTS analytics, analytics_internal CASCADE"))


def apply(connection: sa.Connection) -> None:
    for file in sorted(data_folder("schemas").glob("*.sql")):
        connection.exec_driver_sql(file.read_text(encoding="utf-8"), execution_options={"no_parameters": True})


def analyst_engine(settings: Settings) -> sa.Engine:
    return _login(settings.analyst_url, "PAUTA_ANALYST_URL")


def reviewer_engine(settings: Settings) -> sa.Engine:
    return _login(settings.reviewer_url, "PAUTA_REVIEWER_URL")


def _login(url: str | None, setting: str) -> sa.Engine:
    if not url:
        raise InputError(f"Set {setting}. See docs/deployment.md.")
    return engine_for(url)


@contextmanager
def ask(settings: Settings, query: str) -> Iterator[Answer]:
    """Run one query as the analyst. Rows are fetched as they are read, so an answer of any size fits in memory."""
    with analyst_engine(settings).connect() as connection:
        set_wait_callback(wait_select)  # Lets Ctrl-C cancel the query.
        try:
            cursor = _run(connection.connection.dbapi_connection, query)
            first = cursor.fetchmany(_FETCH_ROWS) if cursor.name or cursor.description else []
            rest = chain.from_iterable(iter(lambda: cursor.fetchmany(_FETCH_ROWS), [])) if first else ()
            yield Answer([column.name for column in cursor.description or ()], chain(first, rest))
        except psycopg2.Error as error:
            raise InputError(_explain(error)) from None
        finally:
            set_wait_callback(None)


def _run(driver: Any, query: str) -> Any:
    plain, streaming = driver.cursor(), driver.cursor("answer")
    plain.execute(_STREAMING)
    try:
        streaming.execute(query)
    except psycopg2.errors.SyntaxError:  # Only a SELECT can be streamed. This may be EXPLAIN or SHOW.
        plain.execute("ROLLBACK TO before_query")
        plain.execute(query)
        return plain
    return streaming


def _explain(error: psycopg2.Error) -> str:
    """The server's words are safe here: the analyst's login reaches nothing that it may not show."""
    message = error.diag.message_primary or str(error).strip().partition("\n")[0]
    if isinstance(error, psycopg2.errors.InsufficientPrivilege | psycopg2.errors.UndefinedTable):
        return f"{message}. Analysts read the views of the schema analytics: see docs/analytics.md."
    return f"{message}. {error.diag.message_hint or ''}".strip()
