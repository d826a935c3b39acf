"""`pauta train sections`, `similarity` and `tasks`: the small heads."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import torch

from pauta.errors import InputError
from pauta.evaluation.annotations import training_file
from pauta.evaluation.questions import Answered, load_answered, read_questions
from pauta.evaluation.sections import evaluate_sections, read_divided
from pauta.evaluation.seen import write_seen
from pauta.evaluation.similarity import evaluate_similarity
from pauta.evaluation.tasks import compare
from pauta.ml.card import Card, write_card
from pauta.ml.judge import Judge, Question
from pauta.ml.sections import Sectioner
from pauta.ml.similarity import Whitener, window_means
from pauta.ml.train_judge import Solved, train_judge
from pauta.ml.train_sections import Sectioned, train_sections
from pauta.ml.train_windows import windows_of
from pauta.ml.weights import pack
from pauta.pipeline.analyse import Analyser
from pauta.pipeline.standalone import from_rows
from pauta.records import Text
from pauta.settings import Settings
from pauta.training.base import Plan, counted, prepare, rounded, save, with_scores

_FEWEST_LONG_DOCUMENTS = 10


def make_sections(sources: Sequence[Path], plan: Plan, settings: Settings) -> Card:
    data = {source: read_divided(training_file(source)) for source in sources}
    documents = [document for own in data.values() for document in own]
    card, states = prepare("sections", plan, settings, own_layers=0)
    torch.manual_seed(plan.seed)
    model = Sectioner(states.trunk.encoder.geometry.hidden_width)
    lessons = [Sectioned(each.text.content, each.sentence_labels()) for each in documents]
    train_sections(model, lessons, states, card.overlap, plan.epochs, plan.learning_rate, plan.seed)
    card = replace(card, head={"languages": _languages([each.text for each in documents])})
    card = save(plan, card, pack(model.state_dict(), {}), documents=counted(data))
    return with_scores(plan, card, sources, lambda file: evaluate_sections(file, Analyser(settings), plan.out))


def make_similarity(sources: Sequence[Path], plan: Plan, settings: Settings) -> Card:
    data = {source: [each.text.content for each in from_rows(training_file(source))] for source in sources}
    card, states = prepare("similarity", plan, settings, own_layers=0)
    documents = [windows_of(text, states, card.overlap) for own in data.values() for text in own]
    if sum(len(own) > 1 for own in documents) < _FEWEST_LONG_DOCUMENTS:
        raise InputError(f"Training needs at least {_FEWEST_LONG_DOCUMENTS} texts of more than a page.")
    states.fill([window for own in documents for window in own])
    whitener = Whitener(states.trunk.encoder.geometry.hidden_width)
    whitener.learn([torch.cat([window_means(states.get([window])).cpu() for window in own]) for own in documents])
    card = save(plan, card, pack(whitener.state_dict(), {}), documents=counted(data))
    return with_scores(plan, card, sources, lambda file: evaluate_similarity(file, Analyser(settings), plan.out))


def make_tasks(data: Path, declared: Path, plan: Plan, settings: Settings) -> Card:
    asked = read_questions(declared)
    splits = load_answered(data, asked, plan.seed)
    questions = [_fitted(question, splits["train"]) for question in asked]
    card, states = prepare("tasks", plan, settings, own_layers=1)
    torch.manual_seed(plan.seed)
    judge = Judge(states.trunk.encoder, card.depth, questions)
    pretrained = judge.pretrained()
    train, dev = (
        [Solved(windows_of(each.text.content, states, card.overlap), each.answers) for each in splits[name]]
        for name in ("train", "dev")
    )
    train_judge(judge, train, dev, states, plan.epochs, plan.learning_rate, plan.seed)
    head = {"languages": _languages([each.text for each in splits["train"]]), "questions": [*map(asdict, questions)]}
    counts = {name: len(own) for name, own in splits.items()}
    card = save(plan, replace(card, head=head), pack(judge.state_dict(), pretrained), documents=counts)
    write_seen(plan.out, splits["train"] + splits["dev"])
    scores, validated = compare(questions, splits["train"], splits["test"], Analyser(settings), plan.out)
    card = replace(card, head=head | {"validated": validated}, scores={"test": rounded(scores)})
    write_card(plan.out, card)
    return card


def _languages(texts: Sequence[Text]) -> list[str]:
    """A model answers only in the languages that it has seen."""
    if languages := sorted({text.language for text in texts if text.language}):
        return languages
    raise InputError("Can't tell the language of these texts. Give each row a `language`, such as pt.")


def _fitted(question: Question, train: Sequence[Answered]) -> Question:
    answers: list[Any] = [each.answers[question.name] for each in train if question.name in each.answers]
    if len(set(answers)) < 2:
        raise InputError(f"The train split needs at least two different answers for {question.name}. Add more cases.")
    if question.kind == "regression":
        return replace(question, centre=math.log1p(statistics.median(answers)), highest=max(answers))
    return replace(question, labels=sorted({label for own in answers for label in own}))
