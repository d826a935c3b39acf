"""Cutting a text into screenfuls, and those into runs that are marked alike."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol

from pauta.export.paragraphs import reflow
from pauta.records import PAGE_BREAK

_PART_CHARACTERS = 40_000
_LINE_END = re.compile(f"(?<=[\n{PAGE_BREAK}])")


class Stretch(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


@dataclass(frozen=True, slots=True)
class Run[S: Stretch]:
    """`passage` is the index of the first passage that covers the run."""

    start: int
    text: str
    span: S | None
    passage: int | None


def parts(text: str) -> list[range]:
    """A very long text is shown a part at a time, cut where possible between pages, else lines, else words."""
    cuts = [0]
    while len(text) - cuts[-1] > _PART_CHARACTERS:
        limit = cuts[-1] + _PART_CHARACTERS
        breaks = (text.rfind(mark, limit - _PART_CHARACTERS // 2, limit) for mark in (PAGE_BREAK, "\n", " "))
        cuts.append(next((found + 1 for found in breaks if found >= 0), limit))
    return [range(*bounds) for bounds in pairwise([*cuts, len(text)])]


def paragraphs[S: Stretch](
    text: str, part: range, spans: Sequence[S], passages: Sequence[Stretch] = ()
) -> list[list[Run[S]]]:
    """The part's paragraphs, each with its line end. A span is never cut, so that its two sides can face each other."""
    found: list[list[Run[S]]] = [[]]
    for run in _runs(text, part, spans, passages):
        start = run.start
        for piece in [run.text] if run.span else filter(None, _LINE_END.split(run.text)):
            found[-1].append(Run(start, piece, run.span, run.passage))
            start += len(piece)
            if piece[-1] in ("\n", PAGE_BREAK):
                found.append([])
    return [paragraph for paragraph in found if paragraph]


def covering_most[S: Stretch](parts: Sequence[range], stretches: Sequence[S]) -> Iterator[S | None]:
    """For each part, the stretch that covers most of it. `stretches` are in order and don't overlap."""
    for part in parts:
        first = bisect_right(stretches, part.start, key=lambda each: each.end)
        last = bisect_left(stretches, part.stop, key=lambda each: each.start)
        shares = {min(each.end, part.stop) - max(each.start, part.start): each for each in stretches[first:last]}
        yield shares[max(shares)] if shares else None


def _runs[S: Stretch](text: str, part: range, spans: Sequence[S], passages: Sequence[Stretch]) -> Iterator[Run[S]]:
    """`spans` are in order and don't overlap. `passages` are few, and may."""
    inside = {max(span.start, part.start): span for span in spans if span.end > part.start and span.start < part.stop}
    edges = {edge for span in inside.values() for edge in (span.start, span.end)}
    edges |= {
        edge
        for passage in passages
        for edge in (passage.start, passage.end)
        if not any(span.start < edge < span.end for span in inside.values())
    }
    flowed = reflow(text[part.start : part.stop])
    for start, end in pairwise(sorted({part.start, part.stop, *(edge for edge in edges if edge in part)})):
        covering = (n for n, passage in enumerate(passages) if passage.start < end and start < passage.end)
        yield Run(start, flowed[start - part.start : end - part.start], inside.get(start), next(covering, None))
