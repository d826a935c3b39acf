"""What the tests of the services share."""

import base64
import os
import socket
import urllib.error
import urllib.request
import uuid
from contextlib import suppress
from datetime import UTC, date, datetime

import psutil
import pytest
import sqlalchemy as sa

from pauta.processes import wait_until
from pauta.store import dump

AWKWARD = 'Ação\t"\\N"\n\\.\r\f% \N{SCALES}'
_BY_TYPE = {
    int: 1,
    float: 0.1 + 0.2,
    bool: True,
    bytes: bytes(range(256)),
    date: date(1944, 2, 29),
    datetime: datetime(2024, 3, 1, 12, 0, 0, 7, UTC),
    uuid.UUID: uuid.UUID(int=7),
}


def eventually(condition):
    assert wait_until(condition, 240)


def processes_of(home):
    """Everything that works in a home: servers run inside it, and Pauta's own processes name it."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            places = [process.cwd(), *process.cmdline(), process.environ().get("PAUTA_HOME", "")]
            if process.pid != os.getpid() and any(str(home) in place for place in places):
                found.append(process)
    return found


def listening(processes):
    """The TCP addresses that these processes listen on."""
    found = set()
    for process in processes:
        with suppress(psutil.Error):
            found |= {each.laddr.ip for each in process.net_connections() if each.status == psutil.CONN_LISTEN}
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def get(url, login=None, data=None):
    """The status and the body."""
    headers = {"Authorization": f"Basic {base64.b64encode(login.encode()).decode()}"} if login else {}
    try:
        with urllib.request.urlopen(urllib.request.Request(url, data, headers), timeout=60) as response:
            return response.status, response.read().decode()
    except urllib.error.HTTPError as error:
        return error.code, error.read().decode()


def skip_outside_ci(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def fill_every_column(connection, text=AWKWARD):
    """One row in each table of whatever revision the database has. Equal keys make every reference hold."""
    for table in dump.stored_tables(connection):
        values = {column.name: _sample(column.type, text) for column in table.columns if not column.identity}
        connection.execute(table.insert().values(values))


def contents(connection, like=None):
    """Every row of every table, or only of the tables and columns that `like` has."""
    columns = {table.name: table.columns.keys() for table in dump.stored_tables(connection)}
    wanted = {name: list(rows[0]) for name, rows in like.items() if rows} if like else columns
    queries = {name: sa.select(sa.table(name, *map(sa.column, names))) for name, names in wanted.items()}
    return {
        name: sorted(map(_plain, connection.execute(query).mappings()), key=repr) for name, query in queries.items()
    }


def _plain(row):
    return {name: bytes(value) if isinstance(value, memoryview) else value for name, value in row.items()}


def _sample(kind, text):
    if isinstance(kind, sa.ARRAY):
        return [_sample(kind.item_type, text)]
    if isinstance(kind, sa.JSON):
        return {"text": text}
    if isinstance(kind, sa.dialects.postgresql.TSVECTOR):
        return "acao:1"
    return text if kind.python_type is str else _BY_TYPE[kind.python_type]
