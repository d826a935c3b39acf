"""The small heads that ride on the tagger's pass: sections, a vector, and a court's own tasks."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from pauta.ml.card import BUNDLED, Card, Task, is_model, read_card
from pauta.records import Findings, Text
from pauta.rulings.sentences import split_sentences
from pauta.settings import Settings

if TYPE_CHECKING:
    from pauta.ml.engine import Reading


def model_in_use(settings: Settings, task: Task) -> Path:
    """The folder of the `sections` or the `similarity` model."""
    return _chosen(settings)[task] or BUNDLED / task


def in_pipeline(settings: Settings, tagger: Card | None) -> dict[Path, Card]:
    """The user's own always run. A bundled one is left out where it would cost an encoder pass of its own."""
    heads = {}
    for task, folder in _chosen(settings).items():
        if folder:
            heads[folder] = read_card(folder, task)
        elif tagger and is_model(BUNDLED / task) and (card := read_card(BUNDLED / task)).pass_key == tagger.pass_key:
            heads[BUNDLED / task] = card
    return heads


def findings(text: Text, reading: Reading) -> Findings:
    from pauta.ml.judge import TasksHead
    from pauta.ml.sections import SectionHead
    from pauta.ml.similarity import SimilarityHead

    found = Findings()
    for head, tokens, arrays in reading.extras:
        match head:
            case SectionHead():
                starts = [start for start, _ in split_sentences(text, by_layout=True)]
                found = replace(found, sections=tuple(head.sections(text.content, tokens, arrays, starts)))
            case SimilarityHead():
                found = replace(found, embedding=head.embedding(arrays))
            case TasksHead():
                found = replace(found, judgments=tuple(head.judgments(arrays)))
    return found


def _chosen(settings: Settings) -> dict[Task, Path | None]:
    return {"sections": settings.sections_model, "similarity": settings.similarity_model, "tasks": settings.tasks_model}
