"""Writes the derived sets that the docs report on: `python benchmarks/reversal_data.py DATA OUT`.

DATA holds tjal-appeals. OUT holds its text, which names real people: keep it out of the repository.
"""

import json
import random
import re
import sys
from collections.abc import Callable
from pathlib import Path

from pauta.files import read_rows

GIVEAWAY = re.compile(
    "provid[oa]|provimento|reform|mantid|manuten|denega|concedid|acolhid|rejeitad|anulad|ordem", re.IGNORECASE
)


def without_giveaways(row: dict) -> str:
    sentences = re.split(r"(?<=[.!?])\s+", row["text"])
    return " ".join(sentence for sentence in sentences if not GIVEAWAY.search(sentence)) or "."


def derive(source: Path, out: Path, text_of: Callable[[dict], str], sizes: dict[str, int]) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for split in ("train", "dev", "test"):
        rows = list(read_rows(source / f"{split}.jsonl.gz"))
        rows = random.Random(0).sample(rows, sizes[split]) if split in sizes else rows
        kept = ({"text": text_of(row), "label": row["label"], "language": row["language"]} for row in rows)
        (out / f"{split}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in kept))


if __name__ == "__main__":
    data, out = map(Path, sys.argv[1:])
    derive(data / "tjal-appeals", out / "tjal-strict", without_giveaways, {})
    derive(data / "tjal-appeals", out / "tjal-sample", lambda row: row["text"], {"train": 240, "dev": 60, "test": 120})
