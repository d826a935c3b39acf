"""How fast text is anonymized outside the model, and that the time is linear in its length.

    python benchmarks/masking_speed.py [FOLDER]

FOLDER holds PDFs with a text layer; the default is the demo archive. They are converted and
tagged once, untimed. Only `anonymize` is timed, on one core.
"""

import sys
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pauta.convert import Converter
from pauta.demo import ARCHIVE
from pauta.masking import Policy, anonymize
from pauta.pipeline.analyse import Analyser
from pauta.records import Entity, MaskContext, Text
from pauta.settings import load_settings

MOST_CHARACTERS = 400_000  # Tagging is what takes time, so a large folder is sampled.
Tagged = tuple[Text, Sequence[Entity]]


def tagged_documents(folder: Path) -> list[Tagged]:
    settings, texts = load_settings(ocr=False), []
    with Converter(settings) as converter:
        for file in sorted(path for path in folder.rglob("*") if path.suffix.lower() == ".pdf"):
            if sum(len(text.content) for text in texts) < MOST_CHARACTERS:
                texts.append(converter.convert(file.read_bytes()).text)
    return list(zip(texts, Analyser(settings).tag(texts), strict=True))


def as_one_document(documents: list[Tagged], characters: int) -> Tagged:
    """The documents in the first one's language, repeated up to a length."""
    language = documents[0][0].language
    parts, entities, length = [], [], 0
    while length < characters:
        for text, found in (document for document in documents if document[0].language == language):
            entities += [replace(entity, start=entity.start + length, end=entity.end + length) for entity in found]
            parts.append(text.content)
            length += len(text.content) + 1
    return Text("\f".join(parts), language), entities


def report(name: str, documents: list[Tagged]) -> None:
    started = time.process_time()
    for text, entities in documents:
        anonymize(text, entities, Policy(), MaskContext())
    seconds = time.process_time() - started
    megabytes = sum(len(text.content.encode()) for text, _ in documents) / 1e6
    print(f"{name:<24}{megabytes:8.2f} MB{seconds:8.2f} s{megabytes / seconds:8.2f} MB/s")


def main() -> None:
    documents = tagged_documents(Path(sys.argv[1]) if sys.argv[1:] else ARCHIVE)
    report("first pass (cold)", documents)
    report(f"{len(documents)} documents", documents)
    for characters in (1_000_000, 10_000_000):
        report("one long document", [as_one_document(documents, characters)])


if __name__ == "__main__":
    main()
