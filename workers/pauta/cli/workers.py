"""`pauta worker`, `sweeper` and `db`: the pieces of a production system."""

import sys

import click

from pauta.cli.base import cli, current_settings
from pauta.cli.serve import until_stopped

_QUEUES = ("convert", "ocr", "infer", "mask")
_GRACE_SECONDS = 300


def _split_queues(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> list[str]:
    names = {name.strip().lower() for value in given for name in value.split(",")} - {""}
    if unknown := sorted(names.difference(_QUEUES)):
        raise click.BadParameter(f"there is no queue '{unknown[0]}'. Choose from {', '.join(_QUEUES)}.")
    return [queue for queue in _QUEUES if queue in names]


@cli.command()
@click.option(
    "-Q",
    "--queue",
    "queues",
    multiple=True,
    metavar="NAMES",
    callback=_split_queues,
    help=f"Take work only from these, of {','.join(_QUEUES)}.",
)
@click.option("--concurrency", type=click.IntRange(1), help="Processes. By default one a core, or one a GPU.")
@click.option("--quiet", is_flag=True, help="Log only warnings.")
def worker(queues: list[str], concurrency: int | None, quiet: bool) -> None:
    """Process documents until stopped. SIGTERM finishes the batch in hand."""
    from pauta import local, logs
    from pauta.jobs.layout import worker_commands
    from pauta.jobs.worker import run_worker
    from pauta.operations.supervisor import keep_running
    from pauta.processes import Children

    with until_stopped() as given, local.services(given, redis=True) as settings:
        logs.configure(settings, quiet)
        commands = [["worker", "--queue", ",".join(queues)]] if queues else worker_commands(settings)
        # A worker forks, which is unsafe in a process whose threads and locks keep embedded servers running.
        if len(commands) == 1 and given.database_url and given.redis_url:
            sys.exit(run_worker(settings, queues or _QUEUES, concurrency, quiet))
        commands[-1] += ["--concurrency", str(concurrency)] if concurrency else []
        with Children(settings, grace=_GRACE_SECONDS) as children:
            keep_running(children, [[*command, *["--quiet"] * quiet] for command in commands])


@cli.command()
def sweeper() -> None:
    """Resend lost messages and expired leases until stopped. Every worker does this too."""
    from pauta import local
    from pauta.jobs.sweeper import sweep_forever
    from pauta.jobs.worker import as_worker

    with until_stopped() as given, local.services(given, redis=True) as settings:
        sweep_forever(as_worker(settings))


@cli.group()
def db() -> None:
    """Manage the database."""


@db.command()
def upgrade() -> None:
    """Create or update the tables, the roles and the analysts' views."""
    from pauta import local
    from pauta.store.upgrade import revisions, upgrade

    with local.services(current_settings()) as settings:
        upgrade(settings)
    click.echo(f"The database is at revision {revisions()[-1]}.")
