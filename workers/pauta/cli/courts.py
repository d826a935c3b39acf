"""`pauta courts`: each court's settings."""

import click

from pauta.cli.administer import administering, print_table
from pauta.cli.base import cli


@cli.command()
@click.argument("court", required=False)
@click.option("--prediction/--no-prediction", default=None, help="Whether the court's cases get and show scores.")
@click.option(
    "--target-years",
    type=click.IntRange(0, 100),
    help="Cases filed this many calendar years ago, or earlier, come next after the legal priorities.",
)
def courts(court: str | None, **options: bool | int | None) -> None:
    """List the courts and their settings, or change those of COURT. With no COURT, the options set the defaults."""
    from pauta.store import audit
    from pauta.store.courts import DEFAULT, configure, list_courts

    changes = {name: value for name, value in options.items() if value is not None}
    if court is not None and not (changes and court.strip()):
        raise click.UsageError("Name a court and what to change, such as: pauta courts TJSP --no-prediction")
    with administering() as connection:
        if changes:
            audit.record(connection, audit.operator(), "configure_court", None, court=court or DEFAULT, **changes)
            if not configure(connection, court or DEFAULT, **changes):
                click.echo(f"No case names the court {court} yet. Check its spelling against this list.", err=True)
        print_table(["court", "cases", "prediction", "target_years"], list_courts(connection))
