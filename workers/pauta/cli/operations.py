"""`pauta retry`, `reprocess`, `pause`, `resume`, `cancel` and `forget`."""

import sys
from functools import partial
from typing import TYPE_CHECKING

import click

from pauta.cli.base import cli, current_settings
from pauta.cli.run import work_off_if_embedded
from pauta.cli.status import open_ledger

if TYPE_CHECKING:
    import sqlalchemy as sa

    from pauta.store.ledger import Stage
    from pauta.store.redo import Redone

_documents = click.argument("documents", nargs=-1)
_urgent = click.option("--urgent", is_flag=True, help="Put these documents ahead of other work.")
_BATCH = click.IntRange(1, 2**63 - 1)


@cli.command()
@_documents
@click.option("--reason", help="Only those with this cause, as `pauta status` names it.")
@_urgent
def retry(documents: tuple[str, ...], reason: str | None, urgent: bool) -> None:
    """Try quarantined DOCUMENTS (ids or hashes) again: all of them if none is named."""
    from pauta.store import redo

    with open_ledger() as engine:
        redone = redo.retry(engine, documents, reason, urgent)
        _carry_out(
            redone, "No such document is quarantined. A file refused at ingest is retried by ingesting it again."
        )


@cli.command()
@_documents
@click.option(
    "--from",
    "stage",
    type=click.Choice(["convert", "infer", "mask"], case_sensitive=False),
    default="infer",
    show_default=True,
    help="convert reads the originals again, infer scores and tags again, mask only applies the policy again.",
)
@click.option("--language", help="Only documents in this language, such as pt.")
@_urgent
def reprocess(documents: tuple[str, ...], stage: Stage, language: str | None, urgent: bool) -> None:
    """Process finished DOCUMENTS (ids or hashes) again: all of them if none is named. Earlier scores are kept."""
    from pauta.store import redo

    with open_ledger() as engine:
        _carry_out(
            redo.reprocess(engine, documents, stage, language and language.lower(), urgent), "No such document is done."
        )


@cli.command()
@click.argument("batches", nargs=-1, type=_BATCH)
def pause(batches: tuple[int, ...]) -> None:
    """Hold back the work of BATCHES, or of all batches. `pauta status` lists them."""
    with open_ledger() as engine:
        _set_paused(engine, batches, paused=True)


@cli.command()
@click.argument("batches", nargs=-1, type=_BATCH)
def resume(batches: tuple[int, ...]) -> None:
    """Go on with paused BATCHES, or with all of them."""
    with open_ledger() as engine:
        _set_paused(engine, batches, paused=False)
        work_off_if_embedded()


@cli.command()
@click.argument("batch", type=_BATCH)
def cancel(batch: int) -> None:
    """Drop the work left in BATCH. What is done stays, and the rest counts as skipped."""
    from pauta.store import batches
    from pauta.store.engine import transact

    with open_ledger() as engine:
        count = transact(engine, partial(batches.cancel, batch_id=batch))
    click.echo(f"Cancelled batch {batch}: {_plural(count)}.")


@cli.command()
@_documents
@click.option("--case", metavar="NUMBER", help="Erase this case, its metadata and all its documents.")
@click.option("--court", help="The case's court, if several have its number.")
@click.option("--yes", is_flag=True, help="Don't ask first.")
def forget(documents: tuple[str, ...], case: str | None, court: str | None, yes: bool) -> None:
    """Erase DOCUMENTS (ids or hashes) or a case for good: rows, originals and cached training data."""
    from pauta.ml.cache import forget_training_data
    from pauta.store import forget, selection
    from pauta.store.engine import transact
    from pauta.store.originals import Originals

    if bool(documents) == bool(case) or (court and not case):
        raise click.UsageError("Name either documents, or one case with --case.")
    if not yes and sys.stdin.isatty():
        click.confirm(f"Erase {f'case {case}' if case else _plural(len(documents))} for good?", abort=True, err=True)
    settings = current_settings()
    originals = Originals(settings)

    def erase(connection: sa.Connection) -> forget.Erased:
        if case:
            return forget.forget_case(connection, originals, selection.find_case(connection, case, court))
        return forget.forget_documents(connection, originals, selection.find_documents(connection, documents))

    with open_ledger() as engine:
        erased = transact(engine, erase)
    forget_training_data(settings.cache)
    click.echo(f"Erased {'the case and ' * bool(case)}{_plural(erased.documents)}.")
    if erased.withdrawn:
        click.echo(
            f"Withheld {_plural(erased.withdrawn)} of the same case until a worker or `pauta run` masks them again."
        )


def _set_paused(engine: sa.Engine, batch_ids: tuple[int, ...], paused: bool) -> None:
    from pauta.store import batches
    from pauta.store.engine import transact

    if not (chosen := batch_ids or sorted(transact(engine, batches.with_work))):
        click.echo("No batch has work left.")
    for batch_id in chosen:
        count = transact(engine, partial(batches.set_paused, batch_id=batch_id, paused=paused))
        click.echo(f"{'Paused' if paused else 'Resumed'} batch {batch_id}: {_plural(count)}.")


def _carry_out(redone: Redone, if_none: str) -> None:
    click.echo(f"Queued {_plural(redone.documents)} as batch {redone.batch_id}." if redone.documents else if_none)
    if redone.documents:
        work_off_if_embedded()


def _plural(count: int) -> str:
    return f"{count:,} document{'s' * (count != 1)}"
