"""The first page: how large and how old the backlog is, what comes next, and how processing goes."""

from datetime import timedelta

import numpy as np
from flask import Blueprint, render_template

from pauta.dashboard.case_list import CaseList, Filters
from pauta.dashboard.charts import Chart, Series
from pauta.dashboard.context import site
from pauta.dashboard.pages.backlog import listed
from pauta.dashboard.snapshot import Snapshot
from pauta.dashboard.wording import Wording, wording

blueprint = Blueprint("overview", __name__)

_NEXT_UP = 5
_OLDEST_BAND_YEARS = 7
_DAYS_SHOWN = 21


@blueprint.get("/")
def show() -> str:
    snapshot, t = site().snapshots.latest(), wording()
    backlog = snapshot.cases["pending"]
    dated = backlog.days[~np.isnan(backlog.days)]
    return render_template(
        "overview.html",
        snapshot=snapshot,
        backlog=backlog,
        by_tier=np.bincount(backlog.tiers, minlength=5).tolist(),
        median_days=int(np.median(dated)) if len(dated) else None,
        undated=len(backlog) - len(dated),
        unscored=int(np.isnan(backlog.scores).sum()),
        rows=listed(backlog, np.arange(min(len(backlog), _NEXT_UP)), "pending", Filters()),
        ages=_ages(backlog, t),
        scores=_scores(backlog, t),
        throughput=_throughput(snapshot, t),
    )


def _ages(backlog: CaseList, t: Wording) -> Chart:
    years = np.clip(backlog.days / 365.25, 0, _OLDEST_BAND_YEARS)
    labels = ["<1", *(f"{n}–{n + 1}" for n in range(1, _OLDEST_BAND_YEARS)), f"{_OLDEST_BAND_YEARS}+"]
    series = [
        Series(
            t(f"tier.{tier}"),
            f"tier-{tier}",
            np.histogram(years[backlog.tiers == tier], range(len(labels) + 1))[0].tolist(),
        )
        for tier in (1, 2, 3, 4)
    ]
    return Chart(labels, series, t.number)


def _scores(backlog: CaseList, t: Wording) -> Chart:
    counts = np.histogram(backlog.scores, bins=10, range=(0, 1))[0].tolist()
    return Chart(
        [f"{n}–{n + 10}" for n in range(0, 100, 10)], [Series(t("overview.pending"), "score", counts)], t.number
    )


def _throughput(snapshot: Snapshot, t: Wording) -> Chart:
    """The weeks up to the last day with any work."""
    rows = {row.day: row for row in snapshot.throughput}
    last = max(rows, default=snapshot.taken_at.date())
    days = [last - timedelta(days=n) for n in reversed(range(_DAYS_SHOWN))]
    series = [
        Series(t(name), status, [getattr(rows.get(day), status, 0) for day in days])
        for status, name in (("done", "overview.processed"), ("quarantined", "status.quarantined"))
    ]
    return Chart([t.date(day, "day") for day in days], series, t.number)
