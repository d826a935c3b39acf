"""`pauta train`."""

import json
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pauta.cli.base import cli, current_settings

if TYPE_CHECKING:
    from pauta.ml.card import Card
    from pauta.training.base import Plan

_DATA = click.Path(exists=True, path_type=Path)


@cli.group()
def train() -> None:
    """Train a reversal model or the entity tagger."""


def _plan_options(epochs: int) -> Callable[[Callable[..., None]], Callable[..., None]]:
    options = [
        click.option("--out", required=True, type=click.Path(path_type=Path), help="The folder to write the model to."),
        click.option("--encoder", help="A BERT-like hub model or folder.  [default: the tagger's]"),
        click.option("--depth", type=click.IntRange(1), help="Frozen layers under the head.  [default: the tagger's]"),
        click.option("--overlap", type=click.IntRange(0), help="uBERT's z.  [default: the tagger's]"),
        click.option("--epochs", type=click.IntRange(1), default=epochs, show_default=True),
        click.option("--learning-rate", type=click.FloatRange(0, 1, min_open=True), default=3e-4, show_default=True),
        click.option("--seed", type=click.IntRange(0, 2**32), default=0, show_default=True),
        click.option(
            "--cache-gb", type=click.FloatRange(0), default=20, show_default=True, help="Disk for the trunk's output."
        ),
    ]

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


@train.command()
@click.argument("data", nargs=-1, required=True, type=_DATA)
@_plan_options(epochs=4)
@click.option("--layers", type=click.IntRange(1), default=2, show_default=True, help="The tagger's own layers.")
@click.option("--from-scratch", is_flag=True, help="Start from the encoder rather than from the tagger in use.")
def tagger(data: tuple[Path, ...], layers: int, from_scratch: bool, **plan: Any) -> None:
    """Fine-tune the tagger on Doccano JSONL, JSONL with spans, or CoNLL.

    Each DATA is a file, or a folder with train, dev and test files.
    """
    from pauta.training.tagger import make_tagger

    _report(make_tagger(data, _plan(plan), current_settings(), layers, from_scratch), plan["out"])


def _plan(options: dict[str, Any]) -> "Plan":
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


def _report(card: "Card", out: Path) -> None:
    click.echo(f"Wrote {card.version} to {out}.")
    for name, scores in card.scores.items():
        click.echo(f"{name}: {json.dumps(scores)}")
