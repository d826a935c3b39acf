"""Connections to PostgreSQL."""

import time
from collections.abc import Callable
from functools import cache

import sqlalchemy as sa
from sqlalchemy.engine import ExceptionContext

from pauta.errors import InputError, OutageError
from pauta.settings import Settings

# A process that stalls in a transaction must not keep its locks from the others.
IDLE_IN_TRANSACTION_SECONDS = 30

_NOTICE_A_DEAD_SERVER = {"connect_timeout": 10, "keepalives_idle": 15, "keepalives_interval": 5, "keepalives_count": 3}

# By the start of the SQLSTATE. The server's own words are never passed on: they can quote a document.
_OUTAGES = {
    "08": "The connection to PostgreSQL was lost.",
    "25P03": "PostgreSQL ended a transaction that stood idle.",
    "40": "PostgreSQL undid a transaction that clashed with another. Try again.",
    "53100": "PostgreSQL's disk is full. Free some space.",
    "53": "PostgreSQL is short of memory or connections.",
    "55P03": "Another transaction has kept rows locked for a long time.",
    "57P": "PostgreSQL is shutting down or starting up.",
    "58": "PostgreSQL can't read or write its files. See its log.",
}


class DatabaseOutage(OutageError):
    """A transaction failed through no fault of its own, and may be tried again."""


def database(settings: Settings) -> sa.Engine:
    if not settings.database_url:
        raise InputError("No database is set. Set PAUTA_DATABASE_URL.")
    return engine_for(settings.database_url)


@cache
def engine_for(url: str) -> sa.Engine:
    """This process's pool of connections to `url`. Don't use it before a fork."""
    engine = sa.create_engine(
        parse_url(url),
        hide_parameters=True,
        pool_pre_ping=True,
        connect_args={"client_encoding": "utf8", **_NOTICE_A_DEAD_SERVER},
    )
    sa.event.listen(engine, "connect", _limit_idle_transactions)
    sa.event.listen(engine, "handle_error", _name_outage)
    return engine


def transact[T](engine: sa.Engine, work: Callable[[sa.Connection], T], patience: float = 60) -> T:
    """Run `work` in a transaction, and again for up to `patience` seconds while PostgreSQL is away or deadlocks.

    A commit can succeed unseen as the connection drops, so `work` must be safe to repeat.
    """
    deadline, pause = time.monotonic() + patience, 0.05
    while True:
        try:
            with engine.begin() as connection:
                return work(connection)
        except DatabaseOutage:
            if time.monotonic() > deadline:
                raise
            time.sleep(pause)
            pause = min(2 * pause, 2)


def parse_url(url: str) -> sa.URL:
    try:
        parsed = sa.make_url(url)
    except sa.exc.ArgumentError, ValueError:
        parsed = None
    if parsed is None or parsed.get_backend_name() not in ("postgres", "postgresql"):
        raise InputError("A database URL must look like postgresql://user:password@host/database.")
    return parsed.set(drivername="postgresql+psycopg2")


def _limit_idle_transactions(connection: sa.engine.interfaces.DBAPIConnection, _record: object) -> None:
    connection.cursor().execute(f"SET idle_in_transaction_session_timeout = '{IDLE_IN_TRANSACTION_SECONDS}s'")
    connection.commit()


def _name_outage(context: ExceptionContext) -> DatabaseOutage | None:
    error = context.original_exception
    if context.is_pre_ping:
        return None
    if context.connection is None:
        cause = str(error).strip().partition("\n")[0].rpartition("failed: ")[2]
        return DatabaseOutage(f"Can't connect to PostgreSQL ({cause}). Check the database URL and the server.")
    state = getattr(error, "pgcode", None) or ("08" if context.is_disconnect else "")
    return next((DatabaseOutage(text) for start, text in _OUTAGES.items() if state.startswith(start)), None)
