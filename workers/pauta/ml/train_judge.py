"""Training a court's own judgment tasks, together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import batched

import torch
from torch import Tensor

from pauta.ml.cache import digest
from pauta.ml.fit import Course, fit
from pauta.ml.judge import Answer, Judge
from pauta.ml.states import Ids, StateCache
from pauta.ml.train_windows import BATCH_DOCUMENTS, document_vectors, standardize


@dataclass(frozen=True, slots=True)
class Solved:
    """A task that has no answer here learns nothing from this document."""

    windows: list[Ids]
    answers: Mapping[str, Answer]


def train_judge(
    judge: Judge,
    train: Sequence[Solved],
    dev: Sequence[Solved],
    states: StateCache,
    epochs: int,
    rate: float,
    seed: int,
) -> None:
    """Keeps the epoch with the least loss on the dev split."""
    states.fill([window for each in (*train, *dev) for window in each.windows])
    standardize(judge, [each.windows for each in train], states)

    def total_loss(batch: Sequence[Solved]) -> Tensor:
        outputs, losses = judge(document_vectors(judge, [each.windows for each in batch], states)), []
        for question, own in zip(judge.questions, outputs, strict=True):
            if known := [index for index, each in enumerate(batch) if question.name in each.answers]:
                losses.append(question.loss(own[known], [batch[index].answers[question.name] for index in known]))
        return torch.stack(losses).sum()

    def dev_score() -> float:
        return -sum(float(total_loss(batch)) for batch in batched(dev, BATCH_DOCUMENTS)) / len(dev)

    rates = {"layer": rate, "": 3 * rate}
    course = Course(train, lambda _: 1, BATCH_DOCUMENTS, total_loss, rates, epochs, seed, dev_score)
    data = [digest(each.answers, [window.tobytes() for window in each.windows]) for each in (*train, *dev)]
    fit(judge, course, states.trunk.runtime, digest(states.prefix, judge.questions, data, epochs, rate, seed))
