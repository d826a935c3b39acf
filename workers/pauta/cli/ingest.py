"""`pauta ingest` and `pauta sources`."""

import signal
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from pauta.cli.base import cli, current_settings

if TYPE_CHECKING:
    from pauta.settings import Settings

_SOME_REFUSED = 3


@cli.command()
@click.argument("paths", nargs=-1)
@click.option(
    "--metadata",
    multiple=True,
    type=click.Path(dir_okay=False),
    help="A CSV, XLSX, JSONL or DataJud file that describes the cases. Repeat it for several.",
)
@click.option("--urgent", is_flag=True, help="Process these documents ahead of the others.")
@click.option("--watch", is_flag=True, help="Keep taking in files as they arrive, until stopped.")
@click.option("--lift-secrecy", is_flag=True, help="Let the metadata say that a secret case is secret no longer.")
def ingest(paths: tuple[str, ...], metadata: tuple[str, ...], urgent: bool, watch: bool, lift_secrecy: bool) -> None:
    """Store documents and queue them for the workers.

    PATHS are files, folders, ZIP and tar archives, JSONL files of ready text, or URLs such as s3://bucket/folder.
    Give --metadata alone to describe documents that came before or will come later. Exits with 3 if a file is refused.
    """
    if not paths and (watch or not metadata):
        raise click.UsageError("Give a folder to watch." if watch else "Give at least one path, or --metadata.")
    if lift_secrecy and (watch or not metadata):
        raise click.UsageError("--lift-secrecy needs --metadata, and can't be used with --watch.")
    from pauta import local, logs
    from pauta.jobs import producer
    from pauta.jobs.ingest_summary import summary

    logs.configure(given := current_settings())
    with local.services(given) as settings:
        if watch:
            _watch(paths, settings, metadata, urgent)
            return
        report = producer.ingest(paths, settings, metadata, urgent=urgent, lift_secrecy=lift_secrecy)
        for line in summary(report, settings):
            click.echo(line)
    if report.refused:
        raise SystemExit(_SOME_REFUSED)


def _watch(paths: tuple[str, ...], settings: Settings, metadata: tuple[str, ...], urgent: bool) -> None:
    from pauta.jobs.ingest_summary import counts_line
    from pauta.jobs.watcher import watch

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        for number, report in enumerate(watch(paths, settings, metadata, urgent=urgent)):
            if number == 0:
                click.echo("Watching for files. Ctrl-C stops.", err=True)
            # Counts only: a service's output ends up in a log, where file names must not.
            if report.imported_at:
                click.echo("\n".join([f"Metadata: {report.metadata_rows:,} rows.", *report.notes]))
            if report.new or report.duplicate or report.skipped or report.refused:
                click.echo(counts_line(report))


@cli.command()
@click.argument("paths", nargs=-1)
@click.option(
    "--status", type=click.Choice(["done", "duplicate", "quarantined", "skipped", "pending"]), help="List only these."
)
@click.option("--unmatched", is_flag=True, help="List the metadata rows with no file, and the files with no row.")
def sources(paths: tuple[str, ...], status: str | None, unmatched: bool) -> None:
    """List, as CSV, every file received and what became of it.

    With PATHS, list only the files at or below them. File names can identify people: keep the listing private.
    """
    import sqlalchemy as sa

    from pauta.cli.status import open_ledger
    from pauta.export.rows import csv_lines
    from pauta.store import accounting
    from pauta.store.sources import under

    if status and unmatched:
        raise click.UsageError("Give --status or --unmatched, not both.")
    where = under(paths) if paths else sa.true()
    queries = accounting.unmatched(where) if unmatched else [accounting.every_file(where, status)]
    with open_ledger() as engine, engine.connect() as connection:
        connection.execute(sa.text("SET LOCAL idle_in_transaction_session_timeout = 0"))  # A pager may pause us.
        rows = (row for query in queries for row in connection.execute(query.execution_options(yield_per=1000)))
        for line in csv_lines(queries[0].selected_columns.keys(), rows):
            click.echo(line, nl=False)
