"""What a system says of a set of decisions, whether it is a model, a baseline or a column in a file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pauta.evaluation.metrics import Floats
from pauta.records import Text


@dataclass(frozen=True, slots=True)
class Scores:
    """`predicted` is 1 for reversed, 0 for affirmed, and NaN where the system abstained."""

    predicted: Floats
    probabilities: Floats | None

    @classmethod
    def cut(cls, probabilities: Floats, threshold: float) -> Self:
        return cls((probabilities >= threshold).astype(float), probabilities)

    def of(self, cases: NDArray[np.intp]) -> Self:
        return type(self)(self.predicted[cases], None if self.probabilities is None else self.probabilities[cases])


Scorer = Callable[[Sequence[Text]], Scores]
