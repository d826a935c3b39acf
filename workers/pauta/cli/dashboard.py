"""`pauta dashboard`."""

from contextlib import nullcontext, suppress

import click

from pauta.cli.base import cli, current_settings


@cli.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="Any other than loopback needs a TLS proxy.")
@click.option("--port", type=click.IntRange(0, 65535), default=8050, show_default=True, help="0 takes a free one.")
def dashboard(host: str, port: int) -> None:
    """Serve the dashboard until stopped. Its accounts come from `pauta users`."""
    from pauta import local, logs
    from pauta.dashboard.app import serve

    given = current_settings()
    logs.configure(given)
    # With its two logins, the dashboard needs no right to own the database.
    services = nullcontext(given) if given.analyst_url and given.reviewer_url else local.services(given)
    with suppress(KeyboardInterrupt), services as settings:
        serve(settings, host, port, lambda address: click.echo(f"Dashboard: {address}"))
