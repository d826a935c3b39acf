"""Scoring a file of predictions made elsewhere."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from pauta.errors import InputError
from pauta.evaluation.datasets import read_cell, read_fields, split_file
from pauta.evaluation.labels import read_label
from pauta.evaluation.metrics import Floats
from pauta.evaluation.report import Report, make_report
from pauta.evaluation.scores import Scores
from pauta.files import Row

_HEADINGS = {
    "model": ("model", "system"),
    "id": ("id", "case_number"),
    "y_true": ("y_true", "actual", "outcome"),
    "y_pred": ("y_pred", "predicted", "prediction"),
    "probability": ("probability", "reversal_probability", "y_prob", "y_score"),
    "length": ("tokens", "length", "words"),
    "label": ("label",),
}


def evaluate_predictions(path: Path) -> Report:
    """One row for each model and case. Models' rows are matched by `id`, or else by their order."""
    file = split_file(path, "test")
    rows, found = _read(file)
    models = _by_model(rows, "id" in found)
    first = next(iter(models.values()))
    labels = _column(first, "y_true")
    for name, own in models.items():
        if [row["id"] for row in own] != [row["id"] for row in first] or not _same(_column(own, "y_true"), labels):
            raise InputError(
                f"{file}: the model '{name}' has other cases or outcomes than the first. Give all the same."
            )
    known = np.flatnonzero(~np.isnan(labels))
    notes = [f"Left out {len(labels) - len(known):,} cases with no outcome on the merits."] * (len(known) < len(labels))
    lengths = np.nan_to_num(_column(first, "length"))[known] if "length" in found else None
    return make_report(labels[known], {name: _scores(own).of(known) for name, own in models.items()}, lengths, notes)


def _read(file: Path) -> tuple[list[Row], set[str]]:
    rows, found = read_fields(file, _HEADINGS)
    # `label` is the truth in a training file and the prediction in `pauta predict`'s output: it is the one missing.
    if "label" in found and (missing := next((field for field in ("y_true", "y_pred") if field not in found), None)):
        found.add(missing)
        for row in rows:
            row[missing] = row["label"]
    if "y_true" not in found or not found & {"y_pred", "probability"}:
        raise InputError(
            f"{file} isn't a file of predictions, which needs the columns y_true and y_pred or probability. "
            "To test a model on labelled texts, name it first: pauta evaluate MODEL DATA."
        )
    return rows, found


def _by_model(rows: list[Row], has_ids: bool) -> dict[str, list[Row]]:
    models = defaultdict(list)
    for row in sorted(rows, key=lambda row: str(row["id"])) if has_ids else rows:
        models[str(row["model"] or "predictions")].append(row)
    return dict(sorted(models.items()))


def _same(first: Floats, second: Floats) -> bool:
    return np.array_equal(first, second, equal_nan=True)


def _scores(rows: list[Row]) -> Scores:
    predicted, probabilities = _column(rows, "y_pred"), _column(rows, "probability")
    missing = np.isnan(probabilities)
    if missing.all():
        return Scores(predicted, None)
    if np.isnan(predicted).all():
        predicted = Scores.cut(probabilities, 0.5).predicted
    return Scores(np.where(missing, np.nan, predicted), probabilities)


def _column(rows: list[Row], field: str) -> Floats:
    """NaN where a cell is empty."""
    read = {"probability": _probability, "length": _number}.get(field, read_label)
    return np.array([None if row[field] is None else read_cell(row, field, read) for row in rows], dtype=float)


def _number(value: Any) -> float:
    written = str(value).replace(",", ".")
    try:
        return float(written[:-1]) / 100 if written.endswith("%") else float(written)
    except ValueError:
        raise ValueError("is not a number") from None


def _probability(value: Any) -> float:
    if (number := _number(value)) < 0 or number > 1:
        raise ValueError("is not between 0 and 1")
    return number
