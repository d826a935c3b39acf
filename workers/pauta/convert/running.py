"""Removing running headers, footers and page numbers: lines at a page's edge that nearby pages have there too."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from pauta.convert.patterns import any_of

_DEPTH = 12
_DRIFT = 3
_NEARBY = (1, -1, 2, -2, 3, -3, 4, -4)
_MAX_LENGTH = 250
_MAX_PROSE_LINES = 2
_OCR_LIKENESS = 0.85
_SCRAP = 8
_NUMBER = re.compile(r"\d{1,9}")
_PUNCTUATION = re.compile(r"[\W_]+")
_SMALL_WORD = re.compile(r"(?<![\w./@-])[a-zß-ÿ]{3,}\b(?![./@]\w)")


@dataclass(frozen=True, slots=True)
class _Line:
    """`shape` is the line's letters, with 0 for each number."""

    index: int
    text: str
    shape: str
    numbers: tuple[int, ...]

    @property
    def is_page_label(self) -> bool:
        return bool(self.numbers and any_of("page_numbers", r"[-–—\[( ]*{}[-–—\]) ]*$").match(self.text))

    @property
    def ends_in_page_label(self) -> bool:
        label = any_of("page_numbers", r"\b{}$").search(self.text)
        return label is not None and not label[0].isdigit()

    @property
    def is_prose(self) -> bool:
        telling = 1 if self.text[0].islower() else 2 if self.text.endswith(".") else 4
        return len(_SMALL_WORD.findall(self.text)) >= telling


@dataclass(frozen=True, slots=True)
class _Edge:
    """The top or the bottom of a page, outermost line first."""

    page: int
    lines: list[_Line]
    scanned: bool


def split_running(pages: Sequence[str], scanned: Collection[int] = ()) -> list[tuple[str, str]]:
    """Each page without its running lines, and those lines. The first page keeps its header: the case heading."""
    lines = [page.split("\n") for page in pages]
    tops, bottoms = ([_edge(n, page, way, n in scanned) for n, page in enumerate(lines, 1)] for way in (1, -1))
    split = []
    for page, top, bottom in zip(lines, tops, bottoms, strict=True):
        header = _peel(top, _nearby(top, tops), needed=1)
        # Two opinions in a row may well end in the same signature, so a footer takes more evidence.
        footer = _peel(bottom, _nearby(bottom, bottoms), needed=1 if len(pages) == 2 else 2)
        heading = {line for line in header if top.page == 1 and not line.is_page_label}
        split.append(_without(page, {line.index for line in {*header, *footer} - heading}))
    return split


def _edge(number: int, lines: list[str], direction: int, scanned: bool) -> _Edge:
    outermost = [index for index, line in enumerate(lines) if line][::direction][:_DEPTH]
    return _Edge(number, [_line(index, lines[index][: _MAX_LENGTH + 1]) for index in outermost], scanned)


def _line(index: int, text: str) -> _Line:
    shape = _PUNCTUATION.sub("", _NUMBER.sub("0", text.lower())) or text[0]
    return _Line(index, text, shape, tuple(map(int, _NUMBER.findall(text))))


def _nearby(edge: _Edge, edges: list[_Edge]) -> list[_Edge]:
    return [edges[edge.page - 1 + step] for step in _NEARBY if 0 < edge.page + step <= len(edges)]


def _without(lines: list[str], running: set[int]) -> tuple[str, str]:
    kept = "\n".join(line for index, line in enumerate(lines) if index not in running)
    return kept.strip(), "\n".join(lines[index] for index in sorted(running))


def _peel(edge: _Edge, nearby: list[_Edge], needed: int) -> list[_Line]:
    """Running lines from the edge inwards, up to the body."""
    peeled: list[_Line] = []
    for depth, line in enumerate(edge.lines):
        if _is_running(edge, depth, nearby, needed if len(peeled) == depth else max(needed, 2)):
            peeled.append(line)
        elif not _may_be_passed(line, edge, passed=depth - len(peeled)):
            break
    else:
        # Repeated all the way in: a form, or a copy of its neighbour, and no telling where its header ends.
        if len(edge.lines) == _DEPTH or peeled == edge.lines:
            return _page_labels(peeled)
    return peeled if sum(line.is_prose for line in peeled) <= _MAX_PROSE_LINES else _page_labels(peeled)


def _page_labels(lines: list[_Line]) -> list[_Line]:
    return [line for line in lines if line.is_page_label]


def _may_be_passed(line: _Line, edge: _Edge, passed: int) -> bool:
    """A header may go on after a section's title, or after the scraps that OCR makes of a crest."""
    if edge.scanned and len(line.shape) < _SCRAP:
        return passed < _DRIFT
    return passed == 0 and not line.is_prose


def _is_running(edge: _Edge, depth: int, nearby: list[_Edge], needed: int) -> bool:
    line = edge.lines[depth]
    if len(line.text) > _MAX_LENGTH:
        return False
    if line.is_page_label:
        alone = not nearby and any(map(str.isalpha, line.text))
        return alone or line.numbers[0] == edge.page or any(_counts_on(edge, depth, other) for other in nearby)
    counts_pages = line.ends_in_page_label or not line.is_prose
    repeats = [
        other for other in nearby if _repeats(edge, depth, other) or (counts_pages and _counts_on(edge, depth, other))
    ]
    if line.is_prose:  # Judges quote the same passage twice, and it can fall at the same place on the page.
        return len(repeats) >= needed and 2 * len(repeats) >= len(nearby)
    if len(repeats) == needed == 1:  # On so little evidence, only a second copy goes.
        return repeats[0].page == edge.page - 1 or (edge.page, repeats[0].page) == (1, 2)
    return len(repeats) >= 2


def _counterparts(other: _Edge, depth: int) -> list[_Line]:
    return other.lines[max(depth - _DRIFT, 0) : depth + _DRIFT + 1]


def _repeats(edge: _Edge, depth: int, other: _Edge) -> bool:
    line = edge.lines[depth]
    misread = (edge.scanned or other.scanned) and not line.is_prose
    return any(
        line.numbers == theirs.numbers if line.shape == theirs.shape else misread and _reads_alike(line, theirs)
        for theirs in _counterparts(other, depth)
    )


def _counts_on(edge: _Edge, depth: int, other: _Edge) -> bool:
    """Whether the other page has this line but for numbers that advance with the page."""
    line = edge.lines[depth]
    return any(
        {after - before for before, after in zip(line.numbers, theirs.numbers, strict=True)} - {0}
        == {other.page - edge.page}
        for theirs in _counterparts(other, depth)
        if theirs.shape == line.shape
    )


def _reads_alike(line: _Line, other: _Line) -> bool:
    matcher = SequenceMatcher(None, line.shape, other.shape, autojunk=False)
    ratios = (matcher.real_quick_ratio, matcher.quick_ratio, matcher.ratio)
    return len(line.shape) > 2 * _SCRAP and all(ratio() >= _OCR_LIKENESS for ratio in ratios)
