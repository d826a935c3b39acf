"""Telling a finished file in a drop folder from one that is still being written."""

import fcntl
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import IO, NamedTuple

from pauta.intake.archives import is_zip
from pauta.intake.found import SetAside
from pauta.intake.names import is_unfinished
from pauta.intake.walk import Entry

QUIET_SECONDS = 3.0
# After this long, a file that still lacks its ending is taken as it is, so that it is accounted for.
PATIENCE_SECONDS = 600.0

_TAIL = 1 << 16
_Entries = Iterable[Entry | SetAside]


class _Sighting(NamedTuple):
    version: object
    since: float
    taken: bool


class Settling:
    """Remembers the files of the last round, and gives out each version of a file once."""

    def __init__(self) -> None:
        self._seen: dict[str, _Sighting] = {}

    @contextmanager
    def round(self) -> Iterator[Callable[[_Entries], _Entries]]:
        """Yields a filter for one whole listing. If the round fails, its files are given out again."""
        seen: dict[str, _Sighting] = {}
        yield lambda entries: (entry for entry in entries if self._is_ready(entry, seen))
        self._seen = seen

    def _is_ready(self, entry: Entry | SetAside, seen: dict[str, _Sighting]) -> bool:
        if isinstance(entry, Entry) and is_unfinished(entry.path):
            return False
        now, version = time.monotonic(), (entry.stamp, entry.size) if isinstance(entry, Entry) else entry.reason
        last = self._seen.get(entry.location)
        if last is None or last.version != version:
            last = _Sighting(version, now, taken=False)
        quiet = now - last.since
        ready = not last.taken and quiet >= QUIET_SECONDS and (isinstance(entry, SetAside) or _is_whole(entry, quiet))
        seen[entry.location] = last._replace(taken=True) if ready else last
        return ready


def _is_whole(entry: Entry, quiet: float) -> bool:
    if entry.remote:  # An object store shows an upload only once it is complete.
        return True
    try:
        with entry.open() as file:
            return not _has_writer(file) and (quiet >= PATIENCE_SECONDS or _has_ending(file, entry.size or 0))
    except OSError:
        return True  # Reading it will record why it can't be read.


def _has_writer(file: IO[bytes]) -> bool:
    """Linux grants no read lease on a file that is open for writing. It answers only root and the file's owner."""
    if sys.platform != "linux":
        return False
    try:
        fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)  # The usual signal for a broken lease would kill us.
        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_UNLCK)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def _has_ending(file: IO[bytes], size: int) -> bool:
    """For a copy that has stalled on another machine: a PDF and a ZIP file say where they end."""
    start = file.read(8)
    file.seek(max(size - _TAIL, 0))
    tail = file.read(_TAIL)
    if start.startswith(b"%PDF"):
        return b"%%EOF" in tail[-1024:]
    return b"PK\x05\x06" in tail if is_zip(start) else bool(start.strip(b"\0"))
