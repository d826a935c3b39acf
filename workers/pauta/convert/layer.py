"""How far a PDF's text layer can be trusted, page by page."""

from pauta.convert.stamps import split_stamps
from pauta.convert.tika import Parsed

_MAX_UNMAPPED_SHARE = 0.3
_SPARSE = 1000
_BARE = 60
_MAX_STAMPS = 2000


def readable_pages(pages: list[str], parsed: Parsed) -> list[str | None]:
    """None for a page whose fonts don't say which letters they draw: its text is gibberish."""
    unmapped = dict(enumerate(map(int, parsed.values("pdf:unmappedUnicodeCharsPerPage"))))
    return [
        None if unmapped.get(index, 0) > _MAX_UNMAPPED_SHARE * max(len(page), _BARE) else page
        for index, page in enumerate(pages)
    ]


def sparse_pages(pages: list[str | None]) -> dict[int, bool]:
    """Pages with so little beside their stamps that they may be scans, and whether each has text to speak of."""
    lengths = {
        number: len(split_stamps(page)[0])
        for number, page in enumerate(pages, 1)
        if page is not None and len(page) < _SPARSE + _MAX_STAMPS
    }
    return {number: length > _BARE for number, length in lengths.items() if length < _SPARSE}
