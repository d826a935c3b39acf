"""The points of the report's plots."""

from dataclasses import dataclass

import numpy as np

from pauta.evaluation.metrics import Floats, calibration_bin

_MOST_POINTS = 100

Points = list[tuple[float, float]]


@dataclass(frozen=True, slots=True)
class Curves:
    """`roc` and `gains` go from the highest score down. `calibration` has a point for each tenth that holds a score."""

    roc: Points
    gains: Points
    calibration: Points
    calibration_cases: list[int]


def curves(labels: Floats, probabilities: Floats) -> Curves:
    _, rank = np.unique(-probabilities, return_inverse=True)
    found, false_alarms, read = (_running_share(np.bincount(rank, own)) for own in (labels, 1 - labels, None))
    shown = np.unique(np.searchsorted(read, np.linspace(0, 1, _MOST_POINTS + 1)))
    _, band, cases = np.unique(calibration_bin(probabilities), return_inverse=True, return_counts=True)
    return Curves(
        roc=_points(false_alarms[shown], found[shown]),
        gains=_points(read[shown], found[shown]),
        calibration=_points(np.bincount(band, probabilities) / cases, np.bincount(band, labels) / cases),
        calibration_cases=cases.tolist(),
    )


def _running_share(counts: np.ndarray) -> Floats:
    return np.concatenate([[0.0], np.cumsum(counts) / max(counts.sum(), 1)])


def _points(xs: Floats, ys: Floats) -> Points:
    return list(zip(xs.round(4).tolist(), ys.round(4).tolist(), strict=True))
