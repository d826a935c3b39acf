"""Pauta beside Presidio with `dslim/bert-base-NER`, under the same measures on the same annotated sets.

    pip install presidio-analyzer
    python benchmarks/masking_presidio.py SET... [--split test] [--only presidio]

Each SET is a folder with a file for each split. Presidio runs its own pattern recognizers (English, and the Italian
ones on Italian text) and the hub model, on overlapping pieces so that no text is cut off. It has no roles, so it masks
all that it finds, except organizations, which its default configuration ignores.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pauta.evaluation.annotations import annotated_file
from pauta.evaluation.anonymization import evaluate_anonymization, measure, read_samples
from pauta.masking import Policy
from pauta.pipeline.analyse import Analyser
from pauta.records import Span, Text
from pauta.settings import load_settings

MODEL = "dslim/bert-base-NER"
LABELS = {"PER": "PERSON", "LOC": "LOCATION"}


def presidio_engine() -> Any:
    import spacy
    import tldextract
    from presidio_analyzer import AnalyzerEngine, EntityRecognizer, RecognizerResult
    from presidio_analyzer.nlp_engine import SpacyNlpEngine
    from transformers import pipeline

    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=())  # Its e-mail check would fetch a list.
    tagger = pipeline("token-classification", MODEL, aggregation_strategy="max", stride=64)

    class HubRecognizer(EntityRecognizer):
        def load(self) -> None:
            """The pipeline is loaded above, once for both languages."""

        def analyze(self, text: str, entities: list[str], nlp_artifacts: Any = None) -> list[Any]:
            found = (each for each in tagger(text) if each["entity_group"] in LABELS)
            return [RecognizerResult(LABELS[f["entity_group"]], f["start"], f["end"], float(f["score"])) for f in found]

    words = SpacyNlpEngine(models=[{"lang_code": code, "model_name": "blank"} for code in ("en", "it")])
    words.nlp = {code: spacy.blank(code) for code in ("en", "it")}  # spaCy only splits words here.
    engine = AnalyzerEngine(nlp_engine=words, supported_languages=["en", "it"])
    for code in ("en", "it"):
        engine.registry.add_recognizer(HubRecognizer(list(LABELS.values()), supported_language=code))
    return engine


def presidio_spans(engine: Any, text: Text) -> list[Span]:
    results = engine.analyze(text.content, language="it" if text.language == "it" else "en")
    return [Span(result.start, result.end, result.entity_type, replacement="") for result in results]


def run(system: str, files: Sequence[Path]) -> Iterator[dict[str, float]]:
    if system == "pauta":
        tag = Analyser(load_settings()).tag
        yield from (evaluate_anonymization(file, tag, Policy()) for file in files)
    else:
        engine = presidio_engine()
        for samples in map(read_samples, files):
            yield measure(samples, [presidio_spans(engine, sample.text) for sample in samples])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--split", default="test")
    parser.add_argument("--only", choices=["pauta", "presidio"])
    arguments = parser.parse_args()
    files = [annotated_file(folder, arguments.split) or folder for folder in arguments.sets]
    for system in [arguments.only] if arguments.only else ["pauta", "presidio"]:
        for folder, scores in zip(arguments.sets, run(system, files), strict=True):
            for name, score in scores.items():
                if not name.endswith("_of"):
                    count = f"of {scores[f'{name}_of']}" if f"{name}_of" in scores else ""
                    print(f"{system:<10}{folder.name:<18}{name:<32}{score:7.1%}  {count}", flush=True)


if __name__ == "__main__":
    main()
