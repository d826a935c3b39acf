"""Where the servers are, with no user and no password, so that it can be shown."""

from urllib.parse import urlsplit

from pauta.settings import Settings
from pauta.store.engine import parse_url


def postgres_address(settings: Settings) -> str:
    url = parse_url(settings.database_url or "")
    host = url.host or url.query.get("host") or "the default socket"
    return f"database {url.database or url.username} at {host}" + (f":{url.port}" if url.port else "")


def redis_address(settings: Settings) -> str:
    url = urlsplit(settings.redis_url or "")
    return url.netloc.rpartition("@")[2] + url.path
