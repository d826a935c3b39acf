"""`pauta dashboard`."""

from contextlib import nullcontext

import click

from pauta.cli.base import cli
from pauta.cli.serve import address_options, until_stopped


@cli.command()
@address_options("dashboard")
def dashboard(host: str, port: int) -> None:
    """Serve the dashboard until stopped. Its accounts come from `pauta users`."""
    from pauta import local
    from pauta.dashboard.app import serve

    with until_stopped() as given:
        # With its two logins, the dashboard needs no right to own the database.
        services = nullcontext(given) if given.analyst_url and given.reviewer_url else local.services(given)
        with services as settings:
            serve(settings, host, port, lambda address: click.echo(f"Dashboard: {address}"))
