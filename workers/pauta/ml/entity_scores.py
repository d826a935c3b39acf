"""How well a tagger's entities match annotated ones."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from pauta.ml.labels import Annotated
from pauta.records import PERSON, Entity

_WORD = re.compile(r"\w+")


def entity_scores(documents: Sequence[Annotated], found: Sequence[Sequence[Entity]]) -> dict[str, float]:
    """F1 of exact spans, for all annotated labels and for people; and the share of people's words found."""
    counts: Counter[str] = Counter()
    for document, entities in zip(documents, found, strict=True):
        gold = {(mark.start, mark.end, *mark.labels) for mark in document.marks if len(mark.labels) == 1}
        likely = {(each.start, each.end, each.label) for each in entities if each.score >= 0.5}
        vague = {(mark.start, mark.end) for mark in document.marks if len(mark.labels) != 1}
        likely = {span for span in likely if span[2] in document.complete and span[:2] not in vague}
        for name, spans in (("gold", gold), ("found", likely), ("right", gold & likely)):
            counts.update({f"entity {name}": len(spans), f"person {name}": sum(span[2] == PERSON for span in spans)})
        counts.update(_person_words(document, entities))
    scores = {
        f"{kind}_f1": 2 * counts[f"{kind} right"] / max(counts[f"{kind} gold"] + counts[f"{kind} found"], 1)
        for kind in ("entity", "person")
    }
    return scores | {"person_words_found": counts["found"] / max(counts["found"] + counts["missed"], 1)}


def _person_words(document: Annotated, entities: Sequence[Entity]) -> list[str]:
    tagged = np.zeros(len(document.text), dtype=bool)
    for entity in entities:
        tagged[entity.start : entity.end] |= entity.label == PERSON and entity.score >= 0.5
    people = [mark for mark in document.marks if mark.labels == {PERSON}]
    words = [word.span() for mark in people for word in _WORD.finditer(document.text, mark.start, mark.end)]
    return ["found" if tagged[start:end].all() else "missed" for start, end in words]
