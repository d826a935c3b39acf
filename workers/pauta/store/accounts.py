"""The dashboard's named accounts, and their sessions."""

import hashlib
import re
import secrets
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert
from werkzeug.security import check_password_hash, generate_password_hash

from pauta.errors import InputError
from pauta.store.tables.review import accounts, sessions

SESSION_LENGTH = timedelta(hours=12)
SHORTEST_PASSWORD = 10
FREE_ATTEMPTS = 5
WAIT_AFTER_FAILURES = timedelta(minutes=1)

_NAME = re.compile(r"\w[\w.@-]{0,63}")


@dataclass(frozen=True, slots=True)
class Account:
    name: str
    role: str


def add_account(connection: sa.Connection, name: str, role: str, password: str) -> str:
    """Returns the name as it is stored."""
    name = _spelled(name)
    if not _NAME.fullmatch(name):
        raise InputError("An account's name is up to 64 letters, digits and . _ @ -, with no spaces.")
    row = insert(accounts).values(name=name, role=role, password_hash=_hashed(password))
    if not connection.scalar(row.on_conflict_do_nothing().returning(accounts.c.name)):
        raise InputError(f"The account {name} exists. Change it with `pauta users password` or `pauta users role`.")
    return name


def set_password(connection: sa.Connection, name: str, password: str) -> str:
    name = _change(connection, name, accounts.update().values(password_hash=_hashed(password), failed_logins=0))
    connection.execute(sessions.delete().where(sessions.c.account == name))
    return name


def set_role(connection: sa.Connection, name: str, role: str) -> str:
    return _change(connection, name, accounts.update().values(role=role))


def remove_account(connection: sa.Connection, name: str) -> str:
    return _change(connection, name, accounts.delete())


def list_accounts(connection: sa.Connection) -> Sequence[Any]:
    created_on = sa.cast(accounts.c.created_at, sa.Date).label("created_on")
    return connection.execute(sa.select(accounts.c.name, accounts.c.role, created_on).order_by(accounts.c.name)).all()


def log_in(connection: sa.Connection, name: str, password: str) -> str | None:
    """A new session's token, if the password is right. After several failures, only one try a minute counts."""
    mine = accounts.c.name == _spelled(name)
    may_try = (accounts.c.failed_logins < FREE_ATTEMPTS) | (accounts.c.tried_at < sa.func.now() - WAIT_AFTER_FAILURES)
    attempt = accounts.update().where(mine, may_try).values(failed_logins=accounts.c.failed_logins + 1)
    stored = connection.scalar(attempt.values(tried_at=sa.func.now()).returning(accounts.c.password_hash))
    if not check_password_hash(stored or _decoy(), unicodedata.normalize("NFKC", password)) or not stored:
        return None
    token = secrets.token_urlsafe(32)
    connection.execute(accounts.update().where(mine).values(failed_logins=0))
    connection.execute(sessions.delete().where(sessions.c.opened_at < sa.func.now() - SESSION_LENGTH))
    connection.execute(sessions.insert().values(digest=_digest(token), account=_spelled(name)))
    return token


def account_of(connection: sa.Connection, token: str) -> Account | None:
    current = (sessions.c.digest == _digest(token)) & (sessions.c.opened_at > sa.func.now() - SESSION_LENGTH)
    row = connection.execute(sa.select(accounts.c.name, accounts.c.role).join(sessions).where(current)).first()
    return Account(*row) if row else None


def log_out(connection: sa.Connection, token: str) -> None:
    connection.execute(sessions.delete().where(sessions.c.digest == _digest(token)))


def _change(connection: sa.Connection, name: str, statement: sa.Update | sa.Delete) -> str:
    name = _spelled(name)
    if not connection.execute(statement.where(accounts.c.name == name)).rowcount:
        raise InputError(f"There is no account {name}. See `pauta users list`.")
    return name


def _spelled(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().lower()


def _hashed(password: str) -> str:
    if len(password) < SHORTEST_PASSWORD:
        raise InputError(f"A password needs at least {SHORTEST_PASSWORD} characters.")
    return generate_password_hash(unicodedata.normalize("NFKC", password))


@cache
def _decoy() -> str:
    """Checked when there is no such account, so that the time taken doesn't tell which names exist."""
    return _hashed(secrets.token_urlsafe())


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()
