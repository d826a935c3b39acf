"""`pauta evaluate`."""

import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pauta.cli.base import cli, current_settings

if TYPE_CHECKING:
    from pauta.evaluation.datasets import Columns
    from pauta.evaluation.held_out import HeldOut
    from pauta.evaluation.report import Report
    from pauta.ml.card import Task


_COLUMNS = {"text": "the decision", "label": "its outcome", "date": "the ruling's date", "case": "the case number"}


def column_options[Command: Callable[..., None]](command: Command) -> Command:
    for name, meaning in reversed(_COLUMNS.items()):
        command = click.option(f"--{name}-column", metavar="NAME", help=f"The column that holds {meaning}.")(command)
    return command


def take_columns(options: dict[str, Any]) -> Columns:
    """Removes the values of `column_options` from a command's options."""
    from pauta.evaluation.datasets import Columns

    return Columns(**{name: options.pop(f"{name}_column") for name in _COLUMNS})


@cli.command()
@click.argument("arguments", nargs=-1, required=True, metavar="[MODEL]... DATA")
@click.option("--json", "as_json", is_flag=True, help="Print the findings as JSON.")
@click.option("--html", type=click.Path(dir_okay=False, path_type=Path), help="Also write a report with plots.")
@click.option("--from-db", is_flag=True, help="In place of DATA, use the decided cases in the database.")
@column_options
@click.option("--sample", type=click.IntRange(1), metavar="N", help="Test on N cases, drawn at random.")
@click.option("--swap-names", is_flag=True, help="Measure how far scores move when names are swapped.")
@click.option("--long-context", metavar="HUB_MODEL", help="Fine-tune this classifier as one more baseline.")
@click.option(
    "--keep-outcome-sentences/--remove-outcome-sentences", default=None, help="[default: as the models were trained]"
)
def evaluate(arguments: tuple[str, ...], as_json: bool, html: Path | None, from_db: bool, **options: Any) -> None:
    """Test models on held-out cases, beside the baselines.

    Each MODEL is a model's folder, `starter` for the bundled reversal model, `baselines` for those alone, or `tagger`,
    `sections` or `similarity` for that model in use. DATA is a labelled file, or a folder with a test file. With no
    MODEL, DATA is a file of ready predictions, with the columns y_true, y_pred and perhaps model and probability.
    """
    from pauta.ml.card import is_model

    models, data = (arguments, None) if from_db else (arguments[:-1], Path(arguments[-1]))
    if data and (is_model(data) or not data.exists()):
        problem = "is a model" if data.exists() else "doesn't exist"
        raise click.UsageError(f"{data} {problem}. The last argument is the data to test on, or give --from-db.")
    if html and not html.parent.is_dir():
        raise click.UsageError(f"The folder {html.parent} doesn't exist.")
    if task := next((task for task in map(_task_of, models) if task != "reversal"), None):
        if data is None or len(models) > 1 or html or _any_given(options):
            raise click.UsageError(f"A {task} model is tested alone, on DATA, and takes only --json.")
        if task == "tagger":
            _print_figures(_of_tagger(models[0], data), as_json, "7.1%")
        else:
            _print_figures(_of_small_head(task, models[0], data), as_json, "7.3f")
    elif data and not models:
        from pauta.evaluation.ready import evaluate_predictions

        if _any_given(options):
            raise click.UsageError("Ready predictions take only --json and --html. To test a model, name it first.")
        _print_report(evaluate_predictions(data), as_json, html)
    else:
        _print_report(_of_reversal(models, data, options), as_json, html)


def _any_given(options: dict[str, Any]) -> bool:
    return any(options.values()) or options["keep_outcome_sentences"] is not None


def _task_of(model: str) -> Task:
    from pauta.ml.card import is_model, read_card

    in_use: dict[str, Task] = {"tagger": "tagger", "sections": "sections", "similarity": "similarity"}
    return read_card(Path(model)).task if is_model(Path(model)) else in_use.get(model, "reversal")


def _test_file(data: Path) -> Path:
    from pauta.evaluation.annotations import annotated_file

    if file := annotated_file(data, "test") if data.is_dir() else data:
        return file
    raise click.UsageError(f"{data} has no test file.")


def _of_small_head(task: Task, model: str, data: Path) -> dict[str, float]:
    from pauta.evaluation.sections import evaluate_sections
    from pauta.evaluation.similarity import evaluate_similarity
    from pauta.evaluation.tasks import evaluate_tasks
    from pauta.ml.card import is_model
    from pauta.pipeline.analyse import Analyser
    from pauta.pipeline.extras import model_in_use

    settings = current_settings()
    folder = Path(model) if is_model(Path(model)) else model_in_use(settings, task)
    if task == "tasks":
        return evaluate_tasks(data, Analyser(settings), folder)
    measure = evaluate_sections if task == "sections" else evaluate_similarity
    return measure(_test_file(data), Analyser(settings), folder)


def _of_tagger(model: str, data: Path) -> dict[str, float]:
    from pauta.evaluation.anonymization import evaluate_anonymization
    from pauta.masking import load_policy
    from pauta.ml.card import is_model
    from pauta.pipeline.analyse import Analyser

    settings = current_settings(tagger=model if is_model(Path(model)) else None)
    return evaluate_anonymization(_test_file(data), Analyser(settings).tag, load_policy(settings.policy))


def _of_reversal(models: tuple[str, ...], data: Path | None, options: dict[str, Any]) -> Report:
    from pauta.evaluation.trial import Trial, model_folders, run_trial

    folders, columns = model_folders(models), take_columns(options)
    return run_trial(Trial(folders, **options), _held_out(folders, data, columns), current_settings())


def _held_out(folders: list[Path], data: Path | None, columns: Columns) -> HeldOut:
    from pauta.evaluation import held_out
    from pauta.evaluation.seen import read_seen

    seen = set[bytes]().union(*map(read_seen, folders)) if folders else None
    if data:
        return held_out.from_files(data, columns, seen)
    from pauta import local
    from pauta.evaluation.archive import archive_examples
    from pauta.store.engine import database

    with local.services(current_settings()) as settings, database(settings).connect() as connection:
        return held_out.from_examples(*archive_examples(connection), seen)


def _print_report(report: Report, as_json: bool, html: Path | None) -> None:
    from pauta.evaluation.page import as_html
    from pauta.evaluation.tables import as_text

    click.echo(json.dumps(asdict(report)) if as_json else as_text(report))
    if html:
        html.write_text(as_html(report), encoding="utf-8")


def _print_figures(figures: dict[str, float], as_json: bool, style: str) -> None:
    """A figure named `<measure>_of` is the count that the measure is a share of."""
    lines = [
        f"{name.replace('_', ' '):<{max(map(len, figures))}}{figure:{style}}"
        + (f" of {figures[f'{name}_of']:,}" if f"{name}_of" in figures else "")
        for name, figure in figures.items()
        if not name.endswith("_of")
    ]
    click.echo(json.dumps(figures) if as_json else "\n".join(lines))
