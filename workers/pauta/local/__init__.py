"""Embedded PostgreSQL and Redis under PAUTA_HOME, for users who have no servers of their own."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from pauta.local.home import private_home, short_name
from pauta.local.postgres import Postgres
from pauta.local.redis import Redis
from pauta.local.sharing import Shared
from pauta.resources import data_folder
from pauta.settings import Settings
from pauta.store.roles import with_logins


@contextmanager
def services(settings: Settings, redis: bool = False) -> Iterator[Settings]:
    """The settings with their URLs filled in: the user's servers, else embedded ones, running for this block."""
    with broker(settings) if redis else nullcontext(settings) as settings, database(settings) as settings:
        yield settings


@contextmanager
def broker(settings: Settings) -> Iterator[Settings]:
    home = private_home(settings.home)
    if settings.redis_url:
        yield settings.model_copy(update={"home": home})
        return
    with short_name(home) as address, Shared(server := Redis(address, settings.cache), home).use():
        yield settings.model_copy(update={"home": home, "redis_url": server.url})


@contextmanager
def database(settings: Settings) -> Iterator[Settings]:
    """An embedded database is kept at this version's schema. The user's own is theirs to upgrade."""
    home = private_home(settings.home)
    if settings.database_url:
        yield with_logins(settings.model_copy(update={"home": home}))
        return
    with short_name(home) as address, (shared := Shared(server := Postgres(address, settings.cache), home)).use():
        settings = with_logins(settings.model_copy(update={"home": home, "database_url": server.url()}), workers=True)
        with shared.gate():
            _upgrade_once(server, settings)
        yield settings


def _upgrade_once(server: Postgres, settings: Settings) -> None:
    """Only when Pauta has changed: loading Alembic would double the time of a short command."""
    files = [*data_folder("migrations").rglob("*.py"), *data_folder("schemas").rglob("*.sql")]
    current = hashlib.sha256(b"".join(file.read_bytes() for file in sorted(files))).hexdigest()
    applied = server.data / "pauta.schema"
    if not applied.exists() or applied.read_text() != current:
        from pauta.store.upgrade import upgrade

        server.create_database()
        upgrade(settings)
        applied.write_text(current)
