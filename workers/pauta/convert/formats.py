"""Telling a file's format from its bytes, and whether it is all there. Tika reads half a file without complaint."""

import io
import re
import zipfile
from typing import Literal

from pauta.convert.faults import fault

Format = Literal["pdf", "image", "office", "text"]

_PDF = re.compile(rb"%PDF-\d\.\d")
_IMAGE = re.compile(rb"\x89PNG\r\n|\xff\xd8\xff|II\*\x00|MM\x00\*")
_RTF = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{\\rtf")
_ZIP = b"PK\x03\x04"
_OLE = b"\xd0\xcf\x11\xe0"
_WORDPERFECT = b"\xffWPC"
_WEB_ARCHIVE = b"MIME-Version:"
_PADDING = b"\x00\x1a \t\r\n"


def identify(data: bytes) -> Format:
    """`text` stands for whatever has no signature of its own."""
    if not data.strip(_PADDING):
        raise fault("empty")
    if _is_cut_short(data):
        raise fault("truncated")
    if data.startswith((_ZIP, _OLE, _WORDPERFECT, _WEB_ARCHIVE)) or is_rtf(data):
        return "office"
    if _is_pdf(data):
        return "pdf"
    return "image" if _IMAGE.match(data) else "text"


def is_rtf(data: bytes) -> bool:
    return bool(_RTF.match(data))


def is_odt(data: bytes) -> bool:
    return data.startswith(_ZIP) and b"opendocument.text" in data[:100]


def _is_pdf(data: bytes) -> bool:
    # Readers accept a kilobyte of anything before the header, and court portals make use of that.
    return data.startswith(b"%PDF") or (bool(_PDF.search(data, 0, 1024)) and b"endobj" in data)


def _is_cut_short(data: bytes) -> bool:
    if data.startswith(_ZIP):
        return not zipfile.is_zipfile(io.BytesIO(data))
    if is_rtf(data):
        return not data.rstrip(_PADDING).endswith(b"}")
    if _is_pdf(data):
        end = max(data.rfind(b"%%EOF"), data.rfind(b"startxref"))
        return end < 0 or data.find(b" obj", end) >= 0
    return False
