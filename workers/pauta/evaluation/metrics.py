"""Measures of a binary classifier, with bootstrap intervals. Class 1 is `reversed`.

Each measure is a function of how many times each distinct case is counted, so that one array
operation scores a whole batch of resamples.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

RESAMPLES = 1000
CALIBRATION_BINS = 10
_CELLS_A_BATCH = 1_000_000
_FEWEST_CASES = 30
_FEWEST_OF_A_CLASS = 5


@dataclass(frozen=True, slots=True)
class Estimate:
    """A measure with its 95% percentile-bootstrap interval."""

    value: float
    low: float
    high: float


def measure(labels: ArrayLike, predicted: ArrayLike, probabilities: ArrayLike | None = None) -> dict[str, float]:
    """Every measure that is defined for these cases. Those of ranking and calibration need `probabilities`."""
    cases, counts = _distinct(labels, predicted, probabilities)
    values = _measures(cases, counts[None])
    return {name: float(value[0]) for name, value in values.items() if np.isfinite(value[0])}


def estimate(labels: ArrayLike, predicted: ArrayLike, probabilities: ArrayLike | None = None) -> dict[str, Estimate]:
    """`measure`, with intervals. The same cases give the same intervals, in any order."""
    cases, counts = _distinct(labels, predicted, probabilities)
    batches = [_measures(cases, weights) for weights in _resamples(counts)]
    return {
        name: _interval(value, np.concatenate([batch[name] for batch in batches]))
        for name, value in measure(labels, predicted, probabilities).items()
    }


def mcc_difference(labels: ArrayLike, first: ArrayLike, second: ArrayLike) -> Estimate:
    """How far the first predictions' MCC is above the second's, both resampled on the same cases."""
    cases, counts = _distinct(labels, first, second)

    def difference(weights: Floats) -> Floats:
        return _mcc(*_confusion(cases[0], cases[1], weights)) - _mcc(*_confusion(cases[0], cases[2], weights))

    resampled = np.concatenate([difference(weights) for weights in _resamples(counts)])
    return _interval(float(difference(counts[None])[0]), resampled)


def best_threshold(labels: ArrayLike, probabilities: ArrayLike) -> float:
    """The cut with the highest MCC for `probability >= cut`, halfway between two neighbouring scores."""
    scores, group = np.unique(np.asarray(probabilities, dtype=float), return_inverse=True)
    if len(scores) < 2:
        return 0.5
    positives = np.bincount(group, np.asarray(labels, dtype=float)).astype(float)
    fn, tn = np.cumsum(positives), np.cumsum(np.bincount(group) - positives)
    best = int(np.argmax(_mcc(fn[-1] - fn, tn[-1] - tn, fn, tn)[:-1]))
    return float(scores[best : best + 2].mean())


def beats_base_rate(labels: ArrayLike, probabilities: ArrayLike) -> bool:
    """Whether the Brier score is surely better than that of always saying the share of these cases reversed."""
    if too_few(np.size(labels), int(np.count_nonzero(labels))):
        return False
    return estimate(labels, labels, probabilities)["brier_skill"].low > 0


def surely_above_zero(gains: Floats) -> bool:
    """Whether the whole interval of the cases' mean gain is."""
    if len(gains) < _FEWEST_CASES:
        return False
    values, counts = np.unique(gains, return_counts=True)
    totals = np.concatenate([weights @ values for weights in _resamples(counts.astype(float))])
    return _interval(float(gains.sum()), totals).low > 0


def too_few(cases: int, positives: int) -> bool:
    """The bootstrap can't see how much a handful of cases leaves to chance."""
    return cases < _FEWEST_CASES or min(positives, cases - positives) < _FEWEST_OF_A_CLASS


def calibration_bin(probabilities: Floats) -> NDArray[np.int64]:
    return np.minimum((probabilities * CALIBRATION_BINS).astype(np.int64), CALIBRATION_BINS - 1)


def _distinct(*columns: ArrayLike | None) -> tuple[Floats, Floats]:
    """The distinct cases, one row a column and sorted by the last, and the count of each."""
    table = np.array([column for column in columns if column is not None], dtype=float)
    table = table[:, np.lexsort(table)]
    starts = np.flatnonzero(np.diff(table, prepend=-1).any(axis=0))
    return table[:, starts], np.diff(starts, append=table.shape[1]).astype(float)


def _resamples(counts: Floats) -> Iterator[Floats]:
    random, total = np.random.default_rng(0), int(counts.sum())
    size = max(_CELLS_A_BATCH // len(counts), 1)
    for done in range(0, RESAMPLES, size):
        yield random.multinomial(total, counts / total, min(size, RESAMPLES - done)).astype(float)


def _interval(value: float, resampled: Floats) -> Estimate:
    low, high = np.percentile(resampled[np.isfinite(resampled)], [2.5, 97.5])
    return Estimate(value, float(low), float(high))


def _measures(cases: Floats, weights: Floats) -> dict[str, Floats]:
    decisions = _of_decisions(*_confusion(cases[0], cases[1], weights))
    return decisions | _of_probabilities(cases[0], cases[2], weights) if len(cases) > 2 else decisions


def _confusion(labels: Floats, predicted: Floats, weights: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    tp, flagged, positives = weights @ (labels * predicted), weights @ predicted, weights @ labels
    return tp, flagged - tp, positives - tp, weights.sum(axis=1) - flagged - positives + tp


def _ratio(part: Floats, whole: Floats, undefined: float = 0.0) -> Floats:
    ratio: Floats = np.divide(part, whole, out=np.full(np.shape(part), undefined), where=whole > 0)
    return ratio


def _mcc(tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> Floats:
    return _ratio(tp * tn - fp * fn, np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)))


def _of_decisions(tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> dict[str, Floats]:
    accuracy = (tp + tn) / (tp + fp + fn + tn)
    precision, recall = _ratio(tp, tp + fp), _ratio(tp, tp + fn)
    return {
        "mcc": _mcc(tp, fp, fn, tn),
        "accuracy": accuracy,
        "macro_precision": (precision + _ratio(tn, tn + fn)) / 2,
        "macro_recall": (recall + _ratio(tn, tn + fp)) / 2,
        "macro_f1": _ratio(tp, 2 * tp + fp + fn) + _ratio(tn, 2 * tn + fp + fn),
        # With one label a case, each error is one false positive and one false negative.
        "micro_precision": accuracy,
        "micro_recall": accuracy,
        "micro_f1": accuracy,
        "reversed_precision": precision,
        "reversed_recall": recall,
    }


def _of_probabilities(labels: Floats, probabilities: Floats, weights: Floats) -> dict[str, Floats]:
    total = weights.sum(axis=1)
    rate = weights @ labels / total
    brier = weights @ (probabilities - labels) ** 2 / total
    gaps = _sum_runs(weights * (probabilities - labels), calibration_bin(probabilities))
    tied, positives = _sum_runs(weights, probabilities), _sum_runs(weights * labels, probabilities)
    return {
        "auc": _auc(positives, tied - positives),
        "brier": brier,
        "brier_skill": 1 - _ratio(brier, rate * (1 - rate), np.nan),
        "calibration_error": np.abs(gaps).sum(axis=1) / total,
        "lift_top_tenth": _ratio(_rate_in_top(positives, tied, total / 10), rate, np.nan),
    }


def _sum_runs(weights: Floats, keys: ArrayLike) -> Floats:
    """Sums over each run of equal, sorted `keys`."""
    return np.add.reduceat(weights, np.flatnonzero(np.diff(keys, prepend=-1)), axis=1)


def _auc(positives: Floats, negatives: Floats) -> Floats:
    outranked = np.cumsum(negatives, axis=1) - negatives / 2
    return _ratio((positives * outranked).sum(axis=1), positives.sum(axis=1) * negatives.sum(axis=1), np.nan)


def _rate_in_top(positives: Floats, tied: Floats, size: Floats) -> Floats:
    """The share reversed among the `size` highest scores. Cases tied at the edge count in proportion."""
    above = tied.sum(axis=1, keepdims=True) - np.cumsum(tied, axis=1)
    taken = np.clip(size[:, None] - above, 0, tied)
    return _ratio((positives * _ratio(taken, tied)).sum(axis=1), size)
