"""The members of ZIP, tar and compressed files, as streams. A member's name is only ever a label, never a path."""

import bz2
import errno
import gzip
import lzma
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import IO, Any, Self, cast

from pauta.intake.found import Refusal

DAMAGE = (zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, lzma.LZMAError, EOFError)

_COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b\x08": gzip.open,
    rb"BZh[1-9]1AY&SY": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
_UNSUPPORTED = (b"7z\xbc\xaf\x27\x1c", b"Rar!\x1a\x07", b"\x28\xb5\x2f\xfd")
_OFFICE_PARTS = {"[Content_Types].xml", "mimetype"}
_ZIP_ENCRYPTED, _ZIP_UTF8 = 0x1, 0x800
_LONGEST_TAR_HEADER = 1 << 20
_REPACK = "Unpack it, or pack it again as a plain ZIP or tar."


@dataclass(frozen=True, slots=True)
class Member:
    """`open` is None for a link or a device. It must be called, if at all, before the next member is taken."""

    name: str
    size: int
    open: Callable[[], IO[bytes]] | None


def damaged() -> Refusal:
    return Refusal("corrupt_archive", "The archive is damaged or cut short. Copy it again from its source.")


def is_damage(error: OSError) -> bool:
    """bzip2 reports damage as a bare OSError, and a damaged ZIP file can ask for a place before its start."""
    return isinstance(error, DAMAGE) or error.errno == errno.EINVAL or error.args == ("Invalid data stream",)


def is_zip(start: bytes) -> bool:
    return start.startswith((b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08"))


def is_tar(start: bytes) -> bool:
    return start[257:263] in (b"ustar\0", b"ustar ")


def decompressed(stream: IO[bytes], start: bytes) -> IO[bytes] | None:
    """What a gzip, bzip2 or xz file holds, or None for another file. Refuses 7z, RAR and Zstandard."""
    if start.startswith(_UNSUPPORTED):
        raise Refusal("unsupported_archive", f"Pauta doesn't read 7z, RAR or Zstandard. {_REPACK}")
    return next((opener(stream) for magic, opener in _COMPRESSIONS.items() if re.match(magic, start)), None)


def zip_members(file: IO[bytes]) -> Iterator[Member] | None:
    """The members, or None if this is an office document, which is also a ZIP file."""
    try:
        archive = zipfile.ZipFile(file)
    except ValueError, NotImplementedError:
        raise zipfile.BadZipFile from None
    if not _OFFICE_PARTS.isdisjoint(archive.NameToInfo):
        return None
    members = (_zip_member(archive, info) for info in archive.infolist())
    return (member for member in members if not member.name.endswith("/"))


def _zip_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Member:
    name = info.orig_filename
    if not info.flag_bits & _ZIP_UTF8:
        name = name.encode("cp437").decode(errors="surrogateescape")
    is_link = stat.S_ISLNK(info.external_attr >> 16)
    return Member(name.replace("\\", "/"), info.file_size, None if is_link else partial(_open_zipped, archive, info))


def _open_zipped(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & _ZIP_ENCRYPTED:
        raise Refusal("password_protected", "The archive has a password. Unpack it first.")
    # zipfile can't bound the memory that it takes for bzip2 and LZMA, and doesn't read Deflate64.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refusal("unsupported_archive", f"The member is not compressed with Deflate. {_REPACK}")
    try:
        return archive.open(info)
    except ValueError, NotImplementedError:
        raise zipfile.BadZipFile from None


def tar_members(stream: IO[bytes]) -> Iterator[Member]:
    with tarfile.open(fileobj=stream, mode="r|", tarinfo=_StrictHeader, encoding="utf-8") as archive:
        while (info := archive.next()) is not None:
            if not info.isdir():
                opener = cast(Callable[[], IO[bytes]], partial(archive.extractfile, info))
                yield Member(info.name, info.size, opener if info.isfile() else None)
            cast(Any, archive).members.clear()  # tarfile would keep every header.
    while stream.read(1 << 20):  # A compressed stream's checksum comes last.
        pass


class _StrictHeader(tarfile.TarInfo):
    """tarfile takes a damaged or missing header for the end of the archive, and reads a long one whole."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except (tarfile.HeaderError, ValueError, RecursionError) as error:
            if type(error).__name__ == "EOFHeaderError":
                raise
            raise tarfile.ReadError from None

    def _proc_member(self, archive: tarfile.TarFile) -> Any:
        if self.size < 0 or (not self.isfile() and self.size > _LONGEST_TAR_HEADER):
            raise tarfile.ReadError
        return cast(Any, super())._proc_member(archive)
