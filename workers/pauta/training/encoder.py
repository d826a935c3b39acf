"""`pauta train encoder`: adapting an encoder to a court's language, on anonymized text alone."""

import random
import re
from collections.abc import Generator, Iterable
from dataclasses import dataclass
from pathlib import Path

from pauta.errors import InputError
from pauta.ml.encoder import Encoder
from pauta.ml.masked_words import Gap, WordGuesser
from pauta.ml.states import Ids
from pauta.ml.windows import excerpts
from pauta.pipeline import standalone
from pauta.pipeline.analyse import Analyser, runtime_for
from pauta.settings import Settings
from pauta.training.base import Plan, chosen_encoder

_HELD_OUT_EVERY = 8
_MOST_HELD_OUT_WINDOWS = 200
_SAMPLES = 3
# Masks are easy to guess, so learning them would lower the perplexity and teach nothing.
_MASK = re.compile(r"\[[A-Z][A-Z_\d]*\]|OMISSIS")


@dataclass(frozen=True, slots=True)
class Adaptation:
    """Perplexities and gaps are on held-out documents: before the training, and after."""

    tokens: int
    held_out_tokens: int
    perplexities: tuple[float, float]
    gaps: list[tuple[Gap, Gap]]


def anonymized_rows(file: Path, settings: Settings, seed: int) -> Generator[str]:
    """In random order, leaving out what would be withheld: an encoder can memorize what it reads."""
    documents = list(standalone.from_rows(file))
    random.Random(seed).shuffle(documents)
    results = (result for _, result in standalone.anonymize(documents, Analyser(settings)))
    return (result.text for result in results if not (result.secret or result.review_reasons))


def adapt_encoder(texts: Iterable[str], plan: Plan, settings: Settings, max_tokens: int | None) -> Adaptation:
    if plan.out.exists() and (plan.out.is_file() or any(plan.out.iterdir())):
        raise InputError(f"{plan.out} is not empty. Give --out a new folder.")
    plan.out.mkdir(parents=True, exist_ok=True)
    name, revision, _ = chosen_encoder(plan, settings)
    encoder = Encoder.load(name, revision, settings.cache)
    train, held_out = _windows(texts, encoder, max_tokens)
    guesser, samples = WordGuesser(name, revision, encoder, runtime_for(settings)), held_out[:_SAMPLES]
    before, first_gaps = guesser.perplexity(held_out), [guesser.gap(window) for window in samples]
    guesser.learn(train, plan.epochs, plan.learning_rate, plan.seed)
    guesser.save(plan.out)
    gaps = list(zip(first_gaps, map(guesser.gap, samples), strict=True))
    return Adaptation(sum(map(len, train)), sum(map(len, held_out)), (before, guesser.perplexity(held_out)), gaps)


def _windows(texts: Iterable[str], encoder: Encoder, max_tokens: int | None) -> tuple[list[Ids], list[Ids]]:
    """No document is on both sides."""
    train: list[Ids] = []
    held_out: list[Ids] = []
    n_tokens = 0
    for number, text in enumerate(texts):
        tokens = encoder.splitter.split(_MASK.sub("", text))
        windows = [excerpt.ids for excerpt in excerpts(tokens, encoder.geometry.window_size, overlap=0)]
        if number % _HELD_OUT_EVERY == 0 and len(held_out) < _MOST_HELD_OUT_WINDOWS:
            held_out += windows
        else:
            train += windows
            n_tokens += len(tokens)
        if max_tokens and n_tokens >= max_tokens:
            break
    if not (train and held_out):
        raise InputError("Training needs at least two anonymized documents that are neither secret nor in review.")
    return train, random.Random(0).sample(held_out, min(len(held_out), _MOST_HELD_OUT_WINDOWS))
