"""`pauta outcome`."""

from pathlib import Path

import click

from pauta.cli.base import cli, current_settings
from pauta.cli.standalone import Inputs, files_parameter, jsonl_parameter, print_row


@cli.command()
@files_parameter
@jsonl_parameter
@click.option("--kind", "with_kind", is_flag=True, help="Also say if each is a first-instance or an appellate text.")
def outcome(files: tuple[Path, ...], jsonl: Path | None, with_kind: bool) -> None:
    """Print what each appellate ruling did to the decision below, as a line of JSON."""
    from pauta.rulings import read_ruling

    inputs = Inputs(files, jsonl, current_settings())
    for document in inputs:
        ruling = read_ruling(document.text)
        print_row(id=document.id, outcome=ruling.outcome, **({"kind": ruling.kind} if with_kind else {}))
    inputs.exit()
