"""A backup is a folder: `backup.json`, a file for each table, and the originals laid out as a store.

Unlike pg_dump's output, it loads into any version of PostgreSQL and needs no program of a matching version.
"""

import os
import shutil
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path
from typing import Literal

import sqlalchemy as sa
from pydantic import BaseModel, ValidationError
from tqdm import tqdm

from pauta.errors import DocumentError, InputError
from pauta.local.home import opened
from pauta.settings import Settings
from pauta.store import dump, upgrade
from pauta.store.engine import database
from pauta.store.originals import Originals
from pauta.store.tables.ledger import documents

_MANIFEST = "backup.json"
_BATCH_BYTES = 64 << 20
_BATCH_FILES = 512
_READERS = 16


class Table(BaseModel):
    columns: list[str]
    rows: int


class Manifest(BaseModel):
    """Written last, so a folder that has one is whole. `originals` is None if they were left out."""

    format: Literal[1] = 1
    created_at: datetime
    revision: str
    tables: dict[str, Table]
    sequences: dict[str, int]
    originals: int | None

    @property
    def documents(self) -> int:
        return self.tables[documents.name].rows if documents.name in self.tables else 0


def back_up(settings: Settings, folder: Path, with_originals: bool = True) -> Manifest:
    """One moment of the database, taken while work goes on, with the originals of the documents it has."""
    snapshot = database(settings).execution_options(isolation_level="REPEATABLE READ", postgresql_readonly=True)
    with snapshot.begin() as connection, _new_folder(folder):
        dump.prepare(connection)
        manifest = _write_tables(connection, folder)
        if with_originals:
            manifest.originals = _copy_originals(connection, Originals(settings), _store_in(folder, settings))
        _sync(*folder.glob("tables/*"), folder / "tables")
        (folder / _MANIFEST).write_text(manifest.model_dump_json(indent=2))
        _sync(folder / _MANIFEST, folder)
    return manifest


def restore(settings: Settings, folder: Path) -> Manifest:
    """Into a database that holds nothing, and on to this version's schema. All of it happens, or none."""
    manifest = read_manifest(folder)
    with database(settings).begin() as connection:
        dump.prepare(connection)
        if not dump.drop_if_unused(connection):
            raise InputError("This database already holds data. Restore into a new PAUTA_HOME or a new database.")
        upgrade.migrate(connection, manifest.revision)
        _read_tables(connection, folder, manifest)
        if manifest.originals is not None:
            copied = _copy_originals(connection, _store_in(folder, settings), Originals(settings))
            if copied < manifest.originals:
                lost = manifest.originals - copied
                raise InputError(f"{lost:,} of the originals in {folder} are missing or damaged. Nothing was restored.")
        upgrade.upgrade_within(connection, settings)
        connection.exec_driver_sql("ANALYZE")
    return manifest


def read_manifest(folder: Path) -> Manifest:
    try:
        manifest = Manifest.model_validate_json((folder / _MANIFEST).read_bytes())
    except FileNotFoundError, NotADirectoryError:
        raise InputError(f"{folder} is not a whole backup: it has no {_MANIFEST}.") from None
    except ValidationError:
        raise InputError(f"{folder / _MANIFEST} is damaged, or comes from a newer version of Pauta.") from None
    if manifest.revision not in upgrade.revisions():
        raise InputError(f"{folder} was made by a newer version of Pauta. Upgrade Pauta to restore it.")
    return manifest


@contextmanager
def _new_folder(folder: Path) -> Iterator[None]:
    if folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder} is not empty. Give each backup a folder of its own.")
    folder.mkdir(parents=True, exist_ok=True)
    folder.chmod(0o700)
    try:
        yield
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def _write_tables(connection: sa.Connection, folder: Path) -> Manifest:
    if (revision := upgrade.stored_revision(connection) or "") not in upgrade.revisions():
        upgrade.check_schema(connection)  # Says why. An older schema is fine: one backs up before upgrading.
    (folder / "tables").mkdir(0o700)
    tables = {}
    for table in tqdm(dump.stored_tables(connection), "Tables", disable=None, leave=False, delay=1):
        columns, rows = dump.write_table(connection, table, _table_file(folder, table.name))
        tables[table.name] = Table(columns=columns, rows=rows)
    sequences = dump.sequence_positions(connection)
    return Manifest(created_at=datetime.now(UTC), revision=revision, tables=tables, sequences=sequences, originals=None)


def _read_tables(connection: sa.Connection, folder: Path, manifest: Manifest) -> None:
    for table in tqdm(dump.stored_tables(connection), "Tables", disable=None, leave=False, delay=1):
        file, saved = _table_file(folder, table.name), manifest.tables.get(table.name)
        if not saved or dump.read_table(connection, table.name, saved.columns, file) != saved.rows:
            raise InputError(f"{file} doesn't match {_MANIFEST}. Nothing was restored.")
    dump.set_sequences(connection, manifest.sequences)


def _table_file(folder: Path, table: str) -> Path:
    return folder / "tables" / f"{table}.tsv.gz"


def _store_in(folder: Path, settings: Settings) -> Originals:
    return Originals(settings.model_copy(update={"store_url": str(folder.absolute() / "originals")}))


def _copy_originals(connection: sa.Connection, source: Originals, target: Originals) -> int:
    """How many were copied. Each is checked against its hash, and one that is gone or damaged is passed over."""

    def read(sha256: str) -> bytes | None:
        try:
            return source.get(sha256)
        except DocumentError:
            return None

    target.prepare()
    copied = 0
    with ThreadPoolExecutor(_READERS) as pool:
        for batch in _batches(connection):
            files = {
                name: BytesIO(data) for name, data in zip(batch, pool.map(read, batch), strict=True) if data is not None
            }
            target.put_all(files)
            copied += len(files)
    return copied


def _batches(connection: sa.Connection) -> Iterator[Sequence[str]]:
    if not sa.inspect(connection).has_table(documents.name):
        return
    total = connection.scalar(sa.select(sa.func.count()).select_from(documents))
    rows = connection.execute(sa.select(documents.c.sha256, documents.c.size).execution_options(yield_per=10_000))
    batch: list[str] = []
    held = 0
    for sha256, size in tqdm(rows, "Originals", total, unit=" files", disable=None, leave=False, delay=1):
        batch.append(sha256)
        held += size
        if held >= _BATCH_BYTES or len(batch) == _BATCH_FILES:
            yield batch
            batch, held = [], 0
    yield batch


def _sync(*paths: Path) -> None:
    for path in paths:
        with opened(path) as descriptor:
            os.fsync(descriptor)
