"""Model quality: what each model version predicted, against what the court then decided."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from typing import Any

import sqlalchemy as sa
from flask import Blueprint, render_template

from pauta.dashboard.charts import Chart, Series
from pauta.dashboard.context import site
from pauta.dashboard.wording import Wording, wording
from pauta.store.reports import Rows

blueprint = Blueprint("quality", __name__)

_MONTHS_SHOWN = 36
_ENOUGH_CASES = 100


@dataclass(frozen=True, slots=True)
class Record:
    """One model version's record, from its rows of `analytics.model_quality`."""

    months: Rows

    def total(self, column: str) -> int:
        return int(sum(getattr(month, column) for month in self.months))

    def mean(self, column: str) -> float:
        return float(sum(getattr(month, column) * month.cases for month in self.months) / self.total("cases"))

    def share(self, part: str, whole: str) -> float | None:
        return self.total(part) / self.total(whole) if self.total(whole) else None

    @property
    def base_brier_score(self) -> float:
        """What giving every case the observed rate would have scored."""
        return self.mean("observed_rate") * (1 - self.mean("observed_rate"))

    @property
    def validated(self) -> bool:
        return all(month.model_validated for month in self.months)

    @property
    def too_few(self) -> bool:
        return self.total("cases") < _ENOUGH_CASES


@blueprint.get("/quality")
def show() -> str:
    snapshot, t = site().snapshots.latest(), wording()
    models = []
    for version, rows in groupby(snapshot.quality, key=lambda row: row.model_version):
        record = Record(list(rows))
        bands = {row.tenth: row for row in snapshot.calibration if row.model_version == version}
        calibration = _rates([f"{n}–{n + 10}" for n in range(0, 100, 10)], [bands.get(n) for n in range(10)], t)
        models.append((version, record, _over_time(record.months, t), calibration))
    models.sort(key=lambda model: -model[1].total("cases"))
    return render_template("quality.html", snapshot=snapshot, models=models)


def _over_time(rows: Rows, t: Wording) -> tuple[Chart, Chart] | None:
    """The rates and the Brier score by month, if any ruling has a date."""
    dated = {12 * row.month.year + row.month.month - 1: row for row in rows if row.month}
    if not dated:
        return None
    months = range(max(min(dated), max(dated) - _MONTHS_SHOWN + 1), max(dated) + 1)
    labels = [t.date(date(month // 12, month % 12 + 1, 1), "month") for month in months]
    slots = [dated.get(month) for month in months]
    errors = [
        _series(t("quality.base_rate"), "baseline", slots, lambda row: row.observed_rate * (1 - row.observed_rate)),
        _series(t("quality.model"), "score", slots, lambda row: row.brier_score),
    ]
    return _rates(labels, slots, t), Chart(labels, errors, lambda value: t.number(value, 2), stacked=False)


def _rates(labels: list[str], slots: list[sa.Row[Any] | None], t: Wording) -> Chart:
    series = [
        _series(t("quality.predicted"), "score", slots, lambda row: row.predicted_rate),
        _series(t("quality.observed"), "observed", slots, lambda row: row.observed_rate),
    ]
    return Chart(labels, series, t.percent, stacked=False)


def _series(name: str, style: str, slots: list[sa.Row[Any] | None], read: Callable[[sa.Row[Any]], float]) -> Series:
    return Series(name, style, [None if row is None else read(row) for row in slots])
