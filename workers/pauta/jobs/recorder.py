"""The producer's writes, in transactions short enough that workers and other producers never wait long."""

import time
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import batched, chain
from typing import Any

import sqlalchemy as sa
from tqdm import tqdm

from pauta.intake.facts import Description
from pauta.intake.found import Content, Document, Found
from pauta.jobs.dispatch import Dispatcher
from pauta.settings import Settings
from pauta.store import descriptions, ledger, sources
from pauta.store.cases import link_documents
from pauta.store.descriptions import Import
from pauta.store.engine import transact
from pauta.store.originals import Originals
from pauta.store.upgrade import checked_database

_ROWS_PER_COMMIT = 1000
_BYTES_PER_COMMIT = 32 << 20
_SECONDS_PER_COMMIT = 2


class Recorder:
    """Opens a batch for a scan of the sources that `scanned` covers."""

    def __init__(
        self,
        settings: Settings,
        originals: Originals,
        dispatcher: Dispatcher,
        urgent: bool,
        scanned: sa.ColumnElement[bool],
    ) -> None:
        self._engine = checked_database(settings)
        self._originals = originals
        self._dispatcher = dispatcher
        self.tally = sources.Tally()
        originals.prepare()
        self.batch_id = self.transact(lambda connection: ledger.open_batch(connection, urgent))
        self._write(lambda connection: sources.begin_scan(connection, self.batch_id, urgent, scanned))

    def transact[T](self, work: Callable[[sa.Connection], T]) -> T:
        return transact(self._engine, work)

    def add_all(self, found: Iterable[Found], bar: tqdm[Any] | None) -> None:
        with_texts = None  # The import of whatever metadata comes in rows of ready text.
        for chunk in _commits(found):
            self._store_originals([item.content for item in chunk if isinstance(item, Document)])
            with_texts = with_texts or Import(self.transact(descriptions.now))
            self.tally += self._write(partial(self._record, chunk, with_texts))
            if bar is not None:
                bar.update(len(chunk))
        if with_texts:
            self._write(partial(descriptions.drop_superseded, finished=with_texts))

    def describe(self, rows: Collection[Description], scope: str, lift_secrecy: bool) -> Import:
        started = Import(self.transact(descriptions.now), scope, lift_secrecy)
        affected: set[int] = set()
        for groups in batched(descriptions.groups(rows), _ROWS_PER_COMMIT, strict=False):
            affected |= self._write(partial(descriptions.record, descriptions=list(chain(*groups)), into=started))
        self._link(affected | self._write(partial(descriptions.named, recorded=started)))
        return started

    def finish(self, started: Import) -> None:
        self._link(self._write(partial(descriptions.widen, finished=started)))
        self._write(partial(descriptions.drop_superseded, finished=started))

    def _store_originals(self, contents: list[Content]) -> None:
        try:
            self._originals.put_all({content.sha256: content.file for content in contents})
        finally:
            for content in contents:
                content.file.close()

    def _record(self, found: list[Found], with_texts: Import, connection: sa.Connection) -> sources.Tally:
        tally, document_ids = sources.record(connection, self.batch_id, found)
        documents = (item for item in found if isinstance(item, Document))
        if own := [replace(item.description, file=item.content.sha256) for item in documents if item.description]:
            document_ids |= descriptions.record(connection, own, with_texts)
        link_documents(connection, dict.fromkeys(document_ids))
        return tally

    def _link(self, document_ids: set[int]) -> None:
        for chunk in batched(sorted(document_ids), _ROWS_PER_COMMIT, strict=False):
            self._write(partial(link_documents, numbers_read=dict.fromkeys(chunk)))

    def _write[T](self, work: Callable[[sa.Connection], T]) -> T:
        def in_turn(connection: sa.Connection) -> T:
            sources.take_turn(connection)
            return work(connection)

        result = self.transact(in_turn)
        self._dispatcher.dispatch()
        return result


def _commits(found: Iterable[Found]) -> Iterator[list[Found]]:
    """Groups that are bounded in number, in bytes, and in how long a slow source keeps workers from starting."""
    chunk: list[Found] = []
    size, started = 0, time.monotonic()
    for item in found:
        chunk.append(item)
        size += item.content.size if isinstance(item, Document) else 0
        if (
            len(chunk) == _ROWS_PER_COMMIT
            or size > _BYTES_PER_COMMIT
            or time.monotonic() - started > _SECONDS_PER_COMMIT
        ):
            yield chunk
            chunk, size, started = [], 0, time.monotonic()
    if chunk:
        yield chunk
