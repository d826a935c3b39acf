"""Removing running headers, footers and page numbers: lines at a page's edge that nearby pages repeat."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from pauta.convert.patterns import any_of

_DEPTH = 12
_REACH = (1, -1, 2, -2, 3, -3, 4, -4)
_MAX_LENGTH = 250
_OCR_LIKENESS = 0.85
_NUMBER = re.compile(r"\d{1,9}")
_SPACING = re.compile(r"[\W_]+")


@dataclass(frozen=True, slots=True)
class _Line:
    index: int
    text: str
    shape: str
    numbers: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class _Page:
    number: int
    lines: list[str]
    top: list[_Line]
    bottom: list[_Line]
    scanned: bool


def split_running(pages: Sequence[str], scanned: Collection[int] = ()) -> list[tuple[str, str]]:
    """Each page without its running lines, and those lines. The first page keeps its header: the case heading."""
    parsed = [_page(number, text, number in scanned) for number, text in enumerate(pages, 1)]
    return [_split(page, set(_running(page, parsed))) for page in parsed]


def _page(number: int, text: str, scanned: bool) -> _Page:
    lines = text.split("\n")
    filled = [index for index, line in enumerate(lines) if line]
    top, bottom = ([_line(index, lines[index]) for index in edge[:_DEPTH]] for edge in (filled, filled[::-1]))
    return _Page(number, lines, top, bottom, scanned)


def _line(index: int, text: str) -> _Line:
    shape = _NUMBER.sub("0", _SPACING.sub("", text.lower()) or text[0])
    return _Line(index, text, _SPACING.sub("", _NUMBER.sub("0", text.lower())) or shape, _numbers(text))


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, _NUMBER.findall(text)))


def _split(page: _Page, running: set[int]) -> tuple[str, str]:
    kept = "\n".join(line for index, line in enumerate(page.lines) if index not in running)
    return kept.strip(), "\n".join(page.lines[index] for index in sorted(running))


def _running(page: _Page, pages: list[_Page]) -> Iterator[int]:
    nearby = [pages[page.number - 1 + step] for step in _REACH if 0 < page.number + step <= len(pages)]
    header = _peel(page, page.top, nearby, needed=1)
    # Two rulings in a row may well end in the same signature, so a footer takes more evidence.
    footer = _peel(page, page.bottom, nearby, needed=min(2, max(len(nearby), 1)))
    for line in header:
        if page.number > 1 or _is_page_label(line):
            yield line.index
    yield from (line.index for line in footer if line not in header)


def _peel(page: _Page, edge: list[_Line], nearby: list[_Page], needed: int) -> list[_Line]:
    """Lines from the edge inwards, up to the first of the body."""
    peeled = []
    for depth, line in enumerate(edge):
        if _is_page_number(line, page, nearby) or _recurs(line, page, nearby, needed):
            peeled.append(line)
        elif not (_may_hide_furniture(line, page) and depth < _DEPTH // 2):
            return peeled
    # Nothing but repeated lines: a form or a copy of its neighbour, not a header.
    return [line for line in peeled if _is_page_label(line)]


def _may_hide_furniture(line: _Line, page: _Page) -> bool:
    """OCR makes scraps of crests, rubber stamps and initials."""
    return page.scanned and len(line.shape) < 8


def _is_page_label(line: _Line) -> bool:
    return bool(any_of("page_numbers", r"^[-–—\[( ]*{}[-–—\]) ]*$").match(line.text))


def _is_page_number(line: _Line, page: _Page, nearby: list[_Page]) -> bool:
    if not (line.numbers and _is_page_label(line)):
        return False
    if line.numbers[0] == page.number or (not nearby and line.shape != "0"):
        return True
    return any(_matches(line, page, other, counting=True) for other in nearby)


def _recurs(line: _Line, page: _Page, nearby: list[_Page], needed: int) -> bool:
    if len(line.text) > _MAX_LENGTH:
        return False
    if any(abs(other.number - page.number) == 1 and _matches(line, page, other) for other in nearby) and needed == 1:
        return True
    counting = bool(line.numbers) and bool(
        any_of("page_numbers", r"(?<![\w/])(?!\d+\b(?! (?:of|de|di)\b)){}").search(line.text)
    )
    repeats = sum(_matches(line, page, other) or _matches(line, page, other, counting=True) for other in nearby)
    return repeats >= (1 if counting else 2)


def _matches(line: _Line, page: _Page, other: _Page, counting: bool = False) -> bool:
    """Whether `other` has this line at an edge. When `counting`, some of its numbers must advance with the page."""
    step = other.number - page.number
    for candidate in other.top + other.bottom:
        if candidate.shape == line.shape and len(candidate.numbers) == len(line.numbers):
            changes = {theirs - ours for ours, theirs in zip(line.numbers, candidate.numbers, strict=True)} - {0}
            if changes == ({step} if counting else set()):
                return True
        elif not counting and (page.scanned or other.scanned) and _reads_alike(line.shape, candidate.shape):
            return True
    return False


def _reads_alike(one: str, other: str) -> bool:
    matcher = SequenceMatcher(None, one, other, autojunk=False)
    return all(ratio() >= _OCR_LIKENESS for ratio in (matcher.real_quick_ratio, matcher.quick_ratio, matcher.ratio))
