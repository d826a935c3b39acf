"""Lists the files under a folder or an fsspec URL, one at a time."""

import io
import os
import stat
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO, Any

from pauta.errors import InputError
from pauta.files.remote import filesystem, is_url, public_url, reaching
from pauta.intake.found import SetAside
from pauta.intake.names import base_name

UNREADABLE_FOLDER = "unreadable_folder"
_READERS = 16
_SMALL = 2 << 20
_VERSION_KEYS = ("ETag", "etag", "md5Hash", "mtime", "LastModified", "last_modified", "modify", "created")


@dataclass(frozen=True, slots=True)
class Entry:
    """A file, not yet opened. `path` is its place under the root, and `stamp` changes whenever it does."""

    location: str
    path: str
    size: int | None
    stamp: str | None
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    remote: bool = False


@dataclass(frozen=True, slots=True)
class Root:
    """A file, folder or URL that the user named. `location` carries no password."""

    location: str
    walk: Callable[[], Iterator[Entry | SetAside]]


def location_of(given: str | os.PathLike[str]) -> str:
    """How a path or URL is written in the ledger."""
    written = os.fspath(given).removeprefix("file://")
    if is_url(written):
        return public_url(written).rstrip("/")
    return os.path.abspath(os.path.expanduser(written))  # noqa: PTH100, PTH111 - resolving a link would rename it.


def open_root(given: str | os.PathLike[str], own_folders: Iterable[Path]) -> Root:
    """Checks that the path exists. The walk keeps out of Pauta's own folders, or it would meet its own copies."""
    location = location_of(given)
    if is_url(location):
        return _remote_root(os.fspath(given), location)
    if not os.fspath(given) or not Path(location).exists():
        raise InputError(f"There is no file or folder '{given}'.")
    avoid = frozenset(map(os.path.realpath, own_folders)) - {os.path.realpath(location)}
    return Root(location, lambda: _local(location, "", avoid))


def read_ahead(entries: list[Entry]) -> Iterator[Entry]:
    """The same entries. Small remote files are fetched several at a time, as each request mostly waits."""
    for start in range(0, len(entries), _READERS):
        group = entries[start : start + _READERS]
        if any(entry.remote for entry in group):
            with ThreadPoolExecutor(_READERS) as pool:
                group = list(pool.map(_fetched, group))
        yield from group


def _fetched(entry: Entry) -> Entry:
    if not entry.remote or entry.size is None or entry.size > _SMALL:
        return entry
    try:
        with entry.open() as file:
            data = file.read()
    except OSError:
        return entry  # Opening it in its turn records the reason.
    return replace(entry, open=lambda: io.BufferedReader(io.BytesIO(data)))


def _local(location: str, path: str, avoid: frozenset[str]) -> Iterator[Entry | SetAside]:
    try:
        status = os.stat(location)  # noqa: PTH116 - pathlib would double the cost of a second scan.
    except OSError as error:
        vanished = isinstance(error, FileNotFoundError) and not Path(location).is_symlink()
        if not vanished:
            yield SetAside(location, "refused", "unreadable", f"{error.strerror}.")
        return
    if stat.S_ISDIR(status.st_mode):
        yield from _folder(location, path, avoid)
    elif stat.S_ISREG(status.st_mode):
        # The change time catches a file that was replaced by a tool that keeps dates.
        stamp = f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
        yield Entry(location, path or base_name(location), status.st_size, stamp, partial(_open_local, location))
    else:
        yield SetAside(location, "skipped", "not_a_file")


def _open_local(location: str) -> IO[bytes]:
    return open(location, "rb")  # noqa: PTH123


def _folder(location: str, path: str, avoid: frozenset[str]) -> Iterator[Entry | SetAside]:
    if (real := os.path.realpath(location)) in avoid:
        return
    avoid |= {real}  # A link may lead back to a folder above it.
    try:
        with os.scandir(location) as children:
            for child in children:
                yield from _local(child.path, f"{path}/{child.name}", avoid)
    except OSError as error:
        yield SetAside(location, "refused", UNREADABLE_FOLDER, f"{error.strerror}.")


def _remote_root(url: str, location: str) -> Root:
    files, top = filesystem(url)
    with reaching(location, OSError):
        try:
            details = files.info(top)
        except FileNotFoundError:
            raise InputError(f"There is no file or folder '{location}'.") from None
    if details["type"] == "directory":
        return Root(location, lambda: _remote_folder(files, top, location, ""))
    return Root(location, lambda: iter([_remote_entry(files, files.info(top), location, base_name(location))]))


def _remote_folder(files: Any, folder: str, location: str, path: str) -> Iterator[Entry]:
    with reaching(location.removesuffix(path), OSError):
        children = files.ls(folder, detail=True)
    for child in children:
        if (inner := child["name"].rstrip("/")) != folder.rstrip("/"):  # Object stores list a folder's own marker.
            step = f"/{base_name(inner)}"
            if child["type"] == "directory":
                yield from _remote_folder(files, inner, location + step, path + step)
            else:
                yield _remote_entry(files, child, location + step, path + step)


def _remote_entry(files: Any, details: dict[str, Any], location: str, path: str) -> Entry:
    @contextmanager
    def open_file() -> Iterator[IO[bytes]]:
        with reaching(location.removesuffix(path)), files.open(details["name"], "rb") as file:
            yield io.BufferedReader(file)

    version = next((details[key] for key in _VERSION_KEYS if details.get(key)), None)
    stamp = None if version is None else f"{details.get('size')}:{version}"
    return Entry(location, path, details.get("size"), stamp, open_file, remote=True)
