"""`pauta status`."""

import json
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from datetime import timedelta
from typing import TYPE_CHECKING, Any, NoReturn

import click

from pauta.cli.base import cli, current_settings

if TYPE_CHECKING:
    import sqlalchemy as sa

    from pauta.store.status import Counts

_WATCH_SECONDS = 2
_RATE_SAMPLES = 60


@cli.command()
@click.option("--json", "as_json", is_flag=True, help="Print the counts as one JSON object.")
@click.option("--watch", is_flag=True, help="Keep printing, with the rate and the time left, until Ctrl-C.")
def status(as_json: bool, watch: bool) -> None:
    """Account for every file received, and group the failures by cause."""
    from pauta.store.status import count

    with open_ledger() as engine, suppress(KeyboardInterrupt):
        if watch:
            _watch(engine, as_json)
        with engine.connect() as connection:
            counts = count(connection)
            click.echo(json.dumps(asdict(counts)) if as_json else "\n".join(_report(connection, counts)))


@contextmanager
def open_ledger() -> Iterator[sa.Engine]:
    """The database as its owner, once its schema is known to be this version's."""
    from pauta import local
    from pauta.store.upgrade import checked_database

    with local.services(current_settings()) as settings:
        yield checked_database(settings)


def count_lines(counts: Counts) -> Iterator[str]:
    width = len(f"{counts.received:,}")
    return (f"{name.capitalize():<12} {number:>{width},}" for name, number in asdict(counts).items())


def failure_lines(failures: Sequence[sa.Row[Any]]) -> Iterator[str]:
    for kind in ("quarantined", "skipped"):
        if rows := [row._mapping for row in failures if row.status == kind]:
            yield f"\n{kind.capitalize()}, by cause:"
            for row in rows:
                yield f"{row['count']:>9,}  {row['reason']} ({row['stage']})  {row['advice'] or ''}".rstrip()


def _report(connection: sa.Connection, counts: Counts) -> Iterator[str]:
    from pauta.store import status

    yield from count_lines(counts)
    if counts.pending:
        yield "\nPending, by stage:"
        for stage in status.work(connection):
            notes = [f"{stage.running} in hand" * bool(stage.running), f"{stage.paused:,} paused" * bool(stage.paused)]
            yield f"{stage.documents:>9,}  " + ", ".join(filter(None, [stage.stage, *notes]))
            if stage.outage:
                yield f"{'':>9}  waiting: {stage.outage}"
        if batches := status.open_batches(connection):
            yield "\nJobs left, by batch:"
        for batch in batches:
            started = f"{batch.created_at.astimezone():%Y-%m-%d %H:%M}"
            yield f"{batch.jobs:>9,}  batch {batch.id}, {batch.state}{', urgent' * batch.urgent}, started {started}"
    yield from failure_lines(status.failures(connection))


def _watch(engine: sa.Engine, as_json: bool) -> NoReturn:
    from pauta.store.engine import transact
    from pauta.store.status import count

    samples: deque[tuple[float, Counts]] = deque(maxlen=_RATE_SAMPLES)
    while True:
        counts = transact(engine, count)
        samples.append((time.monotonic(), counts))
        rate = _rate(*samples[0], *samples[-1])
        left = round(counts.pending / rate) if rate else None
        if as_json:
            click.echo(json.dumps(asdict(counts) | {"per_second": round(rate, 3), "seconds_left": left}))
        else:
            click.echo(_progress_line(counts, rate, left))
        time.sleep(_WATCH_SECONDS)


def _rate(start: float, before: Counts, end: float, after: Counts) -> float:
    finished = after.done + after.quarantined - before.done - before.quarantined
    return max(finished, 0) / (end - start) if end > start else 0


def _progress_line(counts: Counts, rate: float, seconds_left: int | None) -> str:
    numbers = "  ".join(f"{name} {number:,}" for name, number in asdict(counts).items())
    left = f", {timedelta(seconds=seconds_left)} left" if seconds_left else ""
    return f"{time.strftime('%H:%M:%S')}  {numbers}  |  {rate:,.2f} documents a second{left}"
