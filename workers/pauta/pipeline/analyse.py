"""What the models say of documents: their entities, and a score or the reason why there is none."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from pauta.masking import Policy, anonymize
from pauta.ml.cache import digest
from pauta.ml.card import BUNDLED_TAGGER, Card, bundled_reversal, is_model, read_card
from pauta.pipeline import extras
from pauta.pipeline.passages import in_original, strongest_passages
from pauta.records import Anonymized, Entity, Findings, Inference, MaskContext, Prediction, Strategy, Text
from pauta.settings import Settings

if TYPE_CHECKING:
    from pauta.ml.engine import Engine, Reading, Request
    from pauta.ml.runtime import Runtime

FEWEST_WORDS = 20
NOT_VALIDATED = "This model is not validated for your court."
_FEWEST_CHARACTERS = 40
_SLICE_CHARACTERS = 60_000
_WORD = re.compile(r"\S+")


def runtime_for(settings: Settings) -> Runtime:
    from pauta.ml.runtime import Runtime

    return Runtime.choose(settings.cache, settings.device, settings.precision == "fp32", settings.threads)


def masked_for_model(text: Text, entities: Sequence[Entity], strategy: Strategy) -> Anonymized:
    """The default policy, whatever the court's own: a model must be served what it was trained on."""
    return anonymize(text, entities, Policy(strategy=strategy), MaskContext())


class Analyser:
    """`reversal_models` outrank the starters. `settings.reversal_model` outranks both, and turns the starters off."""

    def __init__(self, settings: Settings, reversal_models: Mapping[str, Path] | None = None) -> None:
        self.settings = settings
        self.tagger = settings.tagger or str(BUNDLED_TAGGER)
        starters = {} if settings.reversal_model else bundled_reversal()
        folders = [*starters.values(), *(reversal_models or {}).values(), settings.reversal_model]
        cards = {folder: read_card(folder, "reversal") for folder in folders if folder}
        self.models = {card.language: (folder, card) for folder, card in cards.items()}
        tagger = read_card(Path(self.tagger), "tagger") if is_model(Path(self.tagger)) else None
        self.tagger_version = tagger.version if tagger else self.tagger
        self.extras = extras.in_pipeline(settings, tagger)
        in_use = [*(card for _, card in self.models.values()), *self.extras.values()]
        self.version = digest(self.tagger_version, sorted(card.version for card in in_use))

    def load(self) -> None:
        from pauta.ml.engine import Request

        for folder in [None, *(folder for folder, _ in self.models.values())]:
            self._engine.load(Request(True, folder, tuple(self.extras)))

    def infer(self, texts: Sequence[Text]) -> list[Inference]:
        return self._infer(texts, tag=True, score=True)

    def tag(self, texts: Sequence[Text]) -> list[tuple[Entity, ...]]:
        return [inference.entities for inference in self._infer(texts, tag=True, score=False)]

    def predict(self, texts: Sequence[Text]) -> list[Prediction]:
        return [inference.prediction for inference in self._infer(texts, tag=False, score=True)]

    def findings(self, texts: Sequence[Text], folder: Path) -> list[Findings]:
        """What one small head alone makes of each text."""
        from pauta.ml.engine import Request

        card, found = read_card(folder), [Findings()] * len(texts)
        chosen = [index for index, text in enumerate(texts) if self._applies(card, text)]
        readings = self._read([texts[index] for index in chosen], Request(False, None, (folder,)))
        for index, reading in zip(chosen, readings, strict=True):
            found[index] = extras.findings(texts[index], reading)
        return found

    def slice_count(self, text: Text) -> int:
        return max(math.ceil(len(text.content) / _SLICE_CHARACTERS), 1)

    def read_slice(self, text: Text, index: int) -> bytes:
        return self._engine.read_part(text.content, self._request(text), (index, self.slice_count(text)))

    def join_slices(self, text: Text, payloads: Sequence[bytes]) -> Inference:
        return self._inference(text, self._engine.join_parts(text.content, self._request(text), payloads))

    @cached_property
    def _engine(self) -> Engine:
        from pauta.ml.engine import Engine

        return Engine(self.tagger, runtime_for(self.settings))

    def _infer(self, texts: Sequence[Text], tag: bool, score: bool) -> list[Inference]:
        groups: dict[Request, list[int]] = defaultdict(list)
        for index, text in enumerate(texts):
            groups[self._request(text, tag, score)].append(index)
        results = {
            index: self._inference(texts[index], reading, score)
            for request, indices in groups.items()
            for index, reading in zip(indices, self._read([texts[each] for each in indices], request), strict=True)
        }
        return [results[index] for index in range(len(texts))]

    def _read(self, texts: list[Text], request: Request) -> Iterator[Reading]:
        return self._engine.read([text.content for text in texts], request)

    def _request(self, text: Text, tag: bool = True, score: bool = True) -> Request:
        from pauta.ml.engine import Request

        small = tuple(folder for folder, card in self.extras.items() if tag and score and self._applies(card, text))
        if not score or self._abstention(text):
            return Request(tag, None, small)
        folder, card = self.models[text.language]
        return Request(True, None, small) if card.masking else Request(tag, folder, small)

    @staticmethod
    def _applies(card: Card, text: Text) -> bool:
        """Length is in characters here, since some languages put no space between words."""
        known = card.task == "similarity" or text.language in card.head["languages"]
        return known and len(text.content.strip()) >= _FEWEST_CHARACTERS

    def _abstention(self, text: Text) -> str | None:
        if len(list(islice(_WORD.finditer(text.content), FEWEST_WORDS))) < FEWEST_WORDS:
            return f"Not scored: the text has fewer than {FEWEST_WORDS} words."
        if text.language is None:
            return "Not scored: the language is unknown."
        if text.language not in self.models:
            return f"Not scored: there is no reversal model for the language '{text.language}'."
        return None

    def _inference(self, text: Text, reading: Reading, score: bool = True) -> Inference:
        note = self._abstention(text)
        if note or not score:
            prediction = Prediction(None, None, reading.tokens, reading.windows, note)
        elif (card := self.models[text.language][1]).masking:
            prediction = self._predict_masked(text, masked_for_model(text, reading.entities, card.masking))
        else:
            prediction = _prediction(text, reading, card)
        return Inference(reading.entities, prediction, self.tagger_version, extras.findings(text, reading))

    def _predict_masked(self, text: Text, masked: Anonymized) -> Prediction:
        from pauta.ml.engine import Request

        folder, card = self.models[text.language]
        served = replace(text, content=masked.text)
        prediction = _prediction(served, next(self._read([served], Request(False, folder))), card)
        return replace(prediction, passages=tuple(in_original(each, masked.spans) for each in prediction.passages))


def _prediction(text: Text, reading: Reading, card: Card) -> Prediction:
    if not (score := reading.score):
        return Prediction(None, None, reading.tokens, reading.windows, "Not scored: the model can read none of it.")
    return Prediction(
        score.probability,
        "reversed" if score.probability >= card.threshold else "affirmed",
        reading.tokens,
        reading.windows,
        None if card.validated else NOT_VALIDATED,
        card.version,
        card.validated,
        strongest_passages(text, score.positions, score.influences),
    )
