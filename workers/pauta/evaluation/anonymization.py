"""How well the whole system, tagger and rules, finds people and masks the right ones in an annotated set."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from pauta.convert import detect_language
from pauta.evaluation.annotations import read_annotated
from pauta.files import read_rows
from pauta.masking import Policy, anonymize
from pauta.ml.entity_scores import entity_scores
from pauta.ml.labels import Annotated, Mark
from pauta.records import PERSON, Entity, MaskContext, Span, Text

Tagger = Callable[[Sequence[Text]], Sequence[Sequence[Entity]]]

# The Text Anonymization Benchmark's own scoring ignores these words inside a span.
_TITLE = re.compile(r"(?:(?:Mr|Mrs|Ms|Miss|no)\b\.?\s*)*")
# india-legal-ner labels a litigant alike whether it is a person or not. This list is apart from the masking rules'
# own, so that what they take for a company can't excuse a miss.
_NOT_A_PERSON = re.compile(
    r"\b(?:state|union|india|government|govt|ltd|limited|pvt|llp|gmbh|inc|co|company|corporation|bank|society|club|trust"
    r"|board|authority|commission\w*|committee|council|municipal\w*|department|ministry|secretary|director\w*|officer"
    r"|engineer|manager|superintendent|magistrate|collector|registrar|dean|police|prosecutor|university|college|school"
    r"|association|federation|works|industries|properties|court|tribunal|bureau|office|[ad]?cit|ito)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Sample:
    """An annotated text. `verdicts` are the annotators' DIRECT, QUASI or NO_MASK for spans, where the set has them."""

    text: Text
    annotated: Annotated
    verdicts: tuple[tuple[int, int, str], ...] = ()


def read_samples(file: Path) -> list[Sample]:
    documents = read_annotated(file)
    rows: list[dict[str, Any]] = [{}] * len(documents)
    if ".json" in file.name.lower():
        rows = [row for row in read_rows(file) if row["text"]]
    return [
        Sample(Text(each.text, row.get("language") or detect_language(each.text)), each, tuple(_verdicts(row)))
        for each, row in zip(documents, rows, strict=True)
    ]


def evaluate_anonymization(file: Path, tagger: Tagger, policy: Policy) -> dict[str, float]:
    """The measures that the file's annotations allow, for the whole system and for the tagger alone."""
    samples = read_samples(file)
    entities = tagger([sample.text for sample in samples])
    spans = [
        anonymize(each.text, found, policy, MaskContext()).spans for each, found in zip(samples, entities, strict=True)
    ]
    alone = entity_scores([sample.annotated for sample in samples], entities)
    return measure(samples, spans) | {f"tagger_{name}": score for name, score in alone.items()}


def measure(samples: Sequence[Sample], spans: Sequence[Sequence[Span]]) -> dict[str, float]:
    """Each measure as a share, and as `<measure>_of` how many things it is a share of."""
    trials: dict[str, list[bool]] = defaultdict(list)
    for sample, found in zip(samples, spans, strict=True):
        for name, _, passed in judge(sample, found):
            trials[name].append(passed)
        trials["person_character_precision"] += _person_characters(sample.annotated, found)
    shares = (
        {name: float(np.mean(passes)), f"{name}_of": len(passes)} for name, passes in sorted(trials.items()) if passes
    )
    return {name: figure for share in shares for name, figure in share.items()}


def judge(sample: Sample, spans: Sequence[Span]) -> Iterator[tuple[str, tuple[int, int], bool]]:
    """Each annotated span under each measure that it counts for, and whether the system got it right."""
    content = sample.text.content
    masked = _covered(content, [span for span in spans if span.masked])
    found = masked | _covered(content, [span for span in spans if span.label == PERSON])
    counts = np.array([char.isalnum() for char in content])

    def seen(cover: np.ndarray, start: int, end: int) -> np.ndarray:
        return cover[start:end][counts[start:end]]

    for mark in sample.annotated.marks:
        place = mark.start, mark.end
        if mark.labels == {PERSON}:
            yield "person_mentions_found", place, bool(seen(found, *place).all())
        if mark.role in ("party", "witness") and _is_person(content, mark) and not sample.verdicts:
            yield "parties_and_witnesses_masked", place, bool(seen(masked, *place).all())
        if mark.role in ("judge", "lawyer"):
            yield "judges_and_lawyers_kept", place, not seen(masked, *place).any()
    for start, end, verdict in sample.verdicts:
        if verdict == "DIRECT":
            yield "direct_identifiers_masked", (start, end), bool(seen(masked, start, end).all())
        elif verdict == "NO_MASK":
            yield "no_mask_spans_kept", (start, end), not seen(masked, start, end).any()


def _verdicts(row: dict[str, Any]) -> Iterator[tuple[int, int, str]]:
    for span in row.get("spans") or ():
        if isinstance(span, dict) and span.get("identifier_type"):
            title = _TITLE.match(row["text"], span["start"], span["end"] - 1)
            yield title.end() if title else span["start"], span["end"], span["identifier_type"]


def _is_person(content: str, mark: Mark) -> bool:
    return mark.labels == {PERSON} or not _NOT_A_PERSON.search(content[mark.start : mark.end])


def _covered(content: str, places: Sequence[Span] | Sequence[Mark]) -> np.ndarray:
    cover = np.zeros(len(content), dtype=bool)
    for place in places:
        cover[place.start : place.end] = True
    return cover


def _person_characters(document: Annotated, spans: Sequence[Span]) -> list[bool]:
    """For each character called a person's, whether the annotators agree."""
    called = _covered(document.text, [span for span in spans if span.label == PERSON])
    annotated = _covered(document.text, [mark for mark in document.marks if PERSON in mark.labels])
    return [bool(annotated[offset]) for offset in np.flatnonzero(called) if not document.text[offset].isspace()]
