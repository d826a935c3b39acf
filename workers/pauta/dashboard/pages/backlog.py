"""The backlog, with the suspended and the decided cases apart: as pages, and as CSV."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
import sqlalchemy as sa
from flask import Blueprint, Response, render_template, request, stream_with_context
from numpy.typing import NDArray

from pauta.dashboard.case_list import CaseList, Filters
from pauta.dashboard.context import Page, site, typed
from pauta.dashboard.snapshot import Snapshot
from pauta.dashboard.wording import wording
from pauta.export.rows import csv_lines
from pauta.files import fold
from pauta.store import reports

blueprint = Blueprint("backlog", __name__)

_REASONS = ("age_80", "age_60", "statutory_priority", "over_target", "oldest_first", "no_submission_date")
_PAGE_ROWS = 50
_CSV_BATCH = 2000
_CSV_COLUMNS = (
    *("case_id", "case_number", "court", "subject", "secret", "state", "rank_reason", "days_waiting", "filed_on"),
    *("submitted_on", "decided_on", "outcome", "reversal_probability", "model_version", "model_validated"),
    "prediction_note",
)


@blueprint.get("/backlog")
def show() -> str:
    snapshot = site().snapshots.latest()
    state, filters, positions = _asked(snapshot)
    cases, page = snapshot.cases[state], Page.of(len(positions), _PAGE_ROWS)
    return render_template(
        "backlog.html",
        snapshot=snapshot,
        state=state,
        filters=filters,
        filtered=filters != Filters(),
        courts=sorted(cases.values("court"), key=fold),
        subjects=sorted(cases.values("subject"), key=fold),
        reasons=_REASONS,
        page=page,
        rows=listed(cases, positions[page.rows], state, filters),
    )


@blueprint.get("/backlog.csv")
def download() -> Response:
    snapshot = site().snapshots.latest()
    state, filters, positions = _asked(snapshot)

    def rows() -> Iterator[list[Any]]:
        for start in range(0, len(positions), _CSV_BATCH):
            for rank, case in listed(snapshot.cases[state], positions[start : start + _CSV_BATCH], state, filters):
                yield [rank, *(getattr(case, column) for column in _CSV_COLUMNS)]

    lines = chain("\ufeff", csv_lines(["rank", *_CSV_COLUMNS], rows(), wording().decimal_comma))
    headers = {"Content-Disposition": f"attachment; filename={state}-{snapshot.taken_at:%Y-%m-%d}.csv"}
    return Response(stream_with_context(lines), mimetype="text/csv", headers=headers)


def listed(
    cases: CaseList, positions: NDArray[np.intp], state: str, filters: Filters
) -> list[tuple[int | None, sa.Row[Any]]]:
    """The cases at these positions, with their ranks, as they are now."""
    ids = cases.ids[positions].tolist()
    with site().analyst.connect() as connection:
        now = reports.cases(connection, ids)
    # A case that became secret after the snapshot must not be found by its number or subject.
    probing = bool(filters.terms or filters.subject)
    return [
        (position + 1 if state == "pending" else None, case)
        for position, case in zip(positions.tolist(), map(now.get, ids), strict=True)
        if case and case.state == state and not (case.secret and probing)
    ]


def _asked(snapshot: Snapshot) -> tuple[str, Filters, NDArray[np.intp]]:
    state = typed("state") if typed("state") in snapshot.cases else "pending"
    min_score = min(max(request.args.get("min_score", 0, type=int), 0), 100)
    filters = Filters(
        typed("q"), typed("court"), typed("subject"), typed("reason"), min_score, typed("sort") == "score"
    )
    found = np.empty(0, dtype=np.int64)
    if filters.terms:
        with site().analyst.connect() as connection:
            found = snapshot.documents.cases_of(reports.matching_documents(connection, filters.terms))
    return state, filters, snapshot.cases[state].select(filters, found)
