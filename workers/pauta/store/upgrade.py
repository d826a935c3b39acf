"""Bringing a database to the schema of this version, and refusing to work on any other."""

from functools import cache

import sqlalchemy as sa

from pauta.errors import PautaError
from pauta.resources import data_folder
from pauta.settings import Settings
from pauta.store.engine import database

_UPGRADE_LOCK = int.from_bytes(b"pauta")


class SchemaError(PautaError):
    """The database's schema isn't the one this version was written for."""


def upgrade(settings: Settings) -> None:
    with database(settings).begin() as connection:
        upgrade_within(connection, settings)


def upgrade_within(connection: sa.Connection, settings: Settings) -> None:
    """Apply the revisions, the roles and the views in the open transaction, one upgrader at a time."""
    from pauta.store import analytics, roles

    connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_UPGRADE_LOCK)))
    _refuse_unknown(stored_revision(connection))
    analytics.drop_views(connection)
    migrate(connection)
    roles.ensure_roles(connection, settings)
    analytics.apply(connection)


def migrate(connection: sa.Connection, revision: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(data_folder("migrations")).replace("%", "%%"))
    command.upgrade(config, revision)


def checked_database(settings: Settings) -> sa.Engine:
    engine = database(settings)
    with engine.connect() as connection:
        check_schema(connection)
    return engine


def check_schema(connection: sa.Connection) -> None:
    stored = stored_revision(connection)
    _refuse_unknown(stored)
    if stored != revisions()[-1]:
        state = "is older than this version of Pauta" if stored else "has no Pauta tables yet"
        raise SchemaError(f"The database {state}. Run `pauta db upgrade`.")


def stored_revision(connection: sa.Connection) -> str | None:
    if not connection.scalar(sa.text("SELECT to_regclass('alembic_version')")):
        return None
    revision: str | None = connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
    return revision


@cache
def revisions() -> list[str]:
    """Oldest first. A revision's file is named after it, so nobody needs Alembic's slow import to list them."""
    return sorted(file.stem for file in (data_folder("migrations") / "versions").glob("[0-9]*.py"))


def _refuse_unknown(revision: str | None) -> None:
    if revision is not None and revision not in revisions():
        raise SchemaError(
            f"The database has schema {revision}, which this version of Pauta doesn't know. Upgrade Pauta."
        )
