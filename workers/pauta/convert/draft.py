"""A document part-way through conversion, in a form that can wait in the ledger."""

import json
import zlib
from dataclasses import dataclass
from typing import Self

_FORMAT = 1


@dataclass(frozen=True, slots=True)
class Draft:
    """Pages as extracted, stamps and all. Page numbers start at 1.

    `pending` pages await OCR, `recognized` pairs each page that OCR has read with its confidence out of 100, and
    `unread` pages are scans that won't be read because OCR is off.
    """

    pages: tuple[str, ...]
    media_type: str
    pending: tuple[int, ...] = ()
    recognized: tuple[tuple[int, float], ...] = ()
    unread: tuple[int, ...] = ()

    def to_bytes(self) -> bytes:
        fields = {name: getattr(self, name) for name in self.__slots__}
        return zlib.compress(json.dumps({"format": _FORMAT} | fields).encode(), level=1)

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        fields = json.loads(zlib.decompress(stored))
        return cls(
            pages=tuple(fields["pages"]),
            media_type=fields["media_type"],
            pending=tuple(fields["pending"]),
            recognized=tuple(map(tuple, fields["recognized"])),
            unread=tuple(fields["unread"]),
        )
