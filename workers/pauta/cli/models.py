"""`pauta models`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from pauta.cli.administer import administering, print_table
from pauta.cli.base import cli, current_settings

if TYPE_CHECKING:
    from pauta.store.models import Model


@cli.group(invoke_without_command=True)
@click.pass_context
def models(context: click.Context) -> None:
    """List, activate and roll back the reversal models."""
    if context.invoked_subcommand is None:
        context.invoke(list_)


@models.command("list")
def list_() -> None:
    """Show each language's models, and which is active."""
    from pauta.store.models import list_models

    with administering() as connection:
        print_table(["language", "version", "active", "validated", "added"], map(_row, list_models(connection)))
    _warn_of_override()


@models.command()
@click.argument("model")
def activate(model: str) -> None:
    """Score its language with MODEL from now on: a folder made by `pauta train`, or a version in the list."""
    from pauta.store import models as store

    if is_folder := Path(model).exists():
        _try_out(Path(model))
    with administering() as connection:
        active = store.activate(connection, store.add(connection, Path(model)) if is_folder else model)
    _announce(active.language, active)


@models.command()
@click.argument("language", required=False)
def rollback(language: str | None) -> None:
    """Go back to the model that LANGUAGE had before. With none, undo the latest activation."""
    from pauta.store.models import roll_back

    with administering() as connection:
        language, active = roll_back(connection, language and language.lower())
    _announce(language, active)


def _try_out(folder: Path) -> None:
    """A model that doesn't load would stop every worker."""
    from pauta.pipeline.analyse import Analyser

    Analyser(current_settings(reversal_model=folder)).load()


def _row(model: Model) -> list[str]:
    added = f"{model.added.astimezone():%Y-%m-%d %H:%M}" if model.added else "bundled"
    return [model.language, model.version, "yes" * model.active, "yes" if model.validated else "no", added]


def _announce(language: str, active: Model | None) -> None:
    if active:
        caveat = "" if active.validated else ", which is not validated for your court"
        click.echo(f"Documents in '{language}' are now scored by {active.version}{caveat}.")
    else:
        click.echo(f"Documents in '{language}' now have no model, and get no score.")
    click.echo(f"For those already done, run `pauta reprocess --language {language}`.")
    _warn_of_override()


def _warn_of_override() -> None:
    if folder := current_settings().reversal_model:
        click.echo(f"Where the setting reversal_model is given ({folder}), it wins for its language.", err=True)
