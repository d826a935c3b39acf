"""`pauta up`, `flower` and `metrics`: the commands that run until stopped and have an address."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

import click

from pauta.cli.base import cli, current_settings

if TYPE_CHECKING:
    from pauta.settings import Settings


PORTS = {"dashboard": 8050, "flower": 5555, "metrics": 9464}
_PORT = click.IntRange(0, 65535)
_GRACE_SECONDS = 300


def address_options[Command: Callable[..., None]](name: str) -> Callable[[Command], Command]:
    host = click.option("--host", default="127.0.0.1", show_default=True, help="Any other needs a TLS proxy.")
    port = click.option("--port", type=_PORT, default=PORTS[name], show_default=True, help="0 takes a free one.")
    return lambda command: host(port(command))


@contextmanager
def until_stopped() -> Iterator[Settings]:
    """The settings, with logging set up. Ctrl-C, SIGTERM or a closed terminal ends the block, and is no error."""
    from pauta import logs
    from pauta.processes import interrupt_on_termination

    settings = current_settings()
    logs.configure(settings)
    interrupt_on_termination()
    with suppress(KeyboardInterrupt):
        yield settings


@cli.command()
@click.option("--dashboard-port", "dashboard", type=_PORT, help=f"By default {PORTS['dashboard']}, or a free one.")
@click.option("--flower-port", "flower", type=_PORT, help=f"By default {PORTS['flower']}, or a free one.")
@click.option("--metrics-port", "metrics", type=_PORT, help=f"By default {PORTS['metrics']}, or a free one.")
def up(**ports: int | None) -> None:
    """Keep the services, workers, dashboard, Flower and metrics running, on this machine only.

    Documents sent with `pauta ingest` are then processed as they come. Ctrl-C lets the workers finish the batch in
    hand; a second one stops them at once, and loses nothing.
    """
    from pauta import local
    from pauta.jobs.layout import worker_commands
    from pauta.operations.supervisor import keep_running
    from pauta.processes import Children

    with until_stopped() as given, local.services(given, redis=True) as settings:
        _introduce(settings)
        servers = [[name, "--port", str(_port(name, ports[name]))] for name in PORTS]
        workers = [[*command, "--quiet"] for command in worker_commands(settings)]
        with Children(settings, grace=_GRACE_SECONDS) as children:
            keep_running(children, servers + workers)


@cli.command()
@address_options("flower")
def flower(host: str, port: int) -> None:
    """Serve Flower, a read-only view of the queues, workers and tasks, until stopped."""
    from pauta import local
    from pauta.operations.flower import serve

    with until_stopped() as given, local.broker(given) as settings:
        serve(settings, host, port, lambda address: click.echo(f"Flower: {address}"))


@cli.command()
@address_options("metrics")
def metrics(host: str, port: int) -> None:
    """Serve Prometheus metrics until stopped. They are counts, and name no document."""
    from pauta import local
    from pauta.jobs.worker import as_worker
    from pauta.operations.metrics import start

    with until_stopped() as given, local.services(given, redis=True) as settings:
        start(as_worker(settings), host, port, lambda address: click.echo(f"Metrics: {address}"))
        while True:
            signal.pause()


def _port(name: str, given: int | None) -> int:
    from pauta.listening import is_free

    return given if given is not None else PORTS[name] if is_free(PORTS[name]) else 0


def _introduce(settings: Settings) -> None:
    from pauta.operations.addresses import postgres_address, redis_address
    from pauta.store.upgrade import checked_database

    checked_database(settings)
    click.echo(f"PostgreSQL: {postgres_address(settings)} (analysts connect to what `pauta sql --url` prints)")
    click.echo(f"Redis: {redis_address(settings)}")
