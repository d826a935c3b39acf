"""The passages behind a score."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from pauta.records import Passage, Span, Text
from pauta.rulings.sentences import split_sentences

N_PASSAGES = 5
_LONGEST = 600


def strongest_passages(
    text: Text, positions: NDArray[np.int64], influences: NDArray[np.float64]
) -> tuple[Passage, ...]:
    """The sentences whose words moved the score most, either way, strongest first."""
    starts = [start for sentence in split_sentences(text) for start in _parts(text.content, *sentence)]
    ends = [*starts[1:], len(text.content)]
    weights = np.bincount(np.searchsorted(starts, positions, "right") - 1, influences, len(starts))
    strongest = np.argsort(-np.abs(weights), kind="stable")[:N_PASSAGES]
    return tuple(Passage(starts[index], ends[index], float(weights[index])) for index in strongest if weights[index])


def in_original(passage: Passage, spans: Sequence[Span]) -> Passage:
    """A passage of masked text, at its place in the original. A mask that it touches is taken whole."""
    start, end, shift = passage.start, passage.end, 0
    for span in spans:
        if span.replacement is not None:
            mask = range(span.start - shift, span.start - shift + len(span.replacement))
            shift += span.end - span.start - len(mask)
            if passage.start >= mask.start:
                start = span.start if passage.start in mask else passage.start + shift
            if passage.end > mask.start:
                end = max(passage.end, mask.stop) + shift
    return Passage(start, end, passage.weight)


def _parts(content: str, start: int, end: int) -> Iterator[int]:
    """Where a sentence starts; and, in one too long to show, where its parts do."""
    while start < end:
        yield start
        gap = content.find(" ", start + _LONGEST // 2, end) + 1 if end - start > _LONGEST else end
        start = gap or end
