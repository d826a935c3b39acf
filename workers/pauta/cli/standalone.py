"""`pauta anonymize`, `predict`, `sections` and `tasks`, which need no services."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

from pauta.cli.base import cli, current_settings
from pauta.errors import DocumentError
from pauta.records import Strategy

if TYPE_CHECKING:
    from pauta.pipeline.standalone import Document
    from pauta.settings import Settings

_SOME_FAILED = 3

files_parameter = click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
jsonl_parameter = click.option(
    "--jsonl",
    type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path),
    help="Read rows {id, text, language?} from this file, or from standard input with -.",
)


@cli.command()
@files_parameter
@jsonl_parameter
@click.option("--json", "as_json", is_flag=True, help="For FILES, print rows with spans, as --jsonl does.")
@click.option("--strategy", type=click.Choice(get_args(Strategy)), help="What replaces a name.  [default: pseudonyms]")
@click.option("--policy", type=click.Path(path_type=Path), help="A TOML file that says what to mask.")
@click.option("--tagger", help="A tagger's folder, or a token-classification model on the hub.")
def anonymize(
    files: tuple[Path, ...], jsonl: Path | None, as_json: bool, strategy: Strategy | None, **flags: Any
) -> None:
    """Print documents with people and identifiers masked."""
    from pauta.pipeline import standalone
    from pauta.pipeline.analyse import Analyser

    settings = current_settings(**flags)
    inputs = Inputs(files, jsonl, settings)
    for document, result in standalone.anonymize(inputs, Analyser(settings), strategy):
        if jsonl or as_json:
            spans = [
                {"start": span.start, "end": span.end, "label": span.label, "role": span.role, "masked": span.masked}
                for span in result.spans
            ]
            print_row(id=document.id, text=result.text, spans=spans, secret=result.secret, review=result.review_reasons)
        else:
            click.echo(f"==> File {document.id} <==\n{result.text}" if len(files) > 1 else result.text)
            if reasons := ["secret"] * result.secret + [*result.review_reasons]:
                click.echo(f"File {document.id} needs review before it is published: {', '.join(reasons)}.", err=True)
    inputs.exit()


@cli.command()
@files_parameter
@jsonl_parameter
@click.option("--model", type=click.Path(path_type=Path), help="A reversal model's folder.  [default: the starter]")
def predict(files: tuple[Path, ...], jsonl: Path | None, model: Path | None) -> None:
    """Print each document's probability of reversal on appeal, as a line of JSON."""
    from pauta.pipeline import standalone
    from pauta.pipeline.analyse import Analyser

    settings = current_settings(reversal_model=model)
    inputs = Inputs(files, jsonl, settings)
    fields = "probability", "label", "tokens", "windows", "note", "model_version", "validated"
    for document, prediction in standalone.predict(inputs, Analyser(settings)):
        print_row(id=document.id, **{name: getattr(prediction, name) for name in fields})
    inputs.exit()


@cli.command()
@files_parameter
@jsonl_parameter
@click.option("--model", type=click.Path(path_type=Path), help="A section model's folder.  [default: the bundled one]")
def sections(files: tuple[Path, ...], jsonl: Path | None, model: Path | None) -> None:
    """Print where each document's introduction, claims, history, reasons and ruling are, as a line of JSON."""
    from pauta.pipeline.extras import model_in_use

    settings = current_settings(sections_model=model)
    _print_findings("sections", Inputs(files, jsonl, settings), model_in_use(settings, "sections"))


@cli.command()
@files_parameter
@jsonl_parameter
@click.option("--model", type=click.Path(path_type=Path), help="A folder made by `pauta train tasks`.")
def tasks(files: tuple[Path, ...], jsonl: Path | None, model: Path | None) -> None:
    """Print each document's answers to your own judgment tasks, as a line of JSON."""
    settings = current_settings(tasks_model=model)
    if not settings.tasks_model:
        raise click.UsageError("Give --model, or set PAUTA_TASKS_MODEL. `pauta train tasks` makes one.")
    _print_findings("judgments", Inputs(files, jsonl, settings), settings.tasks_model)


def _print_findings(field: str, inputs: Inputs, model: Path) -> None:
    from dataclasses import asdict

    from pauta.ml.card import read_card
    from pauta.pipeline import standalone
    from pauta.pipeline.analyse import Analyser

    languages = ", ".join(read_card(model).head.get("languages", ()))
    for document, found in standalone.findings(inputs, Analyser(inputs.settings), model):
        records = [asdict(record) for record in getattr(found, field)]
        note = {} if records else {"note": f"The text is too short, or is in none of these languages: {languages}."}
        print_row(id=document.id, **{field: records}, **note)
    inputs.exit()


class Inputs:
    """A file's id is its place among the arguments, since its name may be a party's."""

    def __init__(self, files: tuple[Path, ...], jsonl: Path | None, settings: Settings) -> None:
        if bool(files) == bool(jsonl):
            raise click.UsageError("Give either FILES or --jsonl FILE.")
        self.files, self.jsonl, self.settings, self.failed = files, jsonl, settings, False

    def __iter__(self) -> Iterator[Document]:
        from tqdm import tqdm

        from pauta.pipeline.standalone import from_rows

        documents = from_rows(self.jsonl) if self.jsonl else self._converted()
        return iter(tqdm(documents, total=len(self.files) or None, unit="doc", delay=5, disable=None, leave=False))

    def _converted(self) -> Iterator[Document]:
        from dataclasses import replace

        from pauta.convert import Converter
        from pauta.pipeline.standalone import from_file

        with Converter(self.settings) as converter:
            for number, file in enumerate(self.files, start=1):
                try:
                    yield replace(from_file(file, converter, self.settings), id=number)
                except DocumentError as error:
                    click.echo(f"Error: file {number} was left out. {error}", err=True)
                    self.failed = True

    def exit(self) -> None:
        click.get_current_context().exit(_SOME_FAILED if self.failed else 0)


def print_row(**row: object) -> None:
    # A lone surrogate can't be written as UTF-8, and its backslash escape is also JSON's.
    click.echo(json.dumps(row, ensure_ascii=False, default=str).encode("utf-8", "backslashreplace"))
