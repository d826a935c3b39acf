"""Plain text and HTML as courts' systems save them."""

import re

from pauta.convert.characters import words
from pauta.convert.faults import fault
from pauta.convert.patterns import any_of
from pauta.errors import InputError

_TAG = re.compile(
    r"<(?:!doctype\s+html|html|head|body|p|div|span|br|table|h[1-6]|font|b|strong)(?=[\s/>])[^<>]*>", re.IGNORECASE
)
# Tika drops these tags and leaves no space, which would glue a name to the word before it.
_DROPPED_BLOCK = re.compile(
    r"(?=</?(?:div|center|section|article|header|footer|main|aside|nav|figure|figcaption|caption|hr|form|label)\b)",
    re.IGNORECASE,
)
_ERROR_PAGE_WORDS = 400
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f]")
_MAX_CONTROL_SHARE = 0.05


def decode(data: bytes) -> str:
    """Tika takes accented Windows-1252 for binary data, and misreads UTF-8 whose first accent comes late."""
    from pauta.files import text

    try:
        decoded = text.decode(data, "The file")
    except InputError:
        raise fault("unsupported_format") from None
    opening = decoded[:4096].rstrip("\0")
    if len(_CONTROL.findall(opening)) > _MAX_CONTROL_SHARE * len(opening) + 2:
        raise fault("unsupported_format")
    return decoded


def is_html(text: str) -> bool:
    """A fragment counts too: PJe keeps decisions without their `<html>`."""
    opening = text[:4096].lstrip()
    return len(_TAG.findall(opening)) >= (1 if opening.startswith("<") else 5) or opening.startswith("<!--")


def for_tika(html: str) -> bytes:
    """The byte order mark outranks whatever encoding the page declares."""
    return ("<!DOCTYPE html><html>" + _DROPPED_BLOCK.sub("\n", html)).encode("utf-8-sig", errors="replace")


def is_error_page(text: str) -> bool:
    """What a portal sends in place of a document: short, about an error or a login, and deciding nothing."""
    if len(text) > 20 * _ERROR_PAGE_WORDS or len(words(text)) > _ERROR_PAGE_WORDS:
        return False
    return bool(any_of("error_page_cues").search(text)) and not any_of("decision_cues").search(text)
