"""Similar cases among many documents: `python -m benchmarks.similar [DOCUMENTS]`, 100,000 by default.

The archive is that of `triage.py`. Its vectors are random, in clusters of about 50 with a cosine of about 0.5.
"""

import io
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import sqlalchemy as sa

from benchmarks.triage import fill
from pauta import local
from pauta.settings import Settings
from pauta.store import similar
from pauta.store.analytics import analyst_engine
from pauta.store.engine import database
from pauta.store.upgrade import upgrade


def add_vectors(settings: Settings) -> tuple[np.ndarray, np.ndarray]:
    with database(settings).begin() as connection:
        connection.exec_driver_sql("""
            SET LOCAL idle_in_transaction_session_timeout = 0;
            DROP INDEX vectors_by_cosine;
            INSERT INTO inferences SELECT document_id, 'random', '[]', '[]' FROM masks ON CONFLICT DO NOTHING
        """)
        released = "SELECT id FROM analytics_internal.documents WHERE released ORDER BY id"
        ids, noise = np.array(connection.scalars(sa.text(released)).all()), np.random.default_rng(0)
        centres = noise.normal(size=(len(ids) // 50, 256))
        vectors = centres[noise.integers(len(centres), size=len(ids))] + noise.normal(size=(len(ids), 256))
        vectors = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).round(5)
        rows = (f"{id_}\trandom\t{{{str(own.tolist())[1:-1]}}}\n" for id_, own in zip(ids, vectors, strict=True))
        connection.connection.cursor().copy_expert("COPY vectors FROM STDIN", io.StringIO("".join(rows)))
        connection.exec_driver_sql("ANALYZE")
    return ids, vectors


def main(settings: Settings, count: int) -> None:
    fill(settings, count)
    ids, vectors = add_vectors(settings)
    started = time.perf_counter()
    upgrade(settings)
    print(f"Indexing {len(ids):,} vectors: {time.perf_counter() - started:.0f} s")
    times, found = [], []
    for index in range(0, len(ids), len(ids) // 100):
        started = time.perf_counter()
        with analyst_engine(settings).connect() as connection:
            rows = similar.similar_documents(connection, int(ids[index]), 10)
        times.append(1000 * (time.perf_counter() - started))
        nearest = set(ids[np.argsort(-vectors @ vectors[index])[1:11]].tolist())
        found.append(len(nearest & {row.document_id for row in rows}) / 10)
    print(f"Ten nearest: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")
    print(f"Share of the exact ten found: {statistics.fmean(found):.3f}")
    started = time.perf_counter()
    with database(settings).begin() as connection:
        similar.regroup(connection, 0.55)
        groups = similar.largest_groups(connection)
    print(f"Grouping: {time.perf_counter() - started:.1f} s for {len(groups):,} groups")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, local.services(Settings(home=Path(home), database_url=None)) as running:
        main(running, int(sys.argv[1]) if sys.argv[1:] else 100_000)
