"""`pauta run` and `pauta demo`."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from pauta.cli.base import cli, current_settings
from pauta.cli.status import count_lines, failure_lines

if TYPE_CHECKING:
    from pauta.settings import Settings
    from pauta.store.status import Counts

SOME_QUARANTINED = 3


@cli.command()
@click.argument("paths", nargs=-1)
@click.option("--metadata", multiple=True, metavar="FILE", help="A sheet of cases: CSV, XLSX, JSONL or DataJud JSON.")
@click.option("--urgent", is_flag=True, help="Put these documents ahead of other work.")
@click.option("--workers", type=click.IntRange(1), help="Processes. By default one a core, as memory allows.")
def run(paths: tuple[str, ...], metadata: tuple[str, ...], urgent: bool, workers: int | None) -> None:
    """Ingest PATHS, process every pending document, and print a summary.

    PATHS are files, folders, archives, JSONL of ready text or URLs such as s3://bucket/folder. With none, only what is
    already pending is processed.

    Exits with 0 if all is done, 3 if some documents were quarantined, and 1 if it could not finish.
    """
    with _services(workers) as settings:
        sys.exit(_exit_code(_run(settings, paths, metadata, urgent)))


@cli.command()
def demo() -> None:
    """Run a small archive of invented decisions, then show the top of the backlog."""
    from pauta.cli.sql import show_backlog
    from pauta.demo import ARCHIVE, METADATA

    with _services() as settings:
        counts = _run(settings, [str(ARCHIVE)], [str(METADATA)])
        show_backlog(settings)
    sys.exit(_exit_code(counts))


def work_off_if_embedded() -> None:
    """Embedded services have no standing workers, so a command that queues work also sees it through."""
    if not current_settings().database_url:
        with _services() as settings:
            _run(settings)


@contextmanager
def _services(workers: int | None = None) -> Iterator[Settings]:
    from pauta import local, logs
    from pauta.processes import interrupt_on_termination

    given = current_settings(workers=workers)
    logs.configure(given, quiet=True)
    interrupt_on_termination()
    try:
        with local.services(given, redis=True) as settings:
            yield settings
    except KeyboardInterrupt:
        raise click.ClickException("Stopped. Nothing is lost: the next `pauta run` goes on from here.") from None


def _run(settings: Settings, paths: Sequence[str] = (), metadata: Sequence[str] = (), urgent: bool = False) -> Counts:
    from pauta.jobs.runner import local_workers, wait_until_idle

    with local_workers(settings) as workers:
        # Imported only now, while the workers start on another core.
        from pauta.jobs.ingest_summary import summary
        from pauta.jobs.producer import ingest

        report = ingest(paths, settings, metadata, urgent=urgent) if paths or metadata else None
        wait_until_idle(settings, workers)
    if report:
        click.echo("\n".join([*summary(report, settings), ""]))
    return _summarize(settings, report.locations if report else [])


def _summarize(settings: Settings, locations: Sequence[str]) -> Counts:
    from pauta.store import sources, status
    from pauta.store.engine import database

    scope = sources.under(locations) if locations else None
    with database(settings).connect() as connection:
        counts, failures = status.count(connection, scope), status.failures(connection, scope)
    click.echo("\n".join([*count_lines(counts), *failure_lines(failures)]))
    return counts


def _exit_code(counts: Counts) -> int:
    if counts.pending:
        raise click.ClickException("Some documents are still pending, as in a paused batch. See `pauta status`.")
    return SOME_QUARANTINED if counts.quarantined else 0
