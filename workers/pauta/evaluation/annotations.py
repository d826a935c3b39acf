"""Reads annotated entities: JSONL with `spans`, Doccano's JSONL, or CoNLL."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from pauta.errors import InputError
from pauta.files import read_rows, read_text
from pauta.ml.labels import LABELS, ROLES, Annotated, Mark, standard_label
from pauta.records import PERSON

_CONLL = {".conll", ".conllu", ".iob", ".bio", ".txt", ".tsv"}
_NOT_ENTITIES = {"MISC", "DEM", "QUANTITY"}
_LITIGANTS = {"PETITIONER", "RESPONDENT"}
_TITLE = re.compile(r"(?:(?:Mr|Mrs|Ms|Miss|Dr|Sir|Judge|Professor)\b\.?\s*)*")
_SENTENCES_A_PASSAGE = 12


def annotated_file(source: Path, split: str) -> Path | None:
    """A folder holds a file for each split. A file on its own is all for training."""
    if source.is_dir():
        return min(source.glob(f"{split}.*"), default=None)
    return source if split == "train" else None


def training_file(source: Path) -> Path:
    if file := annotated_file(source, "train"):
        return file
    raise InputError(f"{source} has no training file. Name one train.jsonl, or give the file.")


def read_annotated(file: Path) -> list[Annotated]:
    """A row may list its `complete` labels. By default they are all the labels that the file uses."""
    rows = list(_conll_rows(file) if file.suffix.lower() in _CONLL else read_rows(file, ["text"]))
    marks = [_marks(row, getattr(row, "where", str(file))) for row in rows]
    used = frozenset(label for row in marks for mark in row for label in mark.labels)
    if not used:
        raise InputError(f"{file} has no entity labelled {', '.join(LABELS)}. See docs/models.md for the formats.")
    return [
        Annotated(row["text"], own, frozenset(standard_label(label)[0] for label in row.get("complete") or used))
        for row, own in zip(rows, marks, strict=True)
        if row["text"]
    ]


def read_spans(row: dict[str, Any], where: str) -> list[tuple[int, int, str, dict[str, Any]]]:
    """Each span's start, end and label, and all of its fields."""
    written = row.get("spans") or row.get("entities") or row.get("label") or row.get("labels") or []
    with suppress(KeyError, TypeError, ValueError, AttributeError):
        spans = [(int(each["start"]), int(each["end"]), each["label"].strip(), each) for each in map(_as_dict, written)]
        if all(0 <= start < end <= len(row["text"]) for start, end, *_ in spans):
            return spans
    raise InputError(f"{where}: each span needs a start, an end and a label, within the text.")


def _marks(row: dict[str, Any], where: str) -> tuple[Mark, ...]:
    return tuple(filter(None, (_mark(row["text"], *span) for span in read_spans(row, where))))


def _as_dict(span: Any) -> dict[str, Any]:
    if isinstance(span, list):
        return dict(zip(("start", "end", "label"), span, strict=True))
    return {key.removesuffix("_offset"): value for key, value in span.items()}


def _mark(text: str, start: int, end: int, written: str, span: dict[str, Any]) -> Mark | None:
    label, role = standard_label(written)
    if label in _LITIGANTS:
        return Mark(start, end, frozenset({PERSON, "ORGANIZATION"}), "party")
    if label not in LABELS:
        return None if label in _NOT_ENTITIES else Mark(start, end, frozenset())
    if label == PERSON:
        title = _TITLE.match(text, start, end - 1)
        start = title.end() if title else start
        role = span["role"] if span.get("role") in ROLES else role
        role = role or ("party" if span.get("identifier_type") == "DIRECT" else None)
    return Mark(start, end, frozenset({label}), role)


def _conll_rows(file: Path) -> Iterator[dict[str, Any]]:
    """A word and its tag on each line, first and last; an empty line between sentences."""
    sentences = re.split(r"\n\s*\n", read_text(file).strip())
    for first in range(0, len(sentences), _SENTENCES_A_PASSAGE):
        text = ""
        spans: list[list[Any]] = []
        for sentence in sentences[first : first + _SENTENCES_A_PASSAGE]:
            previous = None
            for word, *columns in filter(None, map(str.split, sentence.splitlines())):
                if word == "-DOCSTART-" or not columns:
                    continue
                prefix, _, label = columns[-1].partition("-")
                if label and prefix in ("I", "E", "L") and label == previous:
                    spans[-1][1] = len(text) + len(word)
                elif label:
                    spans.append([len(text), len(text) + len(word), label])
                text, previous = f"{text}{word} ", label
        yield {"text": text, "spans": spans}
