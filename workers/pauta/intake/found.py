"""What a scan finds: a document, or a file set aside with its reason."""

import hashlib
import io
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal

from pauta.errors import OutageError
from pauta.intake.facts import Description

_CHUNK = 1 << 20


class Refusal(Exception):
    """A file that may hold documents but can't be taken in. `reason` is a stable code."""

    def __init__(self, reason: str, advice: str) -> None:
        super().__init__(reason, advice)
        self.reason = reason
        self.advice = advice


@dataclass(frozen=True, slots=True)
class Content:
    """A document's bytes: in memory if they are few, or else in a file with no name."""

    sha256: str
    size: int
    file: IO[bytes]

    @classmethod
    def of(cls, data: bytes) -> Content:
        return cls(hashlib.sha256(data).hexdigest(), len(data), io.BytesIO(data))


@dataclass(frozen=True, slots=True)
class Document:
    location: str
    content: Content
    stamp: str | None = None
    ready_text: bool = False
    language: str | None = None
    description: Description | None = None


@dataclass(frozen=True, slots=True)
class SetAside:
    """A file that is no document. An archive is `opened` once all its members have been found."""

    location: str
    status: Literal["skipped", "refused", "opened"]
    reason: str | None = None
    advice: str | None = None
    stamp: str | None = None


Found = Document | SetAside


def too_large(limit: int) -> Refusal:
    return Refusal("too_large", f"The file is over {limit >> 20} MB. Split it, or raise PAUTA_MAX_FILE_MB.")


def read_content(stream: IO[bytes], limit: int | None, scratch: Path) -> Content:
    """All of a stream, with little of it in memory. Refuses more than `limit` bytes."""
    chunk = stream.read(_CHUNK)
    if len(chunk) < _CHUNK:
        return Content.of(chunk)
    file, digest = tempfile.TemporaryFile(dir=scratch), hashlib.sha256()  # noqa: SIM115
    try:
        while chunk:
            if limit is not None and file.tell() + len(chunk) > limit:
                raise too_large(limit)
            digest.update(chunk)
            _write(file, chunk, scratch)
            chunk = stream.read(_CHUNK)
    except BaseException:
        file.raw.close()
        raise
    size = file.tell()
    file.seek(0)
    return Content(digest.hexdigest(), size, file)


def _write(file: IO[bytes], chunk: bytes, folder: Path) -> None:
    try:
        file.write(chunk)
        file.flush()
    except OSError as error:  # Not the fault of the file being read.
        raise OutageError(f"Can't write in {folder}: {error.strerror}.") from None
