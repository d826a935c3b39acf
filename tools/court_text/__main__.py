"""Writes the generated part of the tagger's training data: `python -m tools.court_text DATA OUT`.

DATA holds the public sets. OUT borrows sentences from their training splits, so keep it out of the repository.
"""

import json
import random
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pauta.files import read_rows
from tools.court_text.borrowed import peopled, renamed
from tools.court_text.writer import Writer, as_row

LABELS = ["PERSON", "ORGANIZATION", "LOCATION", "DATE", "LEGISLATION", "CASE_LAW"]


def style_of(language: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / f"{language}.toml").read_text(encoding="utf-8"))


def invented(language: str, n_documents: int) -> Iterator[dict[str, Any]]:
    style = style_of(language)
    for _ in range(n_documents):
        yield as_row(Writer(style).document(), LABELS) | {"language": language}


def training_rows(data: Path) -> Iterator[dict[str, Any]]:
    for language, n_documents in (("pt", 240), ("it", 260), ("en", 110)):
        yield from invented(language, n_documents)
    for row in read_rows(data / "lener-br" / "train.jsonl.gz"):
        yield from (as_row(passage, LABELS) for passage in renamed(row, style_of("pt")))
    for name, language, n_passages in (("italianvat-sections", "it", 200), ("tjal-appeals", "pt", 60)):
        texts = [row["text"] for row in read_rows(data / name / "train.jsonl.gz")]
        yield from (as_row(passage, ["PERSON"]) for passage in peopled(texts, style_of(language), n_passages))


if __name__ == "__main__":
    random.seed(0)
    data, out = map(Path, sys.argv[1:])
    out.mkdir(parents=True, exist_ok=True)
    with (out / "train.jsonl").open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in training_rows(data))
