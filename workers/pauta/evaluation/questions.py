"""A court's own judgment tasks: the file that declares them, and the decisions that answer them."""

import math
import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from pydantic import BaseModel, NonNegativeFloat, TypeAdapter, ValidationError

from pauta.errors import InputError
from pauta.evaluation.datasets import USUAL_HEADINGS, find_split, read_cell, read_fields, split_file
from pauta.evaluation.splits import HELD_OUT_SHARE, Example, case_key, hold_out, usable_method
from pauta.files import DateReader, read_text
from pauta.ml.judge import Answer, Kind, Question
from pauta.pipeline.standalone import from_text

_FIELDS = {name: USUAL_HEADINGS[name] for name in ("text", "date", "case", "language")}
_MAYBE_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


class _Declared(BaseModel, extra="forbid"):
    kind: Kind
    after: list[str] = []
    focus: NonNegativeFloat = 2.0


@dataclass(frozen=True, slots=True)
class Answered(Example):
    answers: Mapping[str, Answer] = field(default_factory=dict)


def read_questions(file: Path) -> list[Question]:
    """Each after those that it reads."""
    try:
        declared = TypeAdapter(dict[str, _Declared]).validate_python(tomllib.loads(read_text(file)))
        order = list(TopologicalSorter({name: own.after for name, own in declared.items()}).static_order())
    except ValidationError as error:
        problems = "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
        raise InputError(f"{file} is not a file of tasks ({problems}). See docs/tasks.md.") from None
    except CycleError:
        raise InputError(f"In {file}, some tasks come after each other in a circle.") from None
    except ValueError as error:
        raise InputError(f"{file} is not TOML: {error}.") from None
    if unknown := [name for name in order if name not in declared]:
        raise InputError(f"In {file}, a task comes after '{unknown[0]}', which is not declared.")
    if not order or _FIELDS.keys() & order:
        raise InputError(f"{file} must declare a task, named after its column and none of {', '.join(_FIELDS)}.")
    return [Question(name, **dict(declared[name])) for name in order]


def load_answered(path: Path, questions: Sequence[Question], seed: int) -> dict[str, list[Answered]]:
    """The train, dev and test splits. Any that `path` lacks is the latest cases of train."""
    splits = {"train": read_answered(split_file(path, "train"), questions)}
    size, method = len(splits["train"]) * HELD_OUT_SHARE, usable_method(splits["train"], "time")
    for name in ("test", "dev"):
        if file := path.is_dir() and find_split(path, name):
            splits[name] = read_answered(file, questions)
        else:
            splits["train"], splits[name] = hold_out(splits["train"], size, method, seed)
    return splits


def read_answered(file: Path, questions: Sequence[Question]) -> list[Answered]:
    rows, found = read_fields(file, _FIELDS | {each.name: [each.name] for each in questions})
    if missing := [name for name in ("text", *(each.name for each in questions)) if name not in found]:
        raise InputError(f"{file} has no column '{missing[0]}'.")
    dates, answered = DateReader(row["date"] for row in rows), []
    for row in rows:
        read = {each.name: read_cell(row, each.name, partial(_answer, each.kind)) for each in questions}
        answers = {name: answer for name, answer in read.items() if answer is not None}
        if answers and (content := str(row["text"] or "")).strip():
            text, date = from_text(content, row["language"]).text, read_cell(row, "date", dates.read)
            answered.append(Answered(text, 0, case_key(row["case"]), date, answers))
    if not answered:
        raise InputError(f"{file} has no row with both a text and an answer.")
    return answered


def _answer(kind: Kind, cell: Any) -> Answer | None:
    """An empty cell is unknown. An empty list is an answer: that no label applies."""
    if cell is None or not str(cell).strip():
        return None
    if kind == "regression":
        return _number(cell)
    if not isinstance(cell, list | tuple):
        cell = re.split("[;|]", _label(cell)) if kind == "multi-label" else [cell]
    labels = tuple(sorted({_label(each) for each in cell} - {""}))
    if kind == "multi-class" and len(labels) > 1:
        raise ValueError('has several labels; declare the task as kind = "multi-label"')
    return labels if labels or kind == "multi-label" else None


def _label(cell: Any) -> str:
    """A spreadsheet holds article 264 as the number 264.0."""
    return " ".join(str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).split())


def _number(cell: Any) -> float:
    if isinstance(cell, str) and _MAYBE_THOUSANDS.fullmatch(cell.strip()):
        raise ValueError("may have a decimal mark or a thousands mark; write it with no thousands mark")
    try:
        value = float(str(cell).replace(",", "."))
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise ValueError("is not a number of zero or more")
    return value
