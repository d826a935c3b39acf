"""The original bytes of every document, kept under their SHA-256 in a folder or an object store."""

import ctypes
import hashlib
import os
import shutil
import sys
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path
from typing import IO

from pauta.errors import DocumentError, OutageError
from pauta.files.remote import filesystem, is_url, public_url
from pauta.settings import Settings

# Tells a store that lacks one file from a disk that isn't mounted, where every file would seem lost.
_MARKER = "pauta-originals"
_WRITERS = 16


class Originals:
    """A file's place is `<first two digits>/<SHA-256>`. `folder` is None when the store isn't on this machine."""

    def __init__(self, settings: Settings) -> None:
        url = (settings.store_url or str(settings.home / "originals")).removeprefix("file://")
        self._name = public_url(url)
        self._files = _Remote(url) if is_url(url) else _Folder(Path(url).expanduser())
        self.folder = self._files.root if isinstance(self._files, _Folder) else None

    def prepare(self) -> None:
        with self._reaching():
            if not self._files.exists(_MARKER):
                self._files.write_all({_MARKER: BytesIO(b"1\n")})

    def put(self, data: bytes) -> str:
        self.prepare()
        sha256 = hashlib.sha256(data).hexdigest()
        self.put_all({sha256: BytesIO(data)})
        return sha256

    def put_all(self, files: Mapping[str, IO[bytes]]) -> None:
        """Store files by their SHA-256 in a prepared store. They are safe from a power cut when this returns."""
        with self._reaching():
            self._files.write_all({_place(sha256): file for sha256, file in files.items()})

    def get(self, sha256: str) -> bytes:
        with self._reaching():
            try:
                data = self._files.read(_place(sha256))
            except FileNotFoundError:
                if not self._files.exists(_MARKER):
                    raise
                data = None
        if data is None or hashlib.sha256(data).hexdigest() != sha256:
            advice = "The stored copy is gone or damaged. Ingest the file again, then run `pauta retry`."
            raise DocumentError("original_missing", advice)
        return data

    def delete(self, sha256: str) -> None:
        with self._reaching(), suppress(FileNotFoundError):
            self._files.delete(_place(sha256))

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except MemoryError:
            raise
        except Exception as error:  # Each protocol's library has errors of its own.
            cause = getattr(error, "strerror", None) or type(error).__name__
            raise OutageError(f"Can't use the store at {self._name} ({cause}). Check PAUTA_STORE_URL.") from None


def _place(sha256: str) -> str:
    return f"{sha256[:2]}/{sha256}"


class _Folder:
    def __init__(self, root: Path) -> None:
        self.root = root

    def exists(self, place: str) -> bool:
        return (self.root / place).exists()

    def read(self, place: str) -> bytes:
        return (self.root / place).read_bytes()

    def delete(self, place: str) -> None:
        (self.root / place).unlink()

    def write_all(self, files: Mapping[str, IO[bytes]]) -> None:
        for folder in ("", *{place.rpartition("/")[0] for place in files}):
            (self.root / folder).mkdir(0o700, parents=True, exist_ok=True)
        for place, source in files.items():
            # In place and with no truncation first. Nobody reads a new file before its row is committed, a second
            # writer writes the same bytes, and a kill leaves no stray copy that `forget` would miss.
            with os.fdopen(os.open(f"{self.root}/{place}", os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
                shutil.copyfileobj(source, file)
                file.truncate()
        if files:
            _sync(self.root)


def _sync(folder: Path) -> None:
    """Flush the folder's whole file system once, where a flush for each file would take milliseconds each."""
    if sys.platform != "linux":
        os.sync()
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        if ctypes.CDLL(None, use_errno=True).syncfs(descriptor):
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    finally:
        os.close(descriptor)


class _Remote:
    def __init__(self, url: str) -> None:
        self._files, root = filesystem(url)
        self._root = root.rstrip("/")

    def exists(self, place: str) -> bool:
        return bool(self._files.exists(f"{self._root}/{place}"))

    def read(self, place: str) -> bytes:
        return bytes(self._files.cat_file(f"{self._root}/{place}"))

    def delete(self, place: str) -> None:
        self._files.rm_file(f"{self._root}/{place}")

    def write_all(self, files: Mapping[str, IO[bytes]]) -> None:
        if not self._files.async_impl:  # Object stores, which are all asynchronous, have no folders.
            for folder in {f"{self._root}/{place}".rpartition("/")[0] for place in files}:
                self._files.makedirs(folder, exist_ok=True)
        with ThreadPoolExecutor(_WRITERS if self._files.async_impl else 1) as pool:
            list(pool.map(self._write, files.keys(), files.values()))

    def _write(self, place: str, source: IO[bytes]) -> None:
        with self._files.open(f"{self._root}/{place}", "wb") as file:
            shutil.copyfileobj(source, file)
