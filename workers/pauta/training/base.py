"""What the training of every head has in common."""

import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence, Sized
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from torch import Tensor

from pauta.errors import InputError
from pauta.evaluation.annotations import annotated_file
from pauta.ml import hub
from pauta.ml.cache import digest
from pauta.ml.card import BUNDLED_TAGGER, Card, Task, is_model, read_card, write_card
from pauta.ml.encoder import Encoder
from pauta.ml.states import StateCache
from pauta.ml.tokens import PREPARATION
from pauta.ml.trunk import Trunk
from pauta.ml.weights import write_weights
from pauta.ml.windows import PAPER_OVERLAP
from pauta.pipeline.analyse import runtime_for
from pauta.settings import Settings

ENCODER = "google-bert/bert-base-multilingual-cased"


@dataclass(frozen=True, slots=True)
class Plan:
    """What is left as None follows the tagger in use, so that the new model shares its pass."""

    out: Path
    command: str
    encoder: str | None = None
    depth: int | None = None
    overlap: int | None = None
    epochs: int = 4
    learning_rate: float = 3e-4
    seed: int = 0
    cache_gb: float = 20


def tagger_folder(settings: Settings) -> Path | None:
    folder = Path(settings.tagger or BUNDLED_TAGGER)
    return folder if is_model(folder) else None


def chosen_encoder(plan: Plan, settings: Settings) -> tuple[str, str, Card | None]:
    """Its name and revision, and the tagger's card if that is on the same encoder."""
    folder = tagger_folder(settings)
    like = read_card(folder) if folder else None
    name = plan.encoder or (like.encoder if like else ENCODER)
    name = str(Path(name).resolve()) if Path(name).is_dir() else name
    return (name, like.revision, like) if like and like.encoder == name else (name, hub.revision_of(name), None)


def prepare(task: Task, plan: Plan, settings: Settings, own_layers: int) -> tuple[Card, StateCache]:
    """The new model's card so far, and the frozen trunk under it."""
    if plan.out.exists() and not is_model(plan.out) and (plan.out.is_file() or any(plan.out.iterdir())):
        raise InputError(f"{plan.out} holds something other than a model. Give --out a new folder.")
    plan.out.mkdir(parents=True, exist_ok=True)
    name, revision, like = chosen_encoder(plan, settings)
    encoder = Encoder.load(name, revision, settings.cache)
    size, deepest = encoder.geometry.window_size, encoder.geometry.n_layers - own_layers
    depth = plan.depth or min(like.depth if like else encoder.geometry.n_layers // 2, deepest)
    overlap = plan.overlap if plan.overlap is not None else like.overlap if like else min(PAPER_OVERLAP, size)
    if not 0 < depth <= deepest or overlap > size:
        raise InputError(f"With {name}, --depth can be from 1 to {deepest}, and --overlap up to {size}.")
    card = Card(task, name, revision, PREPARATION, overlap, depth, head={})
    return card, StateCache(Trunk(encoder, runtime_for(settings)), depth, plan.cache_gb)


def save(plan: Plan, card: Card, packed: dict[str, Tensor], **training: Any) -> Card:
    weights = write_weights(plan.out, packed)
    identity = digest(weights, card.pass_key, card.depth, card.masking, json.dumps(card.head, sort_keys=True))
    version = "-".join(filter(None, [card.task, card.language, identity[:10]]))
    card = replace(card, version=version, training={"command": plan.command, **training})
    write_card(plan.out, card)
    return card


def with_scores(plan: Plan, card: Card, sources: Sequence[Path], measure: Callable[[Path], dict[str, float]]) -> Card:
    """The saved card, with the model's figures on each source's dev and test files."""
    files = {f"{source.name} {name}": annotated_file(source, name) for source in sources for name in ("dev", "test")}
    card = replace(card, scores={name: rounded(measure(file)) for name, file in files.items() if file})
    write_card(plan.out, card)
    return card


def counted(data: Mapping[Path, Sized]) -> dict[str, int]:
    """By the last part of each path, since a card travels and paths can name people."""
    return dict(sum((Counter({source.name: len(own)}) for source, own in data.items()), Counter()))


def rounded(scores: dict[str, float]) -> dict[str, float]:
    return {name: round(score, 4) for name, score in scores.items()}
