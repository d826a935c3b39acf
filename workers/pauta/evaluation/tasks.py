"""The measures of a court's own tasks, beside TF-IDF and the commonest answer."""

import statistics
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pauta.errors import InputError
from pauta.evaluation.baselines import tfidf_features
from pauta.evaluation.datasets import find_split, split_file
from pauta.evaluation.metrics import surely_above_zero
from pauta.evaluation.questions import Answered, read_answered
from pauta.evaluation.seen import read_seen, was_seen
from pauta.ml.card import read_card
from pauta.ml.judge import Answer, Question
from pauta.pipeline.analyse import Analyser

TOLERANCE = 0.2  # A term counts as nearly right within this share of the true one.

Answers = Sequence[Any]


def evaluate_tasks(data: Path, analyser: Analyser, model: Path) -> dict[str, float]:
    """The baselines learn from a folder's train file, or from the rows of a single file that the model has seen."""
    questions, seen = [Question(**each) for each in read_card(model).head["questions"]], read_seen(model)
    rows = read_answered(split_file(data, "test"), questions)
    train_file = data.is_dir() and find_split(data, "train")
    train = read_answered(train_file, questions) if train_file else [row for row in rows if was_seen(row, seen)]
    if not (test := [row for row in rows if not was_seen(row, seen)]):
        raise InputError(f"The model was trained on every case in {data}. Test it on others.")
    return compare(questions, train, test, analyser, model)[0]


def compare(
    questions: Sequence[Question], train: Sequence[Answered], test: Sequence[Answered], analyser: Analyser, model: Path
) -> tuple[dict[str, float], list[str]]:
    """Every system's measures, and the tasks on which the model surely beats the commonest answer."""
    findings = analyser.findings([each.text for each in test], model)
    scores: dict[str, float] = {}
    validated = []
    for index, question in enumerate(questions):
        name = question.name
        pairs = [(each, own.judgments[index]) for each, own in zip(test, findings, strict=True) if own.judgments]
        if not (pairs := [(each, made) for each, made in pairs if name in each.answers]):
            continue
        true = [each.answers[name] for each, _ in pairs]
        systems: dict[str, Answers] = {"": [made.value if made.labels is None else made.labels for _, made in pairs]}
        if past := [each for each in train if name in each.answers]:
            systems["tfidf_"] = _tfidf(question, past, [each for each, _ in pairs])
            systems["commonest_"] = [_commonest(question, [each.answers[name] for each in past])] * len(pairs)
            if surely_above_zero(_errors(true, systems["commonest_"]) - _errors(true, systems[""])):
                validated.append(name)
        for system, given in systems.items():
            measured = term_scores(true, given) if question.kind == "regression" else label_scores(true, given)
            scores |= {f"{name} {system}{measure}": score for measure, score in measured.items()}
    return scores, validated


def term_scores(true: Answers, given: Answers) -> dict[str, float]:
    """Log distance is the mean gap between the logarithms of 1 + each term. A match is to the nearest whole unit."""
    wanted, said = np.array(true), np.round(given)
    return {
        "log_distance": float(_errors(true, given).mean()),
        "exact_match": float(np.mean(said == wanted.round())),
        "tolerant_accuracy": float(np.mean(np.abs(said - wanted) <= TOLERANCE * wanted + 1e-9)),
    }


def label_scores(true: Answers, given: Answers) -> dict[str, float]:
    """Macro-F1 is over the labels that occur on either side."""
    hits = Counter(label for ours, theirs in zip(given, true, strict=True) for label in {*ours} & {*theirs})
    mentions = Counter(label for labels in (*true, *given) for label in labels)
    return {
        "micro_f1": 2 * hits.total() / mentions.total() if mentions else 1.0,
        "macro_f1": statistics.fmean([2 * hits[label] / count for label, count in mentions.items()] or [1.0]),
        "exact_match": float(np.mean(_errors(true, given) == 0)),
    }


def _errors(true: Answers, given: Answers) -> NDArray[np.float64]:
    if isinstance(true[0], tuple):
        return np.array([len({*ours} ^ {*theirs}) for ours, theirs in zip(given, true, strict=True)], dtype=float)
    distances: NDArray[np.float64] = np.abs(np.log1p(true) - np.log1p(given))
    return distances


def _commonest(question: Question, past: Answers) -> Answer:
    answer: Answer = statistics.median(past) if question.kind == "regression" else statistics.mode(past)
    return answer


def _tfidf(question: Question, past: Sequence[Answered], test: Sequence[Answered]) -> Answers:
    from sklearn.linear_model import LogisticRegression, Ridge

    known, features_of = tfidf_features([each.text for each in past])
    answers: Answers = [each.answers[question.name] for each in past]
    features = features_of([each.text for each in test])
    if question.kind == "regression":
        return list(np.expm1(Ridge().fit(known, np.log1p(answers)).predict(features)).clip(min=0))

    def log_odds(label: str) -> Any:
        if all(marks := [label in own for own in answers]):
            return np.full(len(test), np.inf)
        model = LogisticRegression(alpha=0.1, class_weight="balanced", max_iter=1000)
        return model.fit(known, marks).decision_function(features)

    labels = sorted({label for own in answers for label in own})
    odds = np.array([log_odds(label) for label in labels]).reshape(len(labels), len(test)).T
    chosen = [[row.argmax()] if question.kind == "multi-class" else np.flatnonzero(row > 0) for row in odds]
    return [tuple(labels[index] for index in own) for own in chosen]
