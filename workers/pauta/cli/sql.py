"""`pauta sql`."""

import sys
from typing import TYPE_CHECKING

import click

from pauta.cli.base import cli, current_settings

if TYPE_CHECKING:
    from pauta.settings import Settings

_TOP_OF_BACKLOG = """
    SELECT rank, coalesce(case_number, CASE WHEN secret THEN '(secret)' END) AS case_number, rank_reason, days_waiting,
        round(reversal_probability::numeric, 2) AS reversal_probability, prediction_note
    FROM analytics.backlog ORDER BY rank LIMIT 10
"""
_UNVALIDATED = "SELECT FROM analytics.documents WHERE NOT model_validated LIMIT 1"
_SCORE_WORDS = ("probability", "predicted_rate")
_URL_HELP = "Print the analyst's address, with its password, for psql or another tool."


def _print_url(context: click.Context, _option: click.Parameter, asked: bool) -> None:
    if asked:
        from pauta import local

        with local.services(current_settings()) as settings:
            click.echo(settings.analyst_url)
        context.exit()


@cli.command()
@click.argument("query")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV with a header.")
@click.option("--url", is_flag=True, is_eager=True, expose_value=False, callback=_print_url, help=_URL_HELP)
def sql(query: str, as_json: bool, as_csv: bool) -> None:
    """Run QUERY as the read-only analyst. With -, read it from standard input."""
    from pauta import local
    from pauta.export.rows import csv_lines, json_lines, table_lines
    from pauta.store.analytics import ask

    if as_json and as_csv:
        raise click.UsageError("Choose one of --json and --csv.")
    query = _read_query(query)
    if not query.strip():
        raise click.UsageError('The query is empty. Try: pauta sql "select * from analytics.backlog limit 10"')
    lines = json_lines if as_json else csv_lines if as_csv else table_lines
    with local.services(current_settings()) as settings:
        with ask(settings, query) as answer:
            sys.stdout.writelines(lines(answer.columns, answer.rows) if answer.columns else ())
            sys.stdout.flush()
        _warn_of_bare_scores(settings, query, answer.columns)


def _read_query(given: str) -> str:
    if given != "-":
        return given.encode(errors="replace").decode()  # An argument can hold bytes that are no text.
    from pauta.files.text import decode

    return decode(sys.stdin.buffer.read(), "The query")


def _warn_of_bare_scores(settings: Settings, query: str, columns: list[str]) -> None:
    """A query can take the score and leave behind the columns that say how far to trust it."""
    from pauta.store.analytics import ask

    if any(word in query.lower() for word in _SCORE_WORDS) and not {"prediction_note", "model_validated"} & {*columns}:
        with ask(settings, _UNVALIDATED) as unvalidated:
            if list(unvalidated.rows):
                click.echo("Some scores come from a model not validated for your court: see model_validated.", err=True)


def show_backlog(settings: Settings) -> None:
    """Print the top of the backlog, and how to see the rest."""
    from pauta.export.rows import table_lines
    from pauta.store.analytics import ask

    with ask(settings, _TOP_OF_BACKLOG) as answer:
        click.echo("\nTop of the backlog, in legal order:\n\n" + "".join(table_lines(answer.columns, answer.rows)))
    home = click.get_current_context().find_root().params.get("home")
    pauta = f"pauta --home {home}" if home else "pauta"
    click.echo(f"To open the dashboard:\n  {pauta} users add NAME --role reviewer\n  {pauta} dashboard")
