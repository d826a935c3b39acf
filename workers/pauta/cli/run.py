"""`pauta run` and `pauta demo`."""

import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from pauta.cli.base import cli, current_settings

if TYPE_CHECKING:
    from pauta.settings import Settings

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
        sys.exit(_run(settings, paths, metadata, urgent))


@cli.command()
def demo() -> None:
    """Run a small archive of invented decisions, then show the top of the backlog."""
    from pauta.cli.sql import show_backlog
    from pauta.demo import ARCHIVE, METADATA

    with _services() as settings:
        code = _run(settings, [str(ARCHIVE)], [str(METADATA)])
        show_backlog(settings)
    sys.exit(code)


def work_off_if_embedded() -> None:
    """Embedded services have no standing workers, so a command that queues work also sees it through."""
    if not current_settings().database_url:
        with _services() as settings:
            sys.exit(_run(settings))


@contextmanager
def _working(settings: "Settings") -> Iterator[None]:
    """Start workers, which get ready while the block runs, and then wait until they have nothing left."""
    from pauta import logs
    from pauta.jobs.runner import local_workers, wait_until_idle

    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    logs.configure(settings, quiet=True)
    with local_workers(settings) as workers:
        yield
        wait_until_idle(settings, workers)


@contextmanager
def _services(workers: int | None = None) -> Iterator["Settings"]:
    from pauta import local

    with local.services(current_settings(workers=workers), redis=True) as settings:
        yield settings


def _run(settings: "Settings", paths: Sequence[str] = (), metadata: Sequence[str] = (), urgent: bool = False) -> int:
    with _working(settings):
        # Imported only now, while the workers start on another core.
        from pauta.jobs.ingest_summary import summary
        from pauta.jobs.producer import ingest

        report = ingest(paths, settings, metadata, urgent=urgent) if paths or metadata else None
    if report:
        click.echo("\n".join([*summary(report, settings), ""]))
    return _summarize(settings, report.locations if report else [])


def _summarize(settings: "Settings", locations: Sequence[str]) -> int:
    from pauta.cli.status import count_lines, failure_lines
    from pauta.store import sources, status
    from pauta.store.engine import database

    scope = sources.under(locations) if locations else None
    with database(settings).connect() as connection:
        counts, failures = status.count(connection, scope), status.failures(connection, scope)
    click.echo("\n".join([*count_lines(counts), *failure_lines(failures)]))
    if counts.pending:
        raise click.ClickException("Some documents are still pending, in a paused batch. See `pauta status`.")
    return SOME_QUARANTINED if counts.quarantined else 0
