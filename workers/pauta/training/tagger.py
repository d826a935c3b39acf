"""`pauta train tagger`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch

from pauta.errors import InputError
from pauta.evaluation.annotations import annotated_file, read_annotated
from pauta.ml.card import Card, read_card, write_card
from pauta.ml.engine import Engine, Request
from pauta.ml.entity_scores import entity_scores
from pauta.ml.heads import load_tagger
from pauta.ml.labels import LABELS, Annotated
from pauta.ml.tagger import Tagger
from pauta.ml.train_tagger import train_tagger
from pauta.ml.weights import pack
from pauta.settings import Settings
from pauta.training.base import Plan, prepare, save, tagger_folder


def make_tagger(sources: Sequence[Path], plan: Plan, settings: Settings, n_layers: int, from_scratch: bool) -> Card:
    """Fine-tunes the tagger in use when it has the same shape; else starts from the encoder."""
    data = {source: _split(source, "train") for source in sources}
    if empty := [source for source in sources if not data[source]]:
        raise InputError(f"{empty[0]} has no training file. Name one train.jsonl or train.conll, or give the file.")
    documents = [document for own in data.values() for document in own]
    card, states = prepare("tagger", plan, settings, n_layers)
    parent = None if from_scratch else _parent(settings, card, n_layers)
    torch.manual_seed(plan.seed)
    tagger = Tagger(states.trunk.encoder, card.depth, n_layers, list(LABELS))
    pretrained = tagger.pretrained()
    if parent:
        tagger = load_tagger(parent, read_card(parent), states.trunk.encoder)
    train_tagger(tagger, documents, states, plan.epochs, plan.learning_rate, plan.seed)
    card = save(
        plan,
        replace(card, head={"layers": n_layers, "labels": tagger.labels}),
        pack(tagger.state_dict(), pretrained),
        documents={source.name: len(own) for source, own in data.items()},
        fine_tuned_from=read_card(parent).version if parent else None,
    )
    card = replace(card, scores=_scores(sources, Engine(str(plan.out), states.trunk.runtime)))
    write_card(plan.out, card)
    return card


def _split(source: Path, name: str) -> list[Annotated]:
    file = annotated_file(source, name)
    return read_annotated(file) if file else []


def _parent(settings: Settings, card: Card, n_layers: int) -> Path | None:
    if folder := tagger_folder(settings):
        theirs = read_card(folder, "tagger")
        if (theirs.revision, theirs.depth, theirs.head["layers"]) == (card.revision, card.depth, n_layers):
            return folder
    return None


def _scores(sources: Sequence[Path], engine: Engine) -> dict[str, dict[str, float]]:
    scores = {}
    for source, name in ((source, name) for source in sources for name in ("dev", "test")):
        if documents := _split(source, name):
            readings = engine.read([document.text for document in documents], Request(tag=True, reversal=None))
            measured = entity_scores(documents, [reading.entities for reading in readings])
            scores[f"{source.name} {name}"] = {measure: round(value, 4) for measure, value in measured.items()}
    return scores
