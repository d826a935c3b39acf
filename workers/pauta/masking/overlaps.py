"""One owner for each character, when findings overlap."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pauta.masking.reading import Finding, Reading

_FREE = re.compile(b"\0+")
_CONTENT = re.compile(r"[A-Za-z\d](?:.*[A-Za-z\d])?", re.DOTALL)


def settle(reading: Reading, findings: Sequence[Finding]) -> list[Finding]:
    """Masks beat what is kept, and otherwise the earlier in the list wins. A loser keeps what is left of it."""
    taken = bytearray(len(reading.text))
    settled: list[Finding] = []
    for found in sorted(findings, key=lambda found: not found.masked):
        for piece in list(_free_pieces(reading, found, taken)):
            taken[piece.start : piece.end] = b"\1" * (piece.end - piece.start)
            settled.append(piece)
    return _joined(reading, sorted(settled, key=lambda found: found.start))


def _free_pieces(reading: Reading, found: Finding, taken: bytearray) -> Iterator[Finding]:
    if taken.find(1, found.start, found.end) < 0:
        yield found
        return
    for free in _FREE.finditer(taken, found.start, found.end):
        if content := _CONTENT.search(reading.text, *free.span()):
            yield replace(found, start=content.start(), end=content.end())


def _joined(reading: Reading, findings: list[Finding]) -> list[Finding]:
    """`Doe, Jane` is one mention, when both halves are hers."""
    joined: list[Finding] = []
    for found in findings:
        last = joined[-1] if joined else None
        same = last and found.role and (last.key, last.role, last.masked) == (found.key, found.role, found.masked)
        if last and same and _are_halves(reading, last, found):
            joined[-1] = replace(last, end=found.end)
        else:
            joined.append(found)
    return joined


def _are_halves(reading: Reading, first: Finding, second: Finding) -> bool:
    if second.start - first.end > 2 or reading.text[first.end : second.start] not in ("", " ", "\n", ", "):
        return False
    return set(reading.words_in(first.start, first.end)).isdisjoint(reading.words_in(second.start, second.end))
