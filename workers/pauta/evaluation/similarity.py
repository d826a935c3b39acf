"""ITALIAN-LEGAL-BERT's test of similarity: neighbouring passages against passages of different documents."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pauta.errors import InputError
from pauta.pipeline.analyse import Analyser
from pauta.pipeline.standalone import from_rows
from pauta.records import Text
from pauta.rulings.sentences import split_sentences

_PASSAGE_CHARACTERS = 600
_MOST_PAIRS = 200
_FEWEST_DOCUMENTS = 3


def evaluate_similarity(file: Path, analyser: Analyser, model: Path) -> dict[str, float]:
    from sklearn.feature_extraction.text import TfidfVectorizer

    documents = [own for each in from_rows(file) if len(own := _passages(each.text)) > 1]
    if len(documents) < _FEWEST_DOCUMENTS:
        least = f"{_FEWEST_DOCUMENTS} texts of over {2 * _PASSAGE_CHARACTERS:,} characters"
        raise InputError(f"{file} has too little to compare. It needs at least {least}.")
    triples = _triples(documents)
    texts = [text for triple in triples for text in triple]
    embeddings = [each.embedding for each in analyser.findings(texts, model)]
    vectors = np.array([each.vector for each in embeddings if each])
    counter = TfidfVectorizer(sublinear_tf=True).fit(text.content for own in documents for text in own)
    counts = counter.transform(text.content for text in texts)
    cosines = {
        "": [(vectors[::3] * vectors[other::3]).sum(1) for other in (1, 2)],
        "tfidf_": [np.ravel(counts[::3].multiply(counts[other::3]).sum(1)) for other in (1, 2)],
    }
    return {system + name: score for system, own in cosines.items() for name, score in _scores(*own).items()}


def _passages(text: Text) -> list[Text]:
    passages, start = [], 0
    for _, end in split_sentences(text):
        if len(passage := text.content[start:end].strip()) >= _PASSAGE_CHARACTERS:
            passages.append(Text(passage, text.language))
            start = end
    return passages


def _triples(documents: Sequence[list[Text]]) -> list[tuple[Text, Text, Text]]:
    """A passage, the next one, and one from another document."""
    chance = random.Random(0)
    places = [(number, index) for number, own in enumerate(documents) for index in range(0, len(own) - 1, 2)]
    triples = []
    for number, index in chance.sample(places, min(len(places), _MOST_PAIRS)):
        other = documents[(number + chance.randrange(1, len(documents))) % len(documents)]
        triples.append((documents[number][index], documents[number][index + 1], chance.choice(other)))
    return triples


def _scores(near: NDArray[np.float64], apart: NDArray[np.float64]) -> dict[str, float]:
    from sklearn.metrics import precision_recall_curve, roc_auc_score

    labels, cosines = np.repeat([1, 0], len(near)), np.append(near, apart)
    precision, recall, _ = precision_recall_curve(labels, cosines)
    best = (2 * precision * recall / (precision + recall).clip(min=1e-9)).max()
    return {"f1": float(best), "auc": float(roc_auc_score(labels, cosines))}
