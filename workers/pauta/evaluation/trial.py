"""Testing reversal models and baselines side by side, on the same text."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from tqdm import tqdm

from pauta.errors import InputError
from pauta.evaluation import baselines
from pauta.evaluation.bias import check_names
from pauta.evaluation.held_out import HeldOut
from pauta.evaluation.report import Report, make_report
from pauta.evaluation.scores import Scorer, Scores
from pauta.evaluation.splits import Example
from pauta.ml.card import Card, bundled_reversal, is_model, read_card
from pauta.pipeline.analyse import FEWEST_WORDS, Analyser
from pauta.records import Text
from pauta.rulings import remove_outcome_sentences
from pauta.settings import Settings

_TEXTS_A_CALL = 16


@dataclass(frozen=True, slots=True)
class Trial:
    """`keep_outcome_sentences` is None to prepare the text as the models' own was prepared."""

    models: Sequence[Path]
    long_context: str | None = None
    keep_outcome_sentences: bool | None = None
    swap_names: bool = False
    sample: int | None = None


def model_folders(names: Sequence[str]) -> list[Path]:
    """The folders that the command's MODEL arguments stand for, each once. Fails at once on one that isn't a model."""
    known = {"starter": list(bundled_reversal().values()), "baselines": []}
    folders = [folder for name in names for folder in known.get("" if is_model(Path(name)) else name, [Path(name)])]
    for folder in folders:
        read_card(folder, "reversal")
    return list(dict.fromkeys(folders))


def run_trial(trial: Trial, data: HeldOut, settings: Settings) -> Report:
    cards = {folder: read_card(folder, "reversal") for folder in trial.models}
    data = _sampled(data, trial.sample)
    if not _keeps_outcome_sentences(trial, cards.values()):
        data = _without_giveaways(data)
    models = {_name(folder, trial.models): (folder, card) for folder, card in cards.items()}
    scorers = {name: _model(name, *model, settings) for name, model in models.items()}
    texts = [example.text for example in data.test]
    scores = {name: scorer(texts) for name, scorer in scorers.items()}
    scorers |= _baselines(data, trial.long_context, settings)
    scores |= {name: scorer(texts) for name, scorer in scorers.items() if name not in scores}
    labels = np.array([example.label for example in data.test], dtype=float)
    lengths = np.array([len(text.content.split()) for text in texts], dtype=float)
    notes = [*data.notes, *(_about(name, card) for name, (_, card) in models.items())]
    if "tf-idf" not in scorers:
        notes.append("There is no TF-IDF baseline, since the data holds no training cases.")
    report = make_report(labels, scores, lengths, notes)
    return _with_name_swap(report, texts, scorers, settings) if trial.swap_names else report


def _sampled(data: HeldOut, size: int | None) -> HeldOut:
    if size is None or size >= len(data.test):
        return data
    note = f"Tested on a random sample of {size:,} of the {len(data.test):,} cases."
    return replace(data, test=random.Random(0).sample(data.test, size), notes=[*data.notes, note])


def _keeps_outcome_sentences(trial: Trial, cards: Iterable[Card]) -> bool:
    if trial.keep_outcome_sentences is not None:
        return trial.keep_outcome_sentences
    return {card.outcome_sentences_removed for card in cards} == {False}


def _without_giveaways(data: HeldOut) -> HeldOut:
    (train, _), (dev, _), (test, removed) = map(without_outcome_sentences, (data.train, data.dev, data.test))
    return HeldOut(train, dev, test, [*data.notes, f"Removed {removed:,} sentences that give away the outcome."])


def without_outcome_sentences(examples: Sequence[Example]) -> tuple[list[Example], int]:
    """The examples without the sentences that state a result, and how many those were."""
    cleaned = [(example, *remove_outcome_sentences(example.text)) for example in examples]
    kept = [replace(example, text=replace(example.text, content=content)) for example, content, _ in cleaned]
    return kept, sum(count for *_, count in cleaned)


def _name(folder: Path, folders: Sequence[Path]) -> str:
    """The folder's own name, unless another system has it too."""
    names = [each.resolve().name for each in folders]
    own = folder.resolve().name
    return own if names.count(own) == 1 and own not in ("majority", "tf-idf") else str(folder.resolve())


def _about(name: str, card: Card) -> str:
    text = f"{card.masking.upper()} text" if card.masking else "raw text"
    standing = "validated on its own court's cases" if card.validated else "not validated for your court"
    return f"{name} is {card.version}, which reads {text} and is {standing}."


def _model(name: str, folder: Path, card: Card, settings: Settings) -> Scorer:
    analyser = Analyser(settings.model_copy(update={"reversal_model": folder}))

    def score(texts: Sequence[Text]) -> Scores:
        # The analyser would answer for another language with the bundled model.
        own = [index for index, text in enumerate(texts) if text.language == card.language]
        probabilities = np.full(len(texts), np.nan)
        with tqdm(total=len(own), desc=f"Scoring with {name}", unit="case", delay=2, disable=None, leave=False) as bar:
            for start in range(0, len(own), _TEXTS_A_CALL):
                batch = own[start : start + _TEXTS_A_CALL]
                predictions = analyser.predict([texts[index] for index in batch])
                probabilities[batch] = np.array([each.probability for each in predictions], dtype=float)
                bar.update(len(batch))
        if np.isnan(probabilities).all():
            raise InputError(
                f"{name} scored no case: it reads '{card.language}' texts of {FEWEST_WORDS} words or more."
            )
        return Scores(np.where(np.isnan(probabilities), np.nan, probabilities >= card.threshold), probabilities)

    return score


def _baselines(data: HeldOut, long_context: str | None, settings: Settings) -> dict[str, Scorer]:
    scorers = {"majority": baselines.majority(data.train or data.test)}
    if len({example.label for example in data.train}) == 2:
        scorers["tf-idf"] = baselines.tfidf(data.train)
    if long_context and not ("tf-idf" in scorers and data.dev):
        raise InputError("--long-context needs cases to learn from. Give the data that the model was trained on.")
    if long_context:
        scorers[f"{Path(long_context).name} (long context)"] = baselines.long_context(
            long_context, data.train, data.dev, settings
        )
    return scorers


def _with_name_swap(report: Report, texts: list[Text], scorers: dict[str, Scorer], settings: Settings) -> Report:
    readers = {name: scorer for name, scorer in scorers.items() if name != "majority"}
    shifts = check_names(texts, Analyser(settings).tag(texts), readers)
    notes = [] if shifts else ["No names were swapped: no scored case names a party or a witness."]
    return replace(report, name_swap=shifts, notes=[*report.notes, *notes])
