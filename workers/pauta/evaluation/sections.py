"""Documents with annotated sections, and how well a model finds them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import get_args

import numpy as np

from pauta.errors import InputError
from pauta.evaluation.annotations import read_spans
from pauta.evaluation.overlap import overlap_scores
from pauta.files import fold, read_rows
from pauta.pipeline.analyse import Analyser
from pauta.pipeline.standalone import from_text
from pauta.records import Section, SectionLabel, Text
from pauta.rulings.sentences import split_sentences

_LABELS: tuple[SectionLabel, ...] = get_args(SectionLabel)
_OTHER_NAMES: dict[SectionLabel, tuple[str, ...]] = {
    "introduction": ("part", "preamble"),
    "claims": ("req", "claim", "arg", "argument"),
    "history": ("facts", "ruling by lower court"),
    "reasons": ("mot", "ratio of the decision", "precedent", "statute"),
    "ruling": ("dec", "ruling by present court"),
}
_STANDARD = {name: label for label, names in _OTHER_NAMES.items() for name in (label, *names)}
_EXTRACTED: tuple[SectionLabel, ...] = ("reasons", "ruling")


@dataclass(frozen=True, slots=True)
class Divided:
    """Where `sections` overlap, the shorter counts. Nothing is known of the text outside them."""

    text: Text
    sections: Sequence[Section]

    def sentence_labels(self) -> dict[int, int]:
        """By where each sentence starts, the index of the label on most of it; -1 if under a third has any."""
        marks = np.zeros(len(self.text.content), dtype=np.int8)
        for section in sorted(self.sections, key=lambda each: each.start - each.end):
            marks[section.start : section.end] = _LABELS.index(section.label) + 1
        sentences = split_sentences(self.text, by_layout=True)
        counts = {start: np.bincount(marks[start:end], minlength=2) for start, end in sentences}
        return {start: int(own[1:].argmax()) if 3 * own[1:].sum() >= own.sum() else -1 for start, own in counts.items()}

    def passage(self, label: SectionLabel) -> str:
        return " ".join(self.text.content[each.start : each.end] for each in self.sections if each.label == label)


def read_divided(file: Path) -> list[Divided]:
    documents = []
    for row in read_rows(file, ["text", "language"]):
        named = [(start, end, _STANDARD.get(fold(label))) for start, end, label, _ in read_spans(row, row.where)]
        if sections := [Section(start, end, label) for start, end, label in named if label]:
            documents.append(Divided(from_text(row["text"], row.get("language")).text, sections))
    if not documents:
        raise InputError(f"{file} has no span labelled {', '.join(_LABELS)}. See docs/sections.md for the format.")
    return documents


def evaluate_sections(file: Path, analyser: Analyser, model: Path) -> dict[str, float]:
    """On the annotated sentences. The extracted passages are compared whole, a document at a time."""
    from sklearn.metrics import f1_score, matthews_corrcoef, precision_recall_fscore_support

    annotated = read_divided(file)
    findings = analyser.findings([each.text for each in annotated], model)
    found = [Divided(each.text, own.sections) for each, own in zip(annotated, findings, strict=True)]
    true, given = (np.hstack([list(each.sentence_labels().values()) for each in side]) for side in (annotated, found))
    true, given = true[true >= 0], given[true >= 0]
    present = np.unique(true)
    scores = {
        "macro_f1": f1_score(true, given, labels=present, average="macro", zero_division=0),
        "mcc": matthews_corrcoef(true, given),
    }
    precisions, recalls, *_ = precision_recall_fscore_support(
        true, given, labels=present, average=None, zero_division=0
    )
    for index, precision, recall in zip(present, precisions, recalls, strict=True):
        scores |= {f"{_LABELS[index]}_found": recall, f"{_LABELS[index]}_precision": precision}
    return {name: float(score) for name, score in scores.items()} | _extraction(annotated, found)


def _extraction(annotated: Sequence[Divided], found: Sequence[Divided]) -> dict[str, float]:
    scores = defaultdict(list)
    for label in _EXTRACTED:
        for theirs, ours in zip(annotated, found, strict=True):
            if wanted := theirs.passage(label):
                for measure, score in overlap_scores(ours.passage(label), wanted).items():
                    scores[f"{label}_{measure}"].append(score)
    return {name: fmean(own) for name, own in scores.items()}
