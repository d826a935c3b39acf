"""Checking Tika's lines against PDFium's, which goes by where the letters are on the page.

Tika gives a line's words in the order they were drawn, and with some fonts runs lines together. Both glue names to
their neighbours. Only order and gaps are taken from PDFium: every character is still Tika's.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

import pypdfium2 as pdfium

_MIN_REORDERED = 12
_FULL_LINE = 20
_CONTEXT = 12


def proofread(data: bytes, pages: list[str | None]) -> list[str | None]:
    """Runs in the helper process."""
    with pdfium.PdfDocument(data) as document:
        return [page and _proofread(page, _lines(document[index])) for index, page in enumerate(pages)]


def _lines(page: pdfium.PdfPage) -> list[str]:
    lines = [line.strip() for line in page.get_textpage().get_text_range().splitlines()]
    page.close()
    return lines


def _proofread(page: str, printed: list[str]) -> str:
    return _reorder(_break_lines(page, printed), printed)


def _reorder(page: str, printed: list[str]) -> str:
    """PJe draws the bold words of a line after the others."""
    in_order = {_squeeze(line): line for line in printed}
    shuffled = {"".join(sorted(letters)): line for letters, line in in_order.items() if len(letters) >= _MIN_REORDERED}

    def corrected(line: str) -> str:
        letters = _squeeze(line)
        return line if letters in in_order else shuffled.get("".join(sorted(letters)), line)

    return "\n".join(map(corrected, page.split("\n")))


def _break_lines(page: str, printed: list[str]) -> str:
    """PDFium also breaks at a change of font size, so it is believed only once a full line has run into the next."""
    if not any(_has_run_on(above, below, page) for above, below in pairwise(printed)):
        return page
    letters, gaps = _squeeze(page), dict(_gaps(printed))
    mended: list[str] = []
    seen = 0
    for character in page:
        if not character.isspace():
            mended.append("" if not mended or mended[-1].isspace() else gaps.get(_around(letters, seen), ""))
            seen += 1
        mended.append(character)
    return "".join(mended)


def _has_run_on(above: str, below: str, page: str) -> bool:
    both_words = len(above) > _FULL_LINE and len(below) > 3 and below[0].isalpha()
    return both_words and above[-_CONTEXT:] + below[:_CONTEXT] in page


def _gaps(printed: list[str]) -> Iterator[tuple[str, str]]:
    """Each space or line break, with the letters around it. The initial of a word in small capitals isn't a word."""
    pieces = re.findall(r"(\S+)(\s*)", "\n".join(printed))
    letters, seen = "".join(word for word, _ in pieces), 0
    for (word, gap), (following, _) in pairwise(pieces):
        seen += len(word)
        if not any(len(each) == 1 and not each.islower() for each in (word, following)) and following[0] not in "-/":
            yield _around(letters, seen), "\n" if "\n" in gap else " "


def _around(letters: str, place: int) -> str:
    return letters[max(place - _CONTEXT, 0) : place + _CONTEXT]


def _squeeze(text: str) -> str:
    return "".join(text.split())
