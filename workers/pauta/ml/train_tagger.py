"""Training the tagger, on data sets that may each annotate only some of its labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from pauta.ml.cache import digest
from pauta.ml.fit import Course, fit
from pauta.ml.labels import ROLES, Annotated
from pauta.ml.states import StateCache
from pauta.ml.tagger import Tagger
from pauta.ml.tokens import Tokens
from pauta.ml.windows import Excerpt, excerpts
from pauta.records import PERSON

_BATCH_TOKENS = 1100
_ROLE_WEIGHT = 0.5
_PERSON_WEIGHT = 2.0
_UNKNOWN_ROLE = -100


@dataclass(frozen=True, slots=True)
class _Lesson:
    excerpt: Excerpt
    allowed: NDArray[np.bool_]
    roles: NDArray[np.int64]


def train_tagger(
    tagger: Tagger, documents: Sequence[Annotated], states: StateCache, epochs: int, rate: float, seed: int
) -> None:
    lessons = [lesson for document in documents for lesson in _lessons(document, tagger.labels, states)]
    states.fill([lesson.excerpt.ids for lesson in lessons])

    def loss(batch: list[_Lesson]) -> Tensor:
        hidden = functional.dropout(states.get([lesson.excerpt.ids for lesson in batch]).hidden, 0.05)
        tags, roles = tagger(hidden, [lesson.excerpt for lesson in batch])
        return _loss(tags, roles, batch, tagger.labels)

    rates = {"layers": rate, "": 4 * rate}
    course = Course(lessons, lambda lesson: len(lesson.excerpt), _BATCH_TOKENS, loss, rates, epochs, seed)
    data = [
        digest(lesson.excerpt.ids.tobytes(), lesson.allowed.tobytes(), lesson.roles.tobytes()) for lesson in lessons
    ]
    start = [float(parameter.detach().sum()) for parameter in tagger.parameters()]
    fit(tagger, course, states.trunk.runtime, digest(states.prefix, start, data, epochs, rate, seed))


def _lessons(document: Annotated, labels: list[str], states: StateCache) -> list[_Lesson]:
    encoder = states.trunk.encoder
    tokens = encoder.splitter.split(document.text)
    allowed, roles = _targets(document, tokens, labels)
    lessons, first = [], 0
    for excerpt in excerpts(tokens, encoder.geometry.window_size, overlap=0):
        words = slice(first, first := first + len(excerpt.word_rows))
        lessons.append(_Lesson(excerpt, allowed[words], roles[words]))
    return [lesson for lesson in lessons if len(lesson.roles)]


def _targets(document: Annotated, tokens: Tokens, labels: list[str]) -> tuple[NDArray[np.bool_], NDArray[np.int64]]:
    """For each word, the tags that the annotations leave possible, and its role."""
    starts, ends = tokens.word_bounds()
    unannotated = np.repeat([label not in document.complete for label in labels], 2)
    allowed = np.tile(np.append(True, unannotated), (len(starts), 1))
    roles = np.full(len(starts), _UNKNOWN_ROLE)
    for mark in sorted(document.marks, key=lambda mark: PERSON in mark.labels):
        first, last = int(np.searchsorted(ends, mark.start, "right")), int(np.searchsorted(starts, mark.end))
        if first >= last:
            continue
        allowed[first:last] = not mark.labels
        for begin in (2 * labels.index(label) + 1 for label in mark.labels):
            allowed[first, begin] = allowed[first + 1 : last, begin + 1] = True
        roles[first:last] = ROLES.index(mark.role) if mark.role else _UNKNOWN_ROLE
    return allowed, roles


def _loss(tags: Tensor, roles: Tensor, batch: list[_Lesson], labels: list[str]) -> Tensor:
    allowed = torch.from_numpy(np.concatenate([lesson.allowed for lesson in batch])).to(tags.device)
    true_roles = torch.from_numpy(np.concatenate([lesson.roles for lesson in batch])).to(tags.device)
    begin = 2 * labels.index(PERSON) + 1
    weights = torch.where(allowed[:, begin : begin + 2].any(1), _PERSON_WEIGHT, 1.0)  # A missed name costs most.
    tag_loss = -(weights * tags.masked_fill(~allowed, -torch.inf).logsumexp(1)).sum()
    role_loss = functional.nll_loss(roles, true_roles, reduction="sum", ignore_index=_UNKNOWN_ROLE)
    return (tag_loss + _ROLE_WEIGHT * role_loss) / len(tags)
