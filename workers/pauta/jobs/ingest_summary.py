"""What to tell the operator after an ingest. It can hold file names, so it is a result and never a log."""

from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa

from pauta.jobs.producer import IngestReport
from pauta.settings import Settings
from pauta.store import accounting, sources
from pauta.store.engine import database

_SHOWN = 10


def summary(report: IngestReport, settings: Settings) -> Iterator[str]:
    """The lines to print. Once the documents have been read, these also cover rows that match by case number."""
    if report.locations or report.new:
        yield counts_line(report)
    if "table" in report.skipped and not report.metadata_rows:
        yield "Tables are not documents. If one describes the cases, give it with --metadata."
    if report.refused:
        yield "`pauta sources --status quarantined` lists the refused files, with what to do about each."
    if report.imported_at:
        yield f"Metadata: {report.metadata_rows:,} {'row' if report.metadata_rows == 1 else 'rows'}."
        yield from report.notes
        with database(settings).connect() as connection:
            for title, query in _mismatches(connection, report):
                yield from _listing(connection, title, query)


def counts_line(report: IngestReport) -> str:
    parts = [f"{report.new:,} new", f"{report.duplicate:,} duplicate", f"{report.unchanged:,} already known"]
    for status, by_reason in (("skipped", report.skipped), ("refused", report.refused)):
        if by_reason:
            reasons = ", ".join(f"{count:,} {reason}" for reason, count in by_reason.items())
            parts.append(f"{sum(by_reason.values()):,} {status} ({reasons})")
    return f"Batch {report.batch_id}: {', '.join(parts)}."


def _mismatches(connection: sa.Connection, report: IngestReport) -> Iterator[tuple[str, sa.Select[Any]]]:
    assert report.imported_at
    here = sources.under(report.locations) if report.locations else sa.true()
    unread = accounting.every_file(here, "pending").exists()
    settled = not (report.rows_without_file_name and connection.scalar(sa.select(unread)))
    yield "Rows with no file", accounting.rows_with_no_file(report.imported_at, by_number=settled)
    yield "Files with no row", accounting.files_with_no_row(here, unread_too=settled)
    several = "Rows that name several different files, and apply to them all (add the folder to the name)"
    yield several, accounting.rows_with_several_files(report.imported_at)
    shared = "Numbers found in several courts, and kept as separate cases (spell each court one way)"
    yield shared, accounting.numbers_in_several_courts(report.imported_at)


def _listing(connection: sa.Connection, title: str, query: sa.Select[Any]) -> Iterator[str]:
    if names := connection.scalars(query.limit(_SHOWN + 1)).all():
        count = connection.scalar(sa.select(sa.func.count()).select_from(query.order_by(None).subquery()))
        more = "; `pauta sources --unmatched` lists them all" if len(names) > _SHOWN and " no " in title else ""
        yield f"{title}: {count:,}{more}"
        yield from (f"  {name}" for name in names[:_SHOWN])
