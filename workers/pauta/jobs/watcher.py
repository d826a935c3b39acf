"""Following drop folders."""

import logging
import time
from collections.abc import Iterator, Sequence

from pauta.errors import InputError, OutageError
from pauta.intake.metadata import Metadata, RowError, read_metadata
from pauta.intake.settling import Settling
from pauta.intake.walk import Entry, open_root
from pauta.jobs.producer import IngestReport, Producer, StrPath, producing
from pauta.settings import Settings

logger = logging.getLogger(__name__)

POLL_SECONDS = 1.0


def watch(
    paths: Sequence[StrPath], settings: Settings, metadata: Sequence[StrPath] = (), *, urgent: bool = False
) -> Iterator[IngestReport]:
    """Ingest files as they are finished, and metadata as it changes, for ever. Yields a report for each round."""
    sheets = _Sheets(metadata)
    with producing(paths, settings, urgent) as producer:
        settling, trouble = Settling(), None
        while True:
            started = time.monotonic()
            try:
                _round(producer, sheets, settling)
                trouble = None
            except (InputError, OutageError) as error:
                if type(error) is not trouble:
                    logger.warning(
                        "%s Files wait meanwhile.", error.anonymous if isinstance(error, RowError) else error
                    )
                trouble = type(error)
            yield producer.report()
            # A very large folder is listed no more than half of the time.
            time.sleep(max(POLL_SECONDS, min(time.monotonic() - started, 30)))


def _round(producer: Producer, sheets: _Sheets, settling: Settling) -> None:
    changed = sheets.read_if_changed()
    with (
        settling.round() as finished,
        producer.describing(changed or Metadata(), sheets.files if changed else (), False),
    ):
        producer.take(finished(producer.walk()))
    sheets.mark_imported()


class _Sheets:
    """While a sheet can't be read no file is taken, since the sheet may say that its case is secret."""

    def __init__(self, files: Sequence[StrPath]) -> None:
        self.files = files
        self._imported: list[str | None] = []
        self._read = self._stamps()
        self._metadata = read_metadata(files)

    def read_if_changed(self) -> Metadata | None:
        stamps = self._stamps()
        if stamps != self._read:
            time.sleep(POLL_SECONDS)
            self._metadata = read_metadata(self.files)
            if self._stamps() != stamps:
                raise InputError("The metadata is still being written.")
            self._read = stamps
        return None if self._read == self._imported else self._metadata

    def mark_imported(self) -> None:
        self._imported = self._read

    def _stamps(self) -> list[str | None]:
        return [entry.stamp for file in self.files for entry in open_root(file, []).walk() if isinstance(entry, Entry)]
