"""From a text and its spans to the masked text, and to offsets in it."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate

from pauta.records import Span


def apply_spans(content: str, spans: Sequence[Span]) -> str:
    """The text with each masked span replaced."""
    parts, position = [], 0
    for span in spans:
        if span.replacement is not None:
            parts += [content[position : span.start], span.replacement]
            position = span.end
    return "".join([*parts, content[position:]])


class MaskedOffsets:
    """Where places in the original lie in the masked text."""

    def __init__(self, spans: Sequence[Span]) -> None:
        self._masks = [span for span in spans if span.masked]
        growth = (len(span.replacement or "") - (span.end - span.start) for span in self._masks)
        self._shifts = [0, *accumulate(growth)]

    def before(self, offset: int) -> int:
        """A place inside a mask goes to its start."""
        index, inside = self._find(offset)
        return inside.start + self._shifts[index - 1] if inside else offset + self._shifts[index]

    def after(self, offset: int) -> int:
        """A place inside a mask goes to its end."""
        index, inside = self._find(offset)
        return (inside.end if inside else offset) + self._shifts[index]

    def _find(self, offset: int) -> tuple[int, Span | None]:
        index = bisect_left(self._masks, offset, key=lambda span: span.start)
        return index, self._masks[index - 1] if index and self._masks[index - 1].end > offset else None
