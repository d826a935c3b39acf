"""The three logins that are less than the owner. None is a member of another role, so none can switch to one.

What each may touch is in schemas/95_grants.sql.
"""

import hashlib
from typing import Any

import psycopg2.extensions
import sqlalchemy as sa

from pauta.errors import OutageError, PautaError
from pauta.settings import Settings
from pauta.store.engine import engine_for, parse_url

ROLES = {"pauta_worker": "worker_url", "pauta_reviewer": "reviewer_url", "pauta_analyst": "analyst_url"}

_FOR_REPORTS = ("jit = off", "work_mem = '64MB'")
_DEFAULTS = {
    "pauta_reviewer": _FOR_REPORTS,
    "pauta_analyst": (*_FOR_REPORTS, "search_path = analytics", "default_transaction_read_only = on"),
}
_RIGHTS = sa.text("""
    SELECT rolsuper OR rolcreaterole OR EXISTS (SELECT FROM pg_auth_members WHERE member = pg_roles.oid),
        EXISTS (
            SELECT FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
            WHERE nspname = 'public' AND relkind = 'r' AND has_any_column_privilege(pg_class.oid, 'SELECT')
        )
    FROM pg_roles WHERE rolname = session_user
""")


def with_logins(settings: Settings, workers: bool = False) -> Settings:
    """Fill in the logins that the user didn't give, as `ensure_roles` made them. Workers may use the owner's."""
    missing = [role for role, field in ROLES.items() if not getattr(settings, field)]
    wanted = [role for role in missing if workers or role != "pauta_worker"]
    urls = {ROLES[role]: _derived(settings, role).render_as_string(hide_password=False) for role in wanted}
    return settings.model_copy(update=urls)


def ensure_roles(connection: sa.Connection, settings: Settings) -> None:
    """Create the roles that are missing. One that exists gets a new password only from a URL that the user gave."""
    existing = set(connection.scalars(sa.text("SELECT rolname FROM pg_roles")))
    name = connection.scalar(sa.text("SELECT quote_ident(current_database())"))
    for role, field in ROLES.items():
        derived = _derived(settings, role).password
        given = parse_url(getattr(settings, field) or "postgresql://")
        password = given.password if given.username == role and given.password else derived
        if role not in existing:
            _create(connection, role, password)
        elif password != derived:
            _attempt(connection, f"ALTER ROLE {role} PASSWORD {_verifier(connection, role, password)}")
        _attempt(connection, f"GRANT CONNECT ON DATABASE {name} TO {role}")
        for default in _DEFAULTS.get(role, ()):
            _attempt(connection, f"ALTER ROLE {role} IN DATABASE {name} SET {default}")
    _attempt(connection, f"REVOKE TEMPORARY ON DATABASE {name} FROM PUBLIC")
    _attempt(connection, "REVOKE CREATE ON SCHEMA public FROM PUBLIC")


def check_logins(settings: Settings) -> None:
    """Raise unless every login that is set connects, and has no more rights than it should."""
    for role, field in ROLES.items():
        if url := getattr(settings, field):
            advice = f"Set PAUTA_{field.upper()} to log in as {role}, then run `pauta db upgrade` as the owner."
            try:
                with engine_for(url).connect() as connection:
                    powerful, reads_tables = connection.execute(_RIGHTS).one()
            except OutageError as error:
                raise PautaError(f"{role}: {str(error).partition('. Check')[0]}. {advice}") from None
            if powerful or (reads_tables and role == "pauta_analyst"):
                raise PautaError(f"The login for {role} has too many rights, or belongs to another role. {advice}")


def _derived(settings: Settings, role: str) -> sa.URL:
    """The owner's URL under another name, with a password made one-way from the owner's, so that none is stored."""
    owner = parse_url(settings.database_url or "")
    secret = str(owner.password or owner.query.get("password", ""))
    password = hashlib.pbkdf2_hmac("sha256", secret.encode(), role.encode(), 4096, 16).hex() if secret else None
    query = {name: value for name, value in owner.query.items() if name not in ("user", "password")}
    return sa.URL.create("postgresql", role, password, owner.host, owner.port, owner.database or owner.username, query)


def _create(connection: sa.Connection, role: str, password: str | None) -> None:
    if not _attempt(connection, f"CREATE ROLE {role} LOGIN PASSWORD {_verifier(connection, role, password)}"):
        raise PautaError(
            f"The database's owner may not create roles. Give it CREATEROLE, or have {', '.join(ROLES)} created "
            "as plain logins, then run `pauta db upgrade` again."
        )


def _verifier(connection: sa.Connection, role: str, password: str | None) -> str:
    """Hashed here, so that the password can't reach the server's log."""
    if not password:
        return "NULL"
    driver: Any = connection.connection.dbapi_connection
    return f"'{psycopg2.extensions.encrypt_password(password, role, driver, 'scram-sha-256')}'"


def _attempt(connection: sa.Connection, statement: str) -> bool:
    """False where the owner lacks the right: there the server's administrator manages the roles."""
    try:
        with connection.begin_nested():
            connection.exec_driver_sql(statement, execution_options={"no_parameters": True})
    except sa.exc.ProgrammingError as error:
        if not isinstance(error.orig, psycopg2.errors.InsufficientPrivilege):
            raise
        return False
    return True
