"""`pauta train tagger`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch

from pauta.evaluation.annotations import read_annotated, training_file
from pauta.ml.card import Card, read_card
from pauta.ml.engine import Engine, Request
from pauta.ml.entity_scores import entity_scores
from pauta.ml.heads import load_tagger
from pauta.ml.labels import LABELS
from pauta.ml.tagger import Tagger
from pauta.ml.train_tagger import train_tagger
from pauta.ml.weights import pack
from pauta.settings import Settings
from pauta.training.base import Plan, counted, prepare, save, tagger_folder, with_scores


def make_tagger(sources: Sequence[Path], plan: Plan, settings: Settings, n_layers: int, from_scratch: bool) -> Card:
    """Fine-tunes the tagger in use when it has the same shape; else starts from the encoder."""
    data = {source: read_annotated(training_file(source)) for source in sources}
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
        documents=counted(data),
        fine_tuned_from=read_card(parent).version if parent else None,
    )
    return with_scores(plan, card, sources, partial(_scores, Engine(str(plan.out), states.trunk.runtime)))


def _parent(settings: Settings, card: Card, n_layers: int) -> Path | None:
    if folder := tagger_folder(settings):
        theirs = read_card(folder, "tagger")
        if (theirs.revision, theirs.depth, theirs.head["layers"]) == (card.revision, card.depth, n_layers):
            return folder
    return None


def _scores(engine: Engine, file: Path) -> dict[str, float]:
    documents = read_annotated(file)
    readings = engine.read([document.text for document in documents], Request(tag=True, reversal=None))
    return entity_scores(documents, [reading.entities for reading in readings])
