"""What a model has to beat."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy.special import expit, logit

from pauta.evaluation.metrics import best_threshold
from pauta.evaluation.scores import Scorer, Scores
from pauta.evaluation.splits import Example
from pauta.pipeline.analyse import runtime_for
from pauta.records import Text
from pauta.settings import Settings

_WORD = r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]{2,}"  # Chinese has no spaces, so each character is a word.


def majority(past: Sequence[Example]) -> Scorer:
    """Gives every case the share of past cases that were reversed."""
    return lambda texts: Scores.cut(np.full(len(texts), _base_rate(past)), 0.5)


def tfidf_features(texts: Sequence[Text]) -> tuple[Any, Callable[[Sequence[Text]], Any]]:
    """These texts' words and word pairs, and the way to get the same of others. Hashing keeps memory flat."""
    from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer

    hashing = HashingVectorizer(
        token_pattern=_WORD, ngram_range=(1, 2), n_features=2**22, alternate_sign=False, norm=None
    )
    counts = hashing.transform(text.content for text in texts)
    documents = np.bincount(counts.indices, minlength=counts.shape[1])
    common = np.flatnonzero(documents >= min(2, int(documents.max())))
    weighting = TfidfTransformer(sublinear_tf=True)
    return (
        weighting.fit_transform(counts[:, common]),
        lambda others: weighting.transform(hashing.transform(text.content for text in others)[:, common]),
    )


def tfidf(train: Sequence[Example]) -> Scorer:
    """Class-balanced logistic regression."""
    from sklearn.linear_model import LogisticRegression

    known, features_of = tfidf_features([example.text for example in train])
    model = LogisticRegression(alpha=0.1, class_weight="balanced", max_iter=1000)
    model.fit(known, [example.label for example in train])
    rate = _base_rate(train)

    def score(texts: Sequence[Text]) -> Scores:
        features = features_of(texts)
        # Balanced training takes the odds of reversal to be even. Putting the real odds back moves no decision.
        return Scores.cut(expit(model.decision_function(features) + logit(rate)), rate)

    return score


def long_context(name: str, train: Sequence[Example], dev: Sequence[Example], settings: Settings) -> Scorer:
    """A hub model such as Big Bird, fine-tuned whole, with its threshold chosen on dev."""
    from pauta.ml.hub_classifier import HubClassifier

    model = HubClassifier(name, runtime_for(settings))
    model.learn([(example.text.content, example.label) for example in train])
    on_dev = model.probabilities([example.text.content for example in dev])
    threshold = best_threshold([example.label for example in dev], on_dev)
    return lambda texts: Scores.cut(model.probabilities([text.content for text in texts]), threshold)


def _base_rate(examples: Sequence[Example]) -> float:
    return sum(example.label for example in examples) / len(examples)
