"""The findings of one evaluation. `pauta evaluate --json` prints a `Report` as it stands."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from pauta.errors import InputError
from pauta.evaluation.bias import NameSwap
from pauta.evaluation.comparison import Comparison, compare
from pauta.evaluation.curves import Curves, curves
from pauta.evaluation.metrics import Estimate, Floats, beats_base_rate, estimate, too_few
from pauta.evaluation.scores import Scores

_LONGEST = {"longest_10_percent": 0.1, "longest_1_percent": 0.01}


@dataclass(frozen=True, slots=True)
class Subset:
    cases: int
    reversed: int
    too_few: bool


@dataclass(frozen=True, slots=True)
class System:
    """`metrics` is by subset, then by measure. The last two fields need probabilities."""

    metrics: dict[str, dict[str, Estimate]]
    beats_base_rate: bool | None
    curves: Curves | None


@dataclass(frozen=True, slots=True)
class Report:
    subsets: dict[str, Subset]
    systems: dict[str, System]
    comparisons: list[Comparison]
    notes: list[str]
    name_swap: dict[str, NameSwap] = field(default_factory=dict)


def make_report(labels: Floats, scores: Mapping[str, Scores], lengths: Floats | None, notes: Sequence[str]) -> Report:
    """Systems are compared on the same cases, so a case counts only if all of them scored it."""
    scored = np.flatnonzero(~np.isnan(np.stack([own.predicted for own in scores.values()])).any(axis=0))
    if not len(scored):
        raise InputError("No case was scored by every system, so there is nothing to measure.")
    if abstained := len(labels) - len(scored):
        notes = [*notes, f"Left out {abstained:,} of {len(labels):,} cases, on which a system abstained."]
    chosen = {"all": scored} | ({} if lengths is None else _longest(scored, lengths))
    return Report(
        subsets={name: _subset(labels[cases]) for name, cases in chosen.items()},
        systems={name: _system(labels, own, chosen) for name, own in scores.items()},
        comparisons=compare(labels[scored], {name: own.predicted[scored] for name, own in scores.items()}),
        notes=list(notes),
    )


def _subset(labels: Floats) -> Subset:
    counts = len(labels), int(labels.sum())
    return Subset(*counts, too_few(*counts))


def _longest(cases: NDArray[np.intp], lengths: Floats) -> dict[str, NDArray[np.intp]]:
    ranked = cases[np.argsort(-lengths[cases], kind="stable")]
    return {name: ranked[: math.ceil(round(share * len(cases), 6))] for name, share in _LONGEST.items()}


def _system(labels: Floats, scores: Scores, subsets: Mapping[str, NDArray[np.intp]]) -> System:
    parts = {name: (labels[cases], scores.of(cases)) for name, cases in subsets.items()}
    metrics = {name: estimate(truth, own.predicted, own.probabilities) for name, (truth, own) in parts.items()}
    truth, whole = parts["all"]
    if whole.probabilities is None:
        return System(metrics, None, None)
    return System(metrics, beats_base_rate(truth, whole.probabilities), curves(truth, whole.probabilities))
