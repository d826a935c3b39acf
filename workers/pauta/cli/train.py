"""`pauta train`."""

import shlex
from collections.abc import Callable, Collection
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pauta.cli.base import cli, current_settings
from pauta.cli.evaluate import column_options, take_columns

if TYPE_CHECKING:
    from pauta.evaluation.splits import Method, Splits
    from pauta.ml.card import Card
    from pauta.settings import Settings
    from pauta.training.base import Plan

DATA = click.Path(exists=True, path_type=Path)


@cli.group()
def train() -> None:
    """Train a reversal model, the entity tagger, a smaller head or the encoder."""


def plan_options(
    epochs: int = 4, rate: float = 3e-4, without: Collection[str] = ()
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    options: dict[str, dict[str, Any]] = {
        "--out": {"required": True, "type": click.Path(path_type=Path), "help": "The folder to write the model to."},
        "--encoder": {"help": "A BERT-like hub model or folder.  [default: the tagger's]"},
        "--depth": {"type": click.IntRange(1), "help": "Frozen layers under the head.  [default: the tagger's]"},
        "--overlap": {"type": click.IntRange(0), "help": "uBERT's z.  [default: the tagger's]"},
        "--epochs": {"type": click.IntRange(1), "default": epochs},
        "--learning-rate": {"type": click.FloatRange(0, 1, min_open=True), "default": rate},
        "--seed": {"type": click.IntRange(0, 2**32), "default": 0},
        "--cache-gb": {"type": click.FloatRange(0), "default": 20, "help": "Disk for the trunk's output."},
    }

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        for name in reversed(options):
            command = command if name in without else click.option(name, show_default=True, **options[name])(command)
        return command

    return decorate


@train.command()
@click.argument("data", required=False, type=DATA)
@plan_options()
@click.option("--from-db", is_flag=True, help="Learn from the decided cases in the database, instead of DATA.")
@column_options
@click.option("--split", type=click.Choice(["time", "random"]), default="time", show_default=True)
@click.option(
    "--system",
    type=click.Choice(["best", "ubert", "bert-lstm", "first-window"]),
    default="best",
    show_default=True,
    help="`best` lets the dev split choose among uBERT's variants, blended with n-grams. The rest are the paper's.",
)
@click.option("--language", help="The model's language, such as pt.  [default: that of most texts]")
@click.option("--mask", type=click.Choice(["omissis", "tagging"]), help="Train on masked text, and serve it.")
@click.option("--keep-outcome-sentences", is_flag=True, help="Keep sentences that give the outcome away.")
@click.option("--starter", is_flag=True, help="The model is for other courts: never mark it as validated.")
def reversal(data: Path | None, from_db: bool, split: Method, **options: Any) -> None:
    """Train a reversal model on past appeals.

    DATA is a JSONL, CSV, XLSX or Parquet file, or a folder with train, dev and test files.
    """
    if bool(data) == from_db:
        raise click.UsageError("Give either DATA or --from-db.")
    from pauta.evaluation.datasets import load_splits
    from pauta.evaluation.metrics import too_few
    from pauta.training.reversal import Recipe, make_reversal

    settings = current_settings()
    columns = take_columns(options)
    recipe = Recipe(**{field.name: options.pop(field.name) for field in fields(Recipe)})
    plan = make_plan(options)
    splits = (
        load_splits(data, columns, split, plan.seed) if data else _archive(settings, recipe.language, split, plan.seed)
    )
    card = make_reversal(splits, recipe, plan, settings)
    report(card, plan.out)
    if card.validated:
        click.echo("Validated: it beats the base rate on the test split.")
    elif recipe.starter:
        click.echo("Not validated: it is a starter.")
    elif too_few(len(splits.test), sum(example.label for example in splits.test)):
        click.echo("Not validated: the test split has too few cases to judge by. Train with more.")
    else:
        click.echo("Not validated: it doesn't surely beat the base rate on the test split.")


def _archive(settings: Settings, language: str | None, method: Method, seed: int) -> Splits:
    from pauta import local
    from pauta.evaluation.archive import archive_splits
    from pauta.store.engine import database

    with local.services(settings) as running, database(running).connect() as connection:
        return archive_splits(connection, language, method, seed)


@train.command()
@click.argument("data", nargs=-1, required=True, type=DATA)
@plan_options()
@click.option("--layers", type=click.IntRange(1), default=2, show_default=True, help="The tagger's own layers.")
@click.option("--from-scratch", is_flag=True, help="Start from the encoder rather than from the tagger in use.")
def tagger(data: tuple[Path, ...], layers: int, from_scratch: bool, **plan: Any) -> None:
    """Fine-tune the tagger on Doccano JSONL, JSONL with spans, or CoNLL.

    Each DATA is a file, or a folder with train, dev and test files.
    """
    from pauta.training.tagger import make_tagger

    report(make_tagger(data, make_plan(plan), current_settings(), layers, from_scratch), plan["out"])


def make_plan(options: dict[str, Any]) -> Plan:
    from pauta.training.base import Plan

    return Plan(command=_command(), **options)


def _command() -> str:
    """The command as given, with paths cut to their last part: a model folder travels, and paths can name people."""
    context, words = click.get_current_context(), []
    for parameter in context.command.params:
        value = context.params.get(parameter.name or "")
        if context.get_parameter_source(parameter.name or "") is click.core.ParameterSource.COMMANDLINE:
            flag = parameter.opts if value is not False else parameter.secondary_opts
            words += flag[:1] if isinstance(parameter, click.Option) else []
            values = [] if isinstance(value, bool) else value if isinstance(value, tuple) else [value]
            words += [each.name if isinstance(each, Path) else str(each) for each in values]
    return f"{context.command_path} {shlex.join(words)}"


def report(card: Card, out: Path) -> None:
    click.echo(f"Wrote {card.version} to {out}.")
    counts = ", ".join(f"{name.replace('_', ' ')} {count}" for name, count in card.training["documents"].items())
    click.echo(f"Documents: {counts}.")
    if card.outcome_sentences_removed:
        click.echo(f"Sentences removed for giving the outcome away: {card.training['outcome_sentences_removed']}.")
    for name, scores in card.scores.items():
        click.echo(f"{name}: " + ", ".join(f"{measure} {_figure(value)}" for measure, value in scores.items()))


def _figure(value: float | dict[str, float]) -> str:
    return "{value:.3f} ({low:.3f} to {high:.3f})".format(**value) if isinstance(value, dict) else f"{value:.3f}"
