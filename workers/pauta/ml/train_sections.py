"""Training the section labeller, on documents whose sentences may be only partly annotated."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from pauta.ml.cache import digest
from pauta.ml.fit import Course, fit
from pauta.ml.sections import SECTIONS, Sectioner, by_sentence, piece_means
from pauta.ml.states import StateCache
from pauta.ml.windows import Excerpt, excerpts

_UNKNOWN = -1
_BATCH_SENTENCES = 300
_WINDOWS_AT_ONCE = 64
# A ruling is a few sentences, and the part that a reader most needs found.
_WEIGHTS = {"ruling": 5.0, "reasons": 1.3, "claims": 1.3}
# Added to the log-odds afterwards. Reasons that go over a party's argument read much like that argument.
_LEANINGS = {"reasons": 1.5, "ruling": 1.5}


@dataclass(frozen=True, slots=True)
class Sectioned:
    """`labels` has each sentence's index in SECTIONS, or -1, by where the sentence starts."""

    text: str
    labels: dict[int, int]


@dataclass(frozen=True, slots=True)
class _Lesson:
    means: Tensor
    sizes: Tensor
    labels: Tensor


def train_sections(
    model: Sectioner,
    documents: Sequence[Sectioned],
    states: StateCache,
    overlap: int,
    epochs: int,
    rate: float,
    seed: int,
) -> None:
    encoder, device = states.trunk.encoder, states.trunk.runtime.device
    cut = [excerpts(encoder.splitter.split(each.text), encoder.geometry.window_size, overlap) for each in documents]
    states.fill([excerpt.ids for own in cut for excerpt in own])
    lessons = [_lesson(document, own, states) for document, own in zip(documents, cut, strict=True) if own]
    every = torch.cat([lesson.means for lesson in lessons])
    model.projection.centre, model.projection.spread = every.mean(0), every.std(0, correction=0).clamp(min=0.02)
    weights = torch.tensor([_WEIGHTS.get(label, 1.0) for label in SECTIONS], device=device)

    def loss(batch: list[_Lesson]) -> Tensor:
        scores = torch.cat([model(model.projection(each.means.to(device)), each.sizes.to(device)) for each in batch])
        labels = torch.cat([each.labels for each in batch]).to(device)
        return functional.nll_loss(scores.float(), labels, weights, ignore_index=_UNKNOWN, reduction="sum") / len(
            labels
        )

    course = Course(lessons, lambda lesson: len(lesson.labels), _BATCH_SENTENCES, loss, {"": rate}, epochs, seed)
    fit(model, course, states.trunk.runtime, digest(states.prefix, documents, overlap, epochs, rate, seed))
    model.classifier.bias.add_(torch.tensor([_LEANINGS.get(label, 0.0) for label in SECTIONS], device=device))


def _lesson(document: Sectioned, windows: list[Excerpt], states: StateCache) -> _Lesson:
    pieces: list[Tensor] = []
    sizes: list[NDArray[np.intp]] = []
    for first in range(0, len(windows), _WINDOWS_AT_ONCE):
        some = windows[first : first + _WINDOWS_AT_ONCE]
        means, own = piece_means(states.get([excerpt.ids for excerpt in some]).hidden, some)
        pieces.append(means.cpu())
        sizes += own
    means, counts, starts = by_sentence(torch.cat(pieces), np.hstack(sizes), windows[0].tokens, list(document.labels))
    return _Lesson(means, counts, torch.tensor([document.labels[start] for start in starts]))
