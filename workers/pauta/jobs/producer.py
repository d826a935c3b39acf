"""Ingest: originals go to the store, then their rows to the ledger, and only then their ids to the queue."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from itertools import batched
from typing import Any

from tqdm import tqdm

from pauta.intake import names
from pauta.intake.found import Found, SetAside
from pauta.intake.metadata import Metadata, read_metadata
from pauta.intake.ready_text import text_document
from pauta.intake.unpack import stamps_if_unchanged, unpack
from pauta.intake.walk import Entry, location_of, open_root, read_ahead
from pauta.jobs.dispatch import Dispatcher
from pauta.jobs.recorder import Recorder
from pauta.settings import Settings
from pauta.store import sources
from pauta.store.descriptions import Import
from pauta.store.originals import Originals

StrPath = str | os.PathLike[str]

_FILES_PER_LOOKUP = 1000


@dataclass(slots=True)
class IngestReport:
    """What one ingest met. `skipped` and `refused` count files by reason; `unchanged` files were already known."""

    batch_id: int
    locations: list[str]
    new: int = 0
    duplicate: int = 0
    unchanged: int = 0
    skipped: dict[str, int] = field(default_factory=dict)
    refused: dict[str, int] = field(default_factory=dict)
    metadata_rows: int = 0
    rows_without_file_name: int = 0
    imported_at: datetime | None = None
    notes: list[str] = field(default_factory=list)


def ingest(
    paths: Sequence[StrPath],
    settings: Settings,
    metadata: Sequence[StrPath] = (),
    *,
    texts: Iterable[Mapping[str, Any]] = (),
    urgent: bool = False,
    lift_secrecy: bool = False,
    progress: bool = True,
) -> IngestReport:
    """Take in files, folders, archives, URLs and ready texts, with the metadata files that describe them.

    A missing path or a fault in the metadata raises InputError before anything is stored. It is safe to run again.
    """
    sheets = read_metadata(metadata)
    with (
        producing(paths, settings, urgent) as producer,
        tqdm(desc="Reading", unit=" files", disable=None if progress else True, leave=False) as bar,
        producer.describing(sheets, metadata, lift_secrecy),
    ):
        producer.take(producer.walk(), bar)
        producer.take_texts(texts)
    return producer.report()


@contextmanager
def producing(paths: Sequence[StrPath], settings: Settings, urgent: bool) -> Iterator[Producer]:
    with Dispatcher(settings) as dispatcher:
        yield Producer(paths, settings, urgent, dispatcher)


class Producer:
    """One batch's way from its paths to the ledger."""

    def __init__(self, paths: Sequence[StrPath], settings: Settings, urgent: bool, dispatcher: Dispatcher) -> None:
        originals = Originals(settings)
        self._settings = settings
        self._scratch = originals.folder or settings.home
        self._roots = [open_root(path, [settings.home, self._scratch]) for path in paths]
        self._locations = [root.location for root in self._roots]
        self._recorder = Recorder(settings, originals, dispatcher, urgent, sources.under(self._locations))
        self._scratch.mkdir(0o700, parents=True, exist_ok=True)
        self._described: tuple[Metadata, Import] | None = None

    def walk(self) -> Iterator[Entry | SetAside]:
        return (entry for root in self._roots for entry in root.walk())

    def take(self, entries: Iterable[Entry | SetAside], bar: tqdm[Any] | None = None) -> None:
        self._recorder.add_all(self._found(entries, bar), bar)

    def take_texts(self, texts: Iterable[Mapping[str, Any]]) -> None:
        self._recorder.add_all(map(text_document, texts), None)

    @contextmanager
    def describing(self, sheets: Metadata, files: Sequence[StrPath], lift_secrecy: bool) -> Iterator[None]:
        """Import metadata ahead of the files taken within, so that none is ever masked without it."""
        if not files:
            yield
            return
        scope = names.common_folder(self._locations or [location_of(file).rpartition("/")[0] for file in files])
        started = self._recorder.describe(sheets.descriptions, names.readable(scope), lift_secrecy)
        self._described = sheets, started
        yield
        self._recorder.finish(started)

    def report(self) -> IngestReport:
        """What has happened since the last report."""
        tally, self._recorder.tally = self._recorder.tally, sources.Tally()
        new, duplicate, unchanged = (tally[status, None] for status in ("stored", "duplicate", "unchanged"))
        report = IngestReport(self._recorder.batch_id, self._locations, new, duplicate, unchanged)
        for status, by_reason in (("skipped", report.skipped), ("refused", report.refused)):
            by_reason.update({str(reason): count for (of, reason), count in tally.most_common() if of == status})
        if self._described:
            (sheets, imported), self._described = self._described, None
            report.metadata_rows, report.notes, report.imported_at = len(sheets.descriptions), sheets.notes, imported.at
            report.rows_without_file_name = sum(not row.file for row in sheets.descriptions)
        return report

    def _found(self, entries: Iterable[Entry | SetAside], bar: tqdm[Any] | None) -> Iterator[Found]:
        for chunk in batched(entries, _FILES_PER_LOOKUP, strict=False):
            yield from (entry for entry in chunk if isinstance(entry, SetAside))
            files = [entry for entry in chunk if isinstance(entry, Entry)]
            changed = self._changed(files)
            self._recorder.tally["unchanged", None] += len(files) - len(changed)
            if bar is not None:
                bar.update(len(files) - len(changed))
            for entry in read_ahead(changed):
                yield from unpack(entry, self._settings, self._scratch)

    def _changed(self, files: list[Entry]) -> list[Entry]:
        known = self._recorder.transact(lambda connection: sources.stamps_at(connection, (f.location for f in files)))
        return [
            file
            for file in files
            if not any((file.location, stamp) in known for stamp in stamps_if_unchanged(file, self._settings))
        ]
