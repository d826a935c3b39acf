"""Labelled decisions, and dividing them so that a model is tested on later cases than it learned from."""

import datetime
import random
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from pauta.errors import InputError
from pauta.records import Text

Method = Literal["time", "random"]

HELD_OUT_SHARE = 0.15


@dataclass(frozen=True, slots=True)
class Example:
    """A decision and its fate on appeal: `label` is 1 if it was reversed, wholly or in part."""

    text: Text
    label: int
    case: str | None = None
    date: datetime.date | None = None


@dataclass(frozen=True, slots=True)
class Splits:
    """`method` says how they were divided. `left_out` counts the rows with no text, or no outcome on the merits."""

    train: list[Example]
    dev: list[Example]
    test: list[Example]
    method: Method | Literal["given"]
    left_out: int = 0

    def __post_init__(self) -> None:
        for name, part in (("train", self.train), ("dev", self.dev)):
            if len({example.label for example in part}) < 2:
                advice = "Add more cases, or use --split random." if self.method == "time" else "Add more cases."
                raise InputError(f"The {name} split ({len(part)} cases) needs both affirmed and reversed. {advice}")


def case_key(number: object) -> str | None:
    """The same however a case number is punctuated."""
    return re.sub(r"\W", "", str(number or "").lower()) or None


def split(examples: Sequence[Example], method: Method = "time", seed: int = 0, left_out: int = 0) -> Splits:
    """70% to train, then 15% to dev and the last 15% to test. No case is in two splits."""
    size = len(examples) * HELD_OUT_SHARE
    method = usable_method(examples, method)
    rest, test = hold_out(examples, size, method, seed)
    return Splits(*hold_out(rest, size, method, seed), test, method, left_out)


def usable_method(examples: Sequence[Example], method: Method) -> Method:
    """Splitting by time needs most cases to be dated."""
    return method if 2 * sum(example.date is not None for example in examples) > len(examples) else "random"


def hold_out[E: Example](examples: Sequence[E], size: float, method: Method, seed: int) -> tuple[list[E], list[E]]:
    """The examples kept, and about `size` of them held out: the latest cases, or random ones of each outcome."""
    cases = _by_case(examples)
    random.Random(seed).shuffle(cases)
    cases = sorted(cases, key=_last_date) if method == "time" else _interleaved(cases)
    held: list[E] = []
    while cases and len(held) < size:
        held += cases.pop()
    return [example for case in cases for example in case], held


def _by_case[E: Example](examples: Iterable[E]) -> list[list[E]]:
    """With no case number, copies of one text count as one case."""
    cases = defaultdict(list)
    for example in examples:
        cases[example.case or example.text.content].append(example)
    return list(cases.values())


def _last_date(case: Sequence[Example]) -> datetime.date:
    return max(example.date or datetime.date.min for example in case)


def _interleaved[E: Example](cases: list[list[E]]) -> list[list[E]]:
    """Ordered so that any stretch holds each outcome in its overall proportion."""
    outcomes = [[case for case in cases if case[0].label == label] for label in (0, 1)]
    placed = [((rank + 1) / len(group), case) for group in outcomes for rank, case in enumerate(group)]
    return [case for _, case in sorted(placed, key=lambda pair: pair[0])]
