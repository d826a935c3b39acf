"""Figures over the whole database, worked out ahead of the requests that show them.

Ranking and counting a million rows takes seconds, and a page has 300 ms. So a snapshot decides which rows a page
lists, and in what order. What each row says is read at the request, so that a withdrawal shows at once.
"""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa
from numpy.typing import NDArray

from pauta.dashboard.case_list import CaseList
from pauta.store import reports

# A database with fewer documents and cases than this is read anew at each request.
_FEW_ROWS = 4000
_SHORTEST_REST_SECONDS = 10
_REST_TO_WORK = 20

log = logging.getLogger(__name__)


class DocumentList:
    """Every document, the newest first. Its `state` is why it is withheld, or else its status."""

    def __init__(self, table: pa.Table) -> None:
        table = table.sort_by([("document_id", "descending")])
        self.ids: NDArray[np.int64] = table["document_id"].to_numpy()
        self._case_ids: NDArray[np.int64] = table["case_id"].fill_null(0).to_numpy()
        self._states = pc.if_else(
            pc.equal(table["status"], "done"), pc.coalesce(table["withheld"], "done"), table["status"]
        )
        self.counts: dict[str, int] = {
            row["values"]: row["counts"] for row in pc.value_counts(self._states).to_pylist()
        }

    def select(self, state: str, among: NDArray[np.int64] | None) -> NDArray[np.int64]:
        ids = self.ids[np.asarray(pc.equal(self._states, state), dtype=bool)] if state else self.ids
        return ids if among is None else ids[np.isin(ids, among)]

    def cases_of(self, document_ids: NDArray[np.int64]) -> NDArray[np.int64]:
        return self._case_ids[np.isin(self.ids, document_ids)] if len(document_ids) else document_ids


class Snapshot:
    def __init__(self, connection: sa.Connection) -> None:
        self.taken_at: datetime = connection.execute(sa.select(sa.func.now())).scalar_one()
        apart = reports.cases_apart(connection)
        self.cases = {"pending": CaseList(reports.whole_backlog(connection))} | {
            state: CaseList(apart.filter(pc.equal(apart["state"], state))) for state in ("suspended", "decided")
        }
        self.documents = DocumentList(reports.all_documents(connection))
        self.throughput = reports.throughput(connection)
        self.failures = reports.failures(connection)
        self.quality = reports.model_quality(connection)
        self.calibration = reports.calibration(connection)


class Snapshots:
    """The latest snapshot. Keeping it fresh takes about a twentieth of one core's time, whatever the size."""

    def __init__(self, engine: sa.Engine) -> None:
        self._engine = engine.execution_options(isolation_level="REPEATABLE READ")
        self._taking = threading.Lock()
        self._take()

    def latest(self) -> Snapshot:
        if len(self._latest.documents.ids) + sum(map(len, self._latest.cases.values())) < _FEW_ROWS:
            self._take()
        return self._latest

    @contextmanager
    def kept_fresh(self) -> Iterator[None]:
        stop = threading.Event()
        threading.Thread(target=self._refresh_until, args=[stop], daemon=True).start()
        try:
            yield
        finally:
            stop.set()

    def _refresh_until(self, stop: threading.Event) -> None:
        while not stop.wait(max(_SHORTEST_REST_SECONDS, _REST_TO_WORK * self._cost)):
            try:
                self._take()
            except Exception:  # Pages say how old their figures are, and the next round tries again.
                log.exception("Can't refresh the dashboard's figures")

    def _take(self) -> None:
        with self._taking, self._engine.connect() as connection:
            started = time.monotonic()
            self._latest = Snapshot(connection)
            self._cost = time.monotonic() - started
