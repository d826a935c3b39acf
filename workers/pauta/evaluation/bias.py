"""The bias check: how far a score moves when only the names in a decision change."""

import random
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pauta.evaluation.scores import Scorer, Scores
from pauta.files import fold
from pauta.languages import knowledge
from pauta.masking import apply_spans
from pauta.pipeline.analyse import masked_for_model
from pauta.records import PERSON, Entity, Span, Text

_GROUPS = ("female", "male")
_NAME_WORD = re.compile(r"[^\W\d_]{2,}")


@dataclass(frozen=True, slots=True)
class NameSwap:
    """Shifts are absolute changes in probability, over both swaps of each decision."""

    cases: int
    mean_shift: float
    p95_shift: float
    largest_shift: float
    labels_changed: float
    female_minus_male: float


def check_names(
    texts: Sequence[Text], entities: Sequence[Sequence[Entity]], scorers: Mapping[str, Scorer]
) -> dict[str, NameSwap]:
    """Scores each decision that names someone as it is, with women's names, and with men's."""
    people = zip(texts, map(_people, texts, entities, strict=False), strict=True)
    named = [(text, spans) for text, spans in people if spans and text.language in knowledge("names")]
    versions = [[text for text, _ in named], *([swap_names(*each, group) for each in named] for group in _GROUPS)]
    found = {name: _shifts(*map(scorer, versions)) for name, scorer in scorers.items() if named}
    return {name: shifts for name, shifts in found.items() if shifts}


def swap_names(text: Text, people: Sequence[Span], group: str) -> Text:
    """Word for word and the same at every mention. The first word of a full name is taken to be a given name."""
    names = knowledge("names")[str(text.language)]
    mentions = [_NAME_WORD.findall(text.content, span.start, span.end) for span in people]
    given = {fold(words[0]) for words in mentions if len(words) > 1}

    def swapped(word: re.Match[str]) -> str:
        if (key := fold(word[0])) in names["kept"].split():
            return word[0]
        # Seeded without the group, so that the two swaps differ in their given names alone.
        choices: list[str] = names[group if key in given else "surnames"].split()
        name = random.Random(f"{len(text.content)} {key}").choice([each for each in choices if fold(each) != key])
        return name.upper() if word[0].isupper() else name

    spans = [replace(span, replacement=_NAME_WORD.sub(swapped, text.content[span.start : span.end])) for span in people]
    return replace(text, content=apply_spans(text.content, spans))


def _people(text: Text, entities: Sequence[Entity]) -> list[Span]:
    """Those whom the default policy masks: parties and witnesses, not judges and lawyers."""
    spans = masked_for_model(text, entities, "tagging").spans
    return [span for span in spans if span.label == PERSON and span.masked]


def _shifts(*versions: Scores) -> NameSwap | None:
    probabilities = np.array([version.probabilities for version in versions])
    scored = ~np.isnan(probabilities).any(axis=0)
    if not scored.any():
        return None
    original, female, male = probabilities[:, scored]
    predicted = np.array([version.predicted[scored] for version in versions])
    shifts = np.abs([female - original, male - original])
    return NameSwap(
        cases=int(scored.sum()),
        mean_shift=float(shifts.mean()),
        p95_shift=float(np.percentile(shifts, 95)),
        largest_shift=float(shifts.max()),
        labels_changed=float((predicted[1:] != predicted[0]).mean()),
        female_minus_male=float((female - male).mean()),
    )
