"""`pauta similar` and `pauta groups`."""

import sys

import click

from pauta.cli.administer import administering, print_table
from pauta.cli.base import cli
from pauta.errors import InputError, PautaError

_COLUMNS = ["similarity", "document_id", "case_id", "case_number", "court", "subject", "state", "outcome"]
_GROUPS_SHOWN = 20


@cli.command()
@click.argument("document", required=False)
@click.option("--case", "case_number", metavar="NUMBER", help="Name a case instead of a document.")
@click.option("--court", help="The case's court, where several have that number.")
@click.option("--count", "-n", type=click.IntRange(1, 200), default=10, show_default=True)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
def similar(document: str | None, case_number: str | None, court: str | None, count: int, as_json: bool) -> None:
    """Show the cases most like DOCUMENT (a document_id or sha256), with their outcomes."""
    from pauta.export.rows import json_lines
    from pauta.store import selection
    from pauta.store import similar as store

    if bool(document) == bool(case_number):
        raise click.UsageError("Give either DOCUMENT or --case NUMBER.")
    with administering() as connection:
        if not store.has_pgvector(connection):
            raise PautaError(f"Similar cases need pgvector, which this database lacks. {store.NEEDS_PGVECTOR}")
        if case_number:
            chosen = store.standing_for(connection, selection.find_case(connection, case_number, court))
        else:
            (chosen,) = selection.find_documents(connection, [document or ""])
        if chosen is None or not store.can_compare(connection, chosen):
            raise InputError("It can't be compared: its text is withheld, or it has no vector. See docs/similar.md.")
        rows = store.similar_documents(connection, chosen, count)
    if as_json:
        sys.stdout.writelines(json_lines(_COLUMNS, rows))
    else:
        print_table(_COLUMNS, [(round(row[0], 3), *row[1:]) for row in rows])


@cli.command()
@click.option(
    "--similarity",
    type=click.FloatRange(0, 1, min_open=True),
    default=0.9,
    show_default=True,
    help="The least cosine between an appeal and the first of its group.",
)
def groups(similarity: float) -> None:
    """Find groups of pending appeals with nearly the same decision, and store them in analytics.repetitive."""
    from pauta.store.similar import largest_groups, regroup

    with administering() as connection:
        regroup(connection, similarity)
        found = largest_groups(connection)
    if found:
        print_table(found[0]._fields, found[:_GROUPS_SHOWN])
    click.echo(f"Groups: {len(found):,}. Appeals in them: {sum(group.appeals for group in found):,}.")
