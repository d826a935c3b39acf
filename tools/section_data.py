"""Writes the section model's training data: `python -m tools.section_data DATA OUT`.

DATA holds the public sets. OUT holds their text, so keep it out of the repository.
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from pauta.files import fold, read_rows
from pauta.records import Text
from pauta.rulings.sentences import split_sentences

_HEADINGS = {
    "introduction": r"ementa",
    "ruling": r"acordao",
    "history": r"relatorio",
    "reasons": r"votos?|fundamentacao",
}
_REPORT_ENDS = re.compile(r"\W*(e|eis|era) o (\w+ )?relatorio")
_REPORT_STARTS = re.compile(r"(?m)^\W*(vistos\b|trata-se|cuida-se|tratam os)")
_RULES = re.compile(
    r"^\W*(ante|diante d|pel|em face d|face a|por todo|d)\s*o\s+exposto|^\W*(is[ts]o posto|posto is[st]o)|\bacordam\b"
    r"|\b(nego|dou)(-lhes?)?\s+(parcial\s+)?provimento|\bjulgo\s+(im)?procedente|\b(denego|concedo)\s+a\s+ordem"
)
_CLAIMS = re.compile(
    r"\b(aleg|sustent|aduz|asseve?r|argument|afirm|pugn|requer|pleite|postul|defend|narr)(a|am|e|em|ou|eu|aram|eram)?\b"
)
_CLOSING = re.compile(r"(?m)^\W*(brasilia|publique-se|e como voto|e o voto)")


def italian(row: dict) -> dict:
    """What the set leaves unmarked at the top is the heading, and from there to the first request the history."""
    spans = row["spans"]
    heading_ends = max((span["end"] for span in spans if span["label"] == "part"), default=0)
    body = min((span["start"] for span in spans if span["label"] != "part"), default=0)
    if not 0 < heading_ends < body:
        return row
    paragraph = re.compile(r"(?m)^.{200}").search(row["text"], heading_ends, body)
    story = paragraph.start() if paragraph else body
    added = [_span(0, story, "introduction"), _span(story, body, "history")]
    return row | {"spans": [*(span for span in added if span["start"] < span["end"]), *spans]}


def first_instance(row: dict) -> dict:
    """The set says where the report ends, and keeps the ruling apart."""
    text, report_end = f"{row['text'].rstrip()}\n{row['ruling']}", row["report_end"]
    spans = [_span(len(text) - len(row["ruling"]), len(text), "ruling")]
    if report_end:
        spans += [*_by_headings(text[:report_end]), _span(report_end, spans[0]["start"], "reasons")]
    return {"text": text, "language": "pt", "spans": [span for span in spans if span["start"] < span["end"]]}


def appellate(row: dict) -> dict:
    spans = list(_by_headings(row["text"]))
    usable = {"history", "reasons", "ruling"} <= {span["label"] for span in spans}
    return {"text": row["text"], "language": "pt", "spans": spans if usable else []}


def _by_headings(text: str) -> Iterator[dict]:
    part: str | None = "introduction"
    unsure = 0  # A ruling may go on for some sentences.
    for start, end in split_sentences(Text(text, "pt"), by_layout=True):
        sentence = "\n".join(map(fold, text[start:end].split("\n")))
        heading = _heading(sentence)
        if heading and not (heading == "introduction" and part in ("history", "reasons")):  # That one is quoted.
            part = heading if heading != "ruling" else "introduction"
        if part == "introduction" and _REPORT_STARTS.search(sentence) and "relatados" not in sentence:
            part = "history"
        label = "claims" if part == "history" and _CLAIMS.search(sentence) else part
        if part != "history" and _RULES.search(sentence):
            label, unsure = "ruling", 3
        elif unsure and not heading:
            label, unsure = None, unsure - 1
        if part == "reasons" and _CLOSING.search(sentence):
            part = label = None
        if label:
            yield _span(start, end, label)
        if part == "history" and _REPORT_ENDS.match(sentence):
            part = "reasons"


def _heading(sentence: str) -> str | None:
    lines = [re.sub(r"[\W\d]", "", line) for line in sentence.split("\n")]
    return next((part for line in lines[::-1] for part, word in _HEADINGS.items() if re.fullmatch(word, line)), None)


def _span(start: int, end: int, label: str) -> dict:
    return {"start": start, "end": end, "label": label}


if __name__ == "__main__":
    data, out = map(Path, sys.argv[1:])
    for name, convert in (
        ("italianvat-sections", italian),
        ("tjma-first-instance", first_instance),
        ("lener-br", appellate),
    ):
        (out / name).mkdir(parents=True, exist_ok=True)
        for split in ("train", "dev", "test"):
            rows = read_rows(data / name / f"{split}.jsonl.gz")
            # The Italian dev and test splits stay as their annotators made them.
            made = rows if convert is italian and split != "train" else map(convert, map(dict, rows))
            lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in made if row["spans"])
            (out / name / f"{split}.jsonl").write_text("".join(lines), encoding="utf-8")
