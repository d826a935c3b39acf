"""How well and how fast outcomes are read: `python benchmarks/outcomes.py DATA [SPLIT]`.

DATA holds the folders tjal-appeals, nm-appeals, italianvat-appeals, italianvat-sections and tjma-first-instance.
"""

import sys
import time
from collections import Counter
from pathlib import Path

from pauta.evaluation.labels import CLASSES
from pauta.files import read_rows
from pauta.records import Text
from pauta.rulings import Ruling, read_ruling, remove_outcome_sentences

THREE_WAY = {"no": "affirmed", "yes": "reversed", "partial": "partly_reversed", "mixed": "partly_reversed"}


def read_all(name: str, texts: list[str], language: str) -> list[Ruling]:
    read_ruling(Text("", language))
    start = time.process_time()
    rulings = [read_ruling(Text(text, language)) for text in texts]
    speed = sum(map(len, texts)) / 1e6 / (time.process_time() - start)
    kinds = dict(Counter(ruling.kind for ruling in rulings))
    print(f"{name}: {len(texts)} texts, {speed:.1f} million characters a CPU-second, {kinds}")
    return rulings


def agreement(name: str, rows: list[dict], column: str, language: str) -> None:
    outcomes = [ruling.outcome for ruling in read_all(name, [row[column] for row in rows], language)]
    pairs = list(zip(rows, outcomes, strict=True))
    agreed = sum(CLASSES.get(outcome) == CLASSES[row["label"]] for row, outcome in pairs)
    unread = sum(outcome not in CLASSES for outcome in outcomes)
    print(f"  affirmed or reversed: {agreed / len(rows):.1%} agree; {unread} with no outcome on the merits")
    if "label3" in rows[0]:
        exact = sum(
            THREE_WAY.get(row["label3"], row["label3"]) == own.replace("annulled", "reversed") for row, own in pairs
        )
        print(f"  with partial reversals apart: {exact / len(rows):.1%} agree")


def giveaways(rows: list[dict]) -> None:
    start = time.process_time()
    cleaned = [remove_outcome_sentences(Text(row["full_text"], "en")) for row in rows]
    speed = sum(len(row["full_text"]) for row in rows) / 1e6 / (time.process_time() - start)
    gone = [
        row["full_text"][span["start"] : span["end"]].strip() not in left
        for row, (left, _) in zip(rows, cleaned, strict=True)
        for span in row["outcome_sentences"]
    ]
    print(f"  {sum(count for _, count in cleaned)} sentences removed, at {speed:.1f} million characters a CPU-second")
    print(f"  {sum(gone)} of the {len(gone)} marked outcome passages no longer stand whole")


def main(data: Path, split: str) -> None:
    def rows(name: str) -> list[dict]:
        return list(read_rows(data / name / f"{split}.jsonl.gz"))

    agreement("tjal-appeals", rows("tjal-appeals"), "full_ementa", "pt")
    agreement("nm-appeals", rows("nm-appeals"), "full_text", "en")
    giveaways(rows("nm-appeals"))
    whole = {row["id"]: row["text"] for row in rows("italianvat-sections")}
    agreement("italianvat", [row | {"text": whole[row["id"]]} for row in rows("italianvat-appeals")], "text", "it")
    read_all("tjma-first-instance", [f"{row['text']} {row['ruling']}" for row in rows("tjma-first-instance")], "pt")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2] if len(sys.argv) > 2 else "test")
