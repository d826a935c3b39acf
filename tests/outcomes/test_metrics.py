"""The measures against scikit-learn, and the statistics against what they promise."""

import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as sk

from pauta.evaluation.comparison import compare, holm
from pauta.evaluation.curves import curves
from pauta.evaluation.metrics import beats_base_rate, best_threshold, estimate, measure

cases = st.lists(st.tuples(st.integers(0, 1), st.integers(0, 1), st.integers(0, 20)), min_size=2, max_size=60)
both_outcomes = cases.filter(lambda rows: len({row[0] for row in rows}) == 2)
quick = settings(max_examples=40)


def columns(rows):
    labels, predicted, scores = np.array(rows, dtype=float).T
    return labels, predicted, scores / 20


def noisy(labels, error, seed):
    return np.where(np.random.default_rng(seed).random(len(labels)) < error, 1 - labels, labels)


@quick
@given(both_outcomes)
def test_measures_agree_with_scikit_learn(rows):
    labels, predicted, scores = columns(rows)
    expected = {
        "accuracy": sk.accuracy_score(labels, predicted),
        "mcc": sk.matthews_corrcoef(labels, predicted),
        "auc": sk.roc_auc_score(labels, scores),
        "brier": sk.brier_score_loss(labels, scores),
    }
    for average in ("macro", "micro"):
        figures = sk.precision_recall_fscore_support(labels, predicted, average=average, zero_division=0)
        expected |= dict(zip((f"{average}_{name}" for name in ("precision", "recall", "f1")), figures, strict=False))
    found = measure(labels, predicted, scores)
    assert {name: found[name] for name in expected} == pytest.approx(expected)


@quick
@given(both_outcomes)
def test_no_threshold_beats_the_best(rows):
    labels, _, scores = columns(rows)
    best = measure(labels, scores >= best_threshold(labels, scores))["mcc"]
    assert all(measure(labels, scores >= cut)["mcc"] <= best + 1e-12 for cut in np.unique(scores)[1:])


@quick
@given(both_outcomes)
def test_curves_run_from_corner_to_corner_and_account_for_every_case(rows):
    labels, _, scores = columns(rows)
    found = curves(labels, scores)
    assert found.roc[0] == found.gains[0] == (0, 0)
    assert found.roc[-1] == found.gains[-1] == (1, 1)
    assert sk.auc(*zip(*found.roc, strict=True)) == pytest.approx(sk.roc_auc_score(labels, scores), abs=1e-3)
    assert sum(found.calibration_cases) == len(rows)


def test_lift_and_calibration_error_by_hand():
    labels = [1, 0] + [1] * 3 + [0] * 15
    found = measure(labels, labels, [0.9, 0.9] + [0.1] * 18)
    assert found["lift_top_tenth"] == pytest.approx(0.5 / 0.2)
    assert found["calibration_error"] == pytest.approx((abs(1.8 - 1) + abs(1.8 - 3)) / 20)


def test_a_constant_score_has_no_lift_whatever_the_order_of_cases():
    assert measure([1] * 10 + [0] * 90, [0] * 100, [0.1] * 100)["lift_top_tenth"] == pytest.approx(1)


def test_a_measure_that_needs_both_outcomes_is_left_out_without_them():
    with warnings.catch_warnings(action="error"):
        assert not {"auc", "brier_skill", "lift_top_tenth"} & set(estimate([0, 0], [0, 1], [0.2, 0.7]))


def test_the_interval_of_accuracy_is_the_binomial_one():
    labels = np.arange(2000) % 2
    found = estimate(labels, np.where(np.arange(2000) < 400, 1 - labels, labels))["accuracy"]
    margin = 1.96 * (0.8 * 0.2 / 2000) ** 0.5
    assert (found.low, found.value, found.high) == pytest.approx((0.8 - margin, 0.8, 0.8 + margin), abs=0.003)


def test_beating_the_base_rate_takes_real_skill_and_enough_cases():
    labels = np.arange(400) % 2
    assert beats_base_rate(labels, 0.25 + 0.5 * noisy(labels, 0.25, seed=0))
    assert not beats_base_rate(labels, 0.45 + 0.1 * noisy(labels, 0.5, seed=0))
    assert not beats_base_rate(labels, np.full(400, 0.5))
    assert not beats_base_rate(labels[:20], labels[:20])


def test_holm_steps_down():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.6, 0.7]) == [1, 1]


def test_tells_a_better_system_from_an_equal_one():
    labels = np.arange(900.0) % 2
    good = noisy(labels, 0.1, seed=1)
    found = compare(labels, {"poor": noisy(labels, 0.35, seed=2), "good": good, "twin": good})
    assert [each.better for each in found] == ["good", "twin", None]
    assert found[0].mcc_difference.high < 0


def test_systems_of_equal_skill_are_seldom_called_different():
    labels = np.arange(400.0) % 2
    trials = [
        compare(labels, {"a": noisy(labels, 0.3, seed), "b": noisy(labels, 0.3, seed + 99)}) for seed in range(40)
    ]
    assert sum(found[0].better is not None for found in trials) <= 5
