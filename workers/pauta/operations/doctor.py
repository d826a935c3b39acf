"""Checks of an installation. Each gives one line, or raises an error that says how to mend what it found."""

import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import sqlalchemy as sa
from kombu.exceptions import KombuError
from redis import RedisError

from pauta import local
from pauta.binaries import OLDEST_POSTGRES
from pauta.errors import DocumentError, OutageError, PautaError
from pauta.jobs.app import make_app
from pauta.local.home import private_home
from pauta.logs import describe
from pauta.operations import fetch
from pauta.operations.addresses import postgres_address, redis_address
from pauta.settings import Settings
from pauta.store import roles, similar, upgrade
from pauta.store.engine import database
from pauta.store.tables.ledger import documents

_LOW_DISK_BYTES = 2 << 30
_SAMPLE = "The court heard the appeal and gave its reasons in writing."


class Caution(PautaError):
    """Pauta works, but not as well as it could."""


@dataclass(frozen=True, slots=True)
class Finding:
    check: str
    verdict: Literal["ok", "warn", "FAIL"]
    detail: str


def examine(settings: Settings, checks: Sequence[str]) -> Iterator[Finding]:
    """Embedded servers are started, since only that shows that they work."""
    with ExitStack() as stack:
        doctor = _Doctor(settings, stack)
        for check in checks:
            yield _finding(check, getattr(doctor, check))


def _finding(check: str, run: Callable[[], str]) -> Finding:
    try:
        return Finding(check, "ok", run())
    except Caution as error:
        return Finding(check, "warn", str(error))
    except OSError as error:
        return Finding(check, "FAIL", str(error))
    except Exception as error:  # A broken library is a finding too, and must not hide the others.
        return Finding(check, "FAIL", describe(error))


@contextmanager
def _downloaded(what: str) -> Iterator[None]:
    try:
        yield
    except OutageError:
        raise Caution(f"{what} will be downloaded on first use. Run `pauta fetch` to do it now.") from None


class _Doctor:
    def __init__(self, settings: Settings, stack: ExitStack) -> None:
        self._settings = settings
        self._stack = stack

    @cached_property
    def _with_database(self) -> Settings:
        with _downloaded("PostgreSQL"):
            fetch.postgresql(self._settings, download=False)
        return self._stack.enter_context(local.database(self._settings))

    def home(self) -> str:
        home = private_home(self._settings.home)
        free = shutil.disk_usage(home).free
        if free < _LOW_DISK_BYTES:
            raise Caution(f"Only {free >> 20:,} MiB are free in {home}. Free some space, or move PAUTA_HOME.")
        return f"{home}, closed to other users, {free >> 30:,} GiB free"

    def postgresql(self) -> str:
        with database(self._with_database).connect() as connection:
            version = connection.dialect.server_version_info or (0,)
            encoding = connection.scalar(sa.text("SHOW server_encoding"))
        if version < (OLDEST_POSTGRES,):
            raise PautaError(f"The server is version {version[0]}. Upgrade it to {OLDEST_POSTGRES} or newer.")
        if encoding != "UTF8":
            raise PautaError(f"The database's encoding is {encoding}. Create it with ENCODING 'UTF8'.")
        return f"version {'.'.join(map(str, version))}, {postgres_address(self._with_database)}"

    def schema(self) -> str:
        upgrade.checked_database(self._with_database)
        return f"revision {upgrade.revisions()[-1]}"

    def pgvector(self) -> str:
        with database(self._with_database).connect() as connection:
            if not similar.has_pgvector(connection):
                raise Caution(f"Similar cases are off; the rest works. {similar.NEEDS_PGVECTOR}")
        return "installed, so similar cases can be found"

    def logins(self) -> str:
        roles.check_logins(self._with_database)
        return "each connects and can't switch role; the analyst reaches no table"

    def redis(self) -> str:
        with _downloaded("Redis"):
            fetch.redis(self._settings, download=False)
        settings = self._stack.enter_context(local.broker(self._settings))
        server = _redis_info(settings)
        if server.get("maxmemory") and server.get("maxmemory_policy") != "noeviction":
            raise Caution("Redis may drop messages, which delays work. Set its maxmemory-policy to noeviction.")
        return f"version {server['redis_version']} at {redis_address(settings)}"

    def store(self) -> str:
        from pauta.files.remote import public_url
        from pauta.store.originals import Originals

        originals = Originals(self._settings.model_copy(update={"home": private_home(self._settings.home)}))
        if sha256 := self._latest_document():
            try:
                originals.get(sha256)
            except DocumentError:
                raise PautaError(
                    "The store lacks the latest original. Give every command one PAUTA_STORE_URL."
                ) from None
        originals.delete(originals.put(os.urandom(16)))
        return f"{originals.folder or public_url(self._settings.store_url or '')} can be written"

    def _latest_document(self) -> str | None:
        with suppress(PautaError), upgrade.checked_database(self._with_database).connect() as connection:
            latest: str | None = connection.scalar(
                sa.select(documents.c.sha256).order_by(documents.c.id.desc()).limit(1)
            )
            return latest
        return None

    def tika(self) -> str:
        from pauta.convert import Converter

        with Converter(self._settings) as converter:
            text = converter.convert(f"<html><body><p>{_SAMPLE}</p></body></html>".encode()).text
        if _SAMPLE not in text.content:
            raise PautaError("Tika misread a sample. Check that PAUTA_TIKA_URL leads to a Tika 3 server.")
        return f"{'the server' if self._settings.tika_url else 'embedded,'} read a sample"

    def ocr(self) -> str:
        with _downloaded("Tesseract, with its languages,"):
            program = fetch.ocr(self._settings, download=False)
        if not program:
            raise Caution("OCR is off, so scanned pages go unread. Unset PAUTA_OCR.")
        return f"{program}, with every language"

    def policy(self) -> str:
        from pauta.masking import load_policy

        return f"{self._settings.policy or 'the default'}, with {load_policy(self._settings.policy).strategy}"

    def models(self) -> str:
        with _downloaded("The encoder"):
            return fetch.models(self._settings)

    def gpu(self) -> str:
        from pauta.pipeline.analyse import runtime_for

        runtime = runtime_for(self._settings)
        if runtime.device.type == "cuda":
            return f"models run on {runtime.device} in {runtime.precision}"
        if self._settings.device == "auto" and any(Path("/dev").glob("nvidia[0-9]*")):
            raise Caution("There is an NVIDIA GPU that torch can't use. Install a CUDA build that suits the driver.")
        return f"none in use; models run on the CPU in {runtime.precision}"


def _redis_info(settings: Settings) -> Any:
    try:
        with make_app(settings).connection_for_write(transport_options={"max_retries": 0}) as connection:
            channel: Any = connection.default_channel
            return channel.client.info()
    except (RedisError, KombuError, OSError) as error:
        raise OutageError(f"Can't use Redis ({str(error).rstrip('.')}). Check PAUTA_REDIS_URL.") from None
