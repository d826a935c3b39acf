"""`pauta export`."""

import json
from pathlib import Path

import click

from pauta.cli.base import cli, current_settings

_FORMATS = click.Choice(["text", "pdf", "jsonl", "csv", "parquet", "training"], case_sensitive=False)


@cli.command()
@click.argument("out", type=click.Path(path_type=Path))
@click.option("--format", "asked", type=_FORMATS, help="By default the suffix of OUT decides, and a folder gets text.")
@click.option("--court", help="Export only this court's documents.")
@click.option("--scores", is_flag=True, help="Add each score, with its model and whether that is validated.")
@click.option("--json", "as_json", is_flag=True, help="Print the counts as JSON.")
def export(out: Path, asked: str | None, court: str | None, scores: bool, as_json: bool) -> None:
    """Write the anonymized documents to OUT, for publication.

    OUT is a .jsonl, .csv or .parquet file, or a new folder for text or PDF. Secret documents, and those that wait for
    review, are withheld and counted. The format `training` is not for publication: it holds the unmasked texts that
    reviewers approved, with their spans.
    """
    from pauta import local
    from pauta.export.run import choose_format, export_documents, export_training

    file_format = choose_format(out, asked, scores)
    with local.services(current_settings()) as settings:
        if file_format == "training":
            counts = {"exported": export_training(settings, out, court)}
            click.echo("This file holds unmasked text, of approved documents only. Don't publish it.", err=True)
        else:
            counts = export_documents(settings, out, file_format, court, scores)
    click.echo(json.dumps(counts) if as_json else _summary(counts, out))


def _summary(counts: dict[str, int], out: Path) -> str:
    lines = [f"Exported {counts['exported']:,} document{'s' * (counts['exported'] != 1)} to {out}."]
    if "secret" in counts:
        lines.append(f"Withheld: {counts['secret']:,} secret, {counts['review']:,} waiting for review.")
    if unfinished := [
        f"{counts[state]:,} {state}" for state in ("pending", "quarantined", "cancelled") if counts.get(state)
    ]:
        lines.append(f"Without text: {', '.join(unfinished)}.")
    return "\n".join(lines)
