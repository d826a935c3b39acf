"""Embedded PostgreSQL and Redis under PAUTA_HOME, for users who have no servers of their own."""

import hashlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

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
    with ExitStack() as stack:
        home = private_home(settings.home)
        address = stack.enter_context(short_name(home))
        settings = settings.model_copy(update={"home": home})
        if redis and not settings.redis_url:
            broker = Redis(address, settings.cache)
            stack.enter_context(Shared(broker, home).use())
            settings = settings.model_copy(update={"redis_url": broker.url})
        yield with_logins(settings) if settings.database_url else stack.enter_context(_database(settings, address))


@contextmanager
def _database(settings: Settings, address: Path) -> Iterator[Settings]:
    server = Postgres(address, settings.cache)
    shared = Shared(server, settings.home)
    settings = with_logins(settings.model_copy(update={"database_url": server.url()}), workers=True)
    with shared.use():
        with shared.gate():
            _upgrade_once(server, settings)
        yield settings


def _upgrade_once(server: Postgres, settings: Settings) -> None:
    """Only when Pauta has changed: loading Alembic would double the time of a short command."""
    files = [*data_folder("migrations").rglob("*.py"), *data_folder("schemas").rglob("*.sql")]
    current = hashlib.sha256(b"".join(file.read_bytes() for file in sorted(files))).hexdigest()
    applied = server.folder / "data" / "pauta.schema"
    if not applied.exists() or applied.read_text() != current:
        from pauta.store.upgrade import upgrade

        server.create_database()
        upgrade(settings)
        applied.write_text(current)
