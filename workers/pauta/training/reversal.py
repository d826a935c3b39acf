"""`pauta train reversal`: try each design, let the dev split choose, calibrate there, and test once."""

from collections import Counter
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.special import expit

from pauta.errors import InputError
from pauta.evaluation.metrics import beats_base_rate, best_threshold, estimate, measure
from pauta.evaluation.seen import write_seen
from pauta.evaluation.splits import Example, Splits
from pauta.evaluation.trial import without_outcome_sentences
from pauta.languages import language_code
from pauta.ml.card import Card
from pauta.ml.ngrams import Ngrams, train_ngrams
from pauta.ml.states import StateCache
from pauta.ml.train_reversal import Case, calibrate, predict_logits, train_ubert
from pauta.ml.train_windows import windows_of
from pauta.ml.ubert import Design, Ubert
from pauta.ml.weights import pack, unpack
from pauta.pipeline.analyse import Analyser, masked_for_model
from pauta.records import Strategy
from pauta.settings import Settings
from pauta.training.base import Plan, prepare, save

SYSTEMS = {
    "best": [Design(), Design("mean", "lstm"), Design("mean", "attention")],
    "ubert": [Design()],
    "bert-lstm": [Design(coverage="ends")],
    "first-window": [Design(coverage="first")],
}


@dataclass(frozen=True, slots=True)
class Recipe:
    """A `starter` is for other courts, so it is never marked as validated."""

    system: str = "best"
    language: str | None = None
    mask: Strategy | None = None
    keep_outcome_sentences: bool = False
    starter: bool = False


@dataclass(frozen=True, slots=True)
class _Split:
    cases: list[Case]
    labels: list[int]
    ngram_logits: NDArray[np.float32] | None


@dataclass(frozen=True, slots=True)
class _Candidate:
    ubert: Ubert
    packed: dict[str, torch.Tensor]
    blend: dict[str, float]
    dev: NDArray[np.float64]
    dev_scores: dict[str, float]


def make_reversal(splits: Splits, recipe: Recipe, plan: Plan, settings: Settings) -> Card:
    language = (
        language_code(recipe.language)
        or Counter(example.text.language for example in splits.train).most_common(1)[0][0]
    )
    own = _in_language(splits, language)
    if recipe.system == "bert-lstm":
        plan = replace(plan, overlap=plan.overlap or 0)
    card, states = prepare("reversal", plan, settings, own_layers=1)
    card = replace(card, language=language, masking=recipe.mask)
    texts, removed = zip(*(_prepared(part, recipe, settings) for part in (own.train, own.dev, own.test)), strict=True)
    ngrams = train_ngrams(texts[0], [example.label for example in own.train]) if recipe.system == "best" else None
    train, dev, test = (
        _encoded(part, examples, ngrams, states, card.overlap, SYSTEMS[recipe.system][0])
        for part, examples in zip(texts, (own.train, own.dev, own.test), strict=True)
    )
    states.fill([window for part in (train, dev, test) for case in part.cases for window in case.windows])
    candidates = [_candidate(design, train, dev, states, plan) for design in SYSTEMS[recipe.system]]
    best = min(candidates, key=lambda candidate: candidate.dev_scores["brier"])
    threshold = best_threshold(dev.labels, best.dev)
    tested = _probabilities(best.blend, _logits(best.ubert, test, states)) if test.cases else None
    card = replace(
        card,
        head={"design": asdict(best.ubert.design), "blend": best.blend},
        outcome_sentences_removed=not recipe.keep_outcome_sentences,
        threshold=threshold,
        validated=not recipe.starter and tested is not None and beats_base_rate(test.labels, tested),
        scores={"dev": _scores(dev.labels, best.dev, threshold), "test": _scores(test.labels, tested, threshold)},
    )
    linear = {f"ngrams.{name}": torch.from_numpy(array) for name, array in asdict(ngrams).items()} if ngrams else {}
    card = save(
        plan,
        card,
        best.packed | linear,
        documents={"train": len(own.train), "dev": len(own.dev), "test": len(own.test), "left_out": own.left_out},
        split=own.method,
        outcome_sentences_removed=sum(removed),
        candidates=[asdict(each.ubert.design) | each.dev_scores for each in candidates],
    )
    if not recipe.starter:  # A starter is published, and a case number can be guessed from its hash.
        write_seen(plan.out, splits.train + splits.dev)
    return card


def _in_language(splits: Splits, language: str | None) -> Splits:
    """A model serves one language. Short texts whose language can't be told are taken to be in it."""
    if language is None:
        raise InputError("Can't tell the language of these texts. Name it with --language, such as --language pt.")
    parts = splits.train, splits.dev, splits.test
    train, dev, test = ([each for each in part if each.text.language in (language, None)] for part in parts)
    left_out = splits.left_out + sum(map(len, parts)) - len(train) - len(dev) - len(test)
    return Splits(train, dev, test, splits.method, left_out)


def _prepared(examples: list[Example], recipe: Recipe, settings: Settings) -> tuple[list[str], int]:
    """The texts as the model reads them, and how many sentences were removed for giving the outcome away."""
    kept, removed = (examples, 0) if recipe.keep_outcome_sentences else without_outcome_sentences(examples)
    texts = [example.text for example in kept]
    if recipe.mask:
        tagged = zip(texts, Analyser(settings).tag(texts), strict=True)
        return [masked_for_model(text, entities, recipe.mask).text for text, entities in tagged], removed
    return [text.content for text in texts], removed


def _encoded(
    texts: list[str], examples: list[Example], ngrams: Ngrams | None, states: StateCache, overlap: int, design: Design
) -> _Split:
    labels = [example.label for example in examples]
    windows = (windows_of(text, states, overlap, design.coverage) for text in texts)
    cases = [Case(own, label) for own, label in zip(windows, labels, strict=True)]
    logits = np.array([ngrams.influence(text)[1].sum() for text in texts], dtype=np.float32) if ngrams else None
    return _Split(cases, labels, logits)


def _candidate(design: Design, train: _Split, dev: _Split, states: StateCache, plan: Plan) -> _Candidate:
    torch.manual_seed(plan.seed)
    ubert = Ubert(states.trunk.encoder, states.depth, design)
    pretrained = ubert.pretrained()
    train_ubert(ubert, train.cases, dev.cases, states, plan.epochs, plan.learning_rate, plan.seed)
    packed = pack(ubert.state_dict(), pretrained)
    ubert.load_state_dict(unpack(packed, pretrained))  # Calibrate and test the weights as they will be stored.
    logits = _logits(ubert, dev, states)
    blend = calibrate(logits, dev.labels)
    probabilities = _probabilities(blend, logits)
    alone = measure(dev.labels, logits["ubert"] > 0, expit(logits["ubert"]))
    blended = measure(dev.labels, probabilities >= 0.5, probabilities)
    scores = {"brier": blended["brier"], "auc": blended["auc"], "auc_without_ngrams": alone["auc"]}
    return _Candidate(ubert, packed, blend, probabilities, {name: round(value, 4) for name, value in scores.items()})


def _logits(ubert: Ubert, split: _Split, states: StateCache) -> dict[str, NDArray[np.float32]]:
    neural = {"ubert": predict_logits(ubert, split.cases, states)}
    return neural if split.ngram_logits is None else neural | {"ngrams": split.ngram_logits}


def _probabilities(blend: dict[str, float], logits: dict[str, NDArray[np.float32]]) -> NDArray[np.float64]:
    return np.asarray(expit(blend["intercept"] + sum(blend[name] * own.astype(float) for name, own in logits.items())))


def _scores(labels: list[int], probabilities: NDArray[np.float64] | None, threshold: float) -> dict[str, Any]:
    if probabilities is None:
        return {}
    estimates = estimate(labels, probabilities >= threshold, probabilities)
    shown = {name: estimates[name] for name in ("mcc", "macro_f1", "auc", "brier") if name in estimates}
    return {name: {key: round(value, 4) for key, value in asdict(own).items()} for name, own in shown.items()}
