"""From each word's tag probabilities to entities. Tag 0 is outside; label n has tags 2n+1 (begin) and 2n+2 (inside)."""

import unicodedata
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from pauta.ml.labels import ROLES
from pauta.ml.tokens import Tokens
from pauta.records import PERSON, Entity

Scores = NDArray[np.float32]

_SURELY_OUTSIDE = np.log(0.995)
_POSSIBLY_PERSON = 0.2


def decode(text: str, tokens: Tokens, labels: Sequence[str], tags: Scores, roles: Scores | None) -> list[Entity]:
    """The likeliest entities; and, with a score under one half, other words that may well be a person's name."""
    starts, ends = tokens.word_bounds()
    chances = np.exp(tags[:, 1::2]) + np.exp(tags[:, 2::2])
    path = np.zeros(len(tags), dtype=np.int64)
    for first, last in _runs(tags[:, 0] < _SURELY_OUTSIDE):
        path[first:last] = viterbi(tags[first:last])

    def entity(first: int, last: int, label: int, score: float) -> Entity:
        start, end = _tidied(text, int(starts[first]), int(ends[last - 1]))
        if roles is None or labels[label] != PERSON:
            return Entity(start, end, labels[label], score)
        shares = np.exp(roles[first:last]).mean(0)
        return Entity(start, end, PERSON, score, ROLES[shares.argmax()], min(float(shares.max()), 1))

    found = [
        entity(first, last, label, float(np.clip(chances[first:last, label].max(), 0.5, 1)))
        for first, last, label in _spans(path)
    ]
    if PERSON in labels:
        person = labels.index(PERSON)
        doubtful = _runs((chances[:, person] >= _POSSIBLY_PERSON) & ((path - 1) // 2 != person))
        found += [entity(*run, person, min(float(chances[slice(*run), person].max()), 0.49)) for run in doubtful]
    return sorted((each for each in found if each.start < each.end), key=lambda each: each.start)


def viterbi(tags: Scores) -> list[int]:
    """The likeliest tags in which every inside tag follows a tag of its own label."""
    n_tags = tags.shape[1]
    inside = np.arange(2, n_tags, 2)
    allowed = np.zeros((n_tags, n_tags), dtype=np.float32)
    allowed[:, inside] = -np.inf
    allowed[inside, inside] = allowed[inside - 1, inside] = 0
    best, origins = allowed[0] + tags[0], []
    for scores in tags[1:]:
        options = best[:, None] + allowed
        origins.append(options.argmax(0))
        best = options.max(0) + scores
    path = [int(best.argmax())]
    for origin in reversed(origins):
        path.append(int(origin[path[-1]]))
    return path[::-1]


def _runs(flags: NDArray[np.bool_]) -> list[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _spans(path: NDArray[np.int64]) -> Iterator[tuple[int, int, int]]:
    for first in np.flatnonzero(path % 2).tolist():
        last = first + 1
        while last < len(path) and path[last] == path[first] + 1:
            last += 1
        yield first, last, int(path[first]) // 2


def _tidied(text: str, start: int, end: int) -> tuple[int, int]:
    """Some tokenizers count the space before a word, and composing accents leaves the last one outside."""
    while start < end and text[start].isspace():
        start += 1
    while end < len(text) and unicodedata.combining(text[end]):
        end += 1
    return start, end
