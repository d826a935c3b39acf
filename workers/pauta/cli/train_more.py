"""`pauta train sections`, `similarity`, `tasks` and `encoder`."""

from collections.abc import Generator
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from pauta.cli.base import current_settings
from pauta.cli.train import DATA, make_plan, plan_options, report, train


@train.command()
@click.argument("data", nargs=-1, required=True, type=DATA)
@plan_options(epochs=12, rate=2e-3)
def sections(data: tuple[Path, ...], **plan: Any) -> None:
    """Train a section model on JSONL with spans.

    Each DATA is a file, or a folder with train, dev and test files.
    """
    from pauta.training.heads import make_sections

    report(make_sections(data, make_plan(plan), current_settings()), plan["out"])


@train.command()
@click.argument("data", nargs=-1, required=True, type=DATA)
@plan_options(without=("--epochs", "--learning-rate", "--seed"))
def similarity(data: tuple[Path, ...], **plan: Any) -> None:
    """Fit the vectors behind similar cases to unlabelled texts.

    Each DATA is a file with a text column, or a folder with train, dev and test files.
    """
    from pauta.training.heads import make_similarity

    report(make_similarity(data, make_plan(plan), current_settings()), plan["out"])


@train.command()
@click.argument("data", type=DATA)
@click.option("--tasks", "declared", required=True, type=DATA, help="A TOML file that declares the tasks.")
@plan_options(epochs=12)
def tasks(data: Path, declared: Path, **plan: Any) -> None:
    """Train your own judgment tasks, such as charges, articles and a term.

    DATA has a text column and a column for each task. It is a file, or a folder with train, dev and test files.
    """
    from pauta.training.heads import make_tasks

    card = make_tasks(data, declared, make_plan(plan), current_settings())
    report(card, plan["out"])
    for name in (question["name"] for question in card.head["questions"]):
        verdict = "Validated: it beats" if name in card.head["validated"] else "Not validated: it doesn't surely beat"
        click.echo(f"{name}. {verdict} the commonest answer on the test split.")


@train.command()
@click.argument("data", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--from-db", is_flag=True, help="Learn from the anonymized text in the database, instead of DATA.")
@click.option("--max-tokens", type=click.IntRange(1), help="Stop taking documents at this many tokens.")
@plan_options(epochs=1, rate=5e-5, without=("--depth", "--overlap", "--cache-gb"))
def encoder(data: Path | None, from_db: bool, max_tokens: int | None, **options: Any) -> None:
    """Continue an encoder's masked-language training on your own decisions.

    DATA is a file with a text column, and is anonymized first. Give the result to --encoder when you train a model.
    """
    if bool(data) == from_db:
        raise click.UsageError("Give either DATA or --from-db.")
    from pauta.training.encoder import adapt_encoder, anonymized_rows

    plan, settings = make_plan(options), current_settings()
    with closing(anonymized_rows(data, settings, plan.seed) if data else _released(plan.seed)) as texts:
        done = adapt_encoder(texts, plan, settings, max_tokens)
    before, after = done.perplexities
    click.echo(f"Wrote an encoder to {plan.out}, after {done.tokens:,} tokens an epoch.")
    click.echo(
        f"Perplexity on {done.held_out_tokens:,} held-out tokens: {before:.2f} before and {after:.2f} after "
        f"({after / before - 1:+.0%})."
    )
    for first, second in done.gaps:
        guesses = f"before: {', '.join(first.guesses)}\n  after:  {', '.join(second.guesses)}"
        click.echo(f"\n{first.passage}\n  hidden: {first.word}\n  {guesses}")


def _released(seed: int) -> Generator[str]:
    from pauta.cli.administer import administering
    from pauta.store.examples import released_texts

    with administering() as connection:
        yield from released_texts(connection, seed)
