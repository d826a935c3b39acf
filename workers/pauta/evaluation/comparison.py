"""Whether one system is better than another: Wilcoxon's signed-rank test, with Holm's correction.

The test needs independent pairs, so it compares MCCs on disjoint folds of the cases. Bootstrap resamples wouldn't do:
with enough of them, any difference passes.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from pauta.evaluation.metrics import Estimate, Floats, mcc_difference, measure

SIGNIFICANCE = 0.05
_MOST_FOLDS = 30
_SMALLEST_FOLD = 10


@dataclass(frozen=True, slots=True)
class Comparison:
    """`better` names the winner, or is None if the data can't tell them apart."""

    first: str
    second: str
    mcc_difference: Estimate
    folds: int
    p: float
    p_holm: float
    better: str | None


def compare(labels: Floats, predicted: Mapping[str, Floats]) -> list[Comparison]:
    """Every pair of systems."""
    folds = _folds(labels)
    by_fold = {
        name: np.array([measure(labels[fold], own[fold])["mcc"] for fold in folds]) for name, own in predicted.items()
    }
    pairs = list(combinations(predicted, 2))
    p_values = [_wilcoxon(by_fold[first] - by_fold[second]) for first, second in pairs]
    comparisons = []
    for (first, second), p, p_holm in zip(pairs, p_values, holm(p_values), strict=True):
        difference = mcc_difference(labels, predicted[first], predicted[second])
        better = (first if difference.value > 0 else second) if p_holm < SIGNIFICANCE else None
        comparisons.append(Comparison(first, second, difference, len(folds), p, p_holm, better))
    return comparisons


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down adjustment, in the order given."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.take(p_values, order) * np.arange(len(order), 0, -1))
    return [min(float(p), 1.0) for p in adjusted]


def _folds(labels: Floats) -> list[np.ndarray]:
    """Seeded, and with each outcome in the same proportion."""
    shuffled = np.random.default_rng(0).permutation(len(labels))
    dealt = shuffled[np.argsort(labels[shuffled], kind="stable")]
    count = int(np.clip(len(labels) // _SMALLEST_FOLD, 1, _MOST_FOLDS))
    return [dealt[fold::count] for fold in range(count)]


def _wilcoxon(differences: Floats) -> float:
    from scipy.stats import wilcoxon

    differences = differences.round(12)  # Equal MCCs must tie, whatever the arithmetic left.
    return float(wilcoxon(differences).pvalue) if np.count_nonzero(differences) > 1 else 1.0
