"""Invented people placed in real training text, whose sentences are more varied than any template's."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from tools.court_text.names import faker, invent_person, written
from tools.court_text.writer import Piece, Writer

_WORD = re.compile(r"[^\W\d_]+")
_CAPITALIZED_RUN = re.compile(r"[A-ZÀ-Ý][^\W\d_]*(?:[\s.'’]+(?:d[aeio]s?\s+)?[A-ZÀ-Ý][^\W\d_]*)*")
_PASSAGE = 1100


def renamed(row: dict[str, Any], style: dict[str, Any]) -> Iterator[list[Piece]]:
    """The passages of an annotated document that name someone, with other names."""
    text, position = row["text"], 0
    passage: list[Piece] = []
    for span in sorted(row["spans"], key=lambda span: span["start"]):
        if span["start"] < position:
            continue
        passage.append((text[position : span["start"]], None, None))
        words, position = text[span["start"] : span["end"]], span["end"]
        if span["label"] == "PESSOA":
            form = "" if " " in words else random.choice(["first", "last"])
            words = written(invent_person(style), form, style, words.isupper() != (random.random() < 0.2))
        passage.append((words, span["label"], None))
        if sum(len(piece[0]) for piece in passage) > _PASSAGE:
            if any(label == "PESSOA" for _, label, _ in passage):
                yield passage
            passage = []


def peopled(texts: list[str], style: dict[str, Any], n_passages: int) -> Iterator[list[Piece]]:
    """Passages of text with no annotations, with names put where it says "the appellant"."""
    counts = Counter(word for text in texts for word in _WORD.findall(text) if word.islower())
    fake = faker(style["locale"])
    names = {word.lower() for _ in range(9000) for word in _WORD.findall(f"{fake.first_name()} {fake.last_name()}")}
    ordinary = {word for word, count in counts.items() if count >= 3 and len(word) > 1}
    ordinary -= {name for name in names if len(name) > 3} | set(style["word_names"].lower().split())
    ordinary |= set("aeoil")
    for text in random.choices(texts, k=n_passages):
        start = text.find(" ", random.randrange(max(len(text) - _PASSAGE, 1))) + 1
        writer, pieces = Writer(style), []
        for index, part in enumerate(re.split(f"(?i)({style['mentions']})", text[start : start + _PASSAGE])):
            if index % 2 and random.random() < 0.7:
                pieces += writer.fill(random.choice(style["in_place_of_mention"]).replace("{match}", part))
            else:
                pieces += _doubts_marked(part, ordinary)
        yield pieces


def _doubts_marked(text: str, ordinary: set[str]) -> Iterator[Piece]:
    """Capitalized words that may be someone's name get the label "?", which teaches the tagger nothing."""
    position = 0
    for run in _CAPITALIZED_RUN.finditer(text):
        for clause in re.finditer(r"(?:[^.]|(?<=\b\w)\.)+", run[0]):
            if any(word.lower() not in ordinary for word in _WORD.findall(clause[0])):
                yield text[position : run.start() + clause.start()], None, None
                yield clause[0], "?", None
                position = run.start() + clause.end()
    yield text[position:], None, None
