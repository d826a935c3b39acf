"""Which cases to test on, and which the baselines may learn from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pauta.errors import InputError
from pauta.evaluation.datasets import Columns, find_split, read_examples, split_file
from pauta.evaluation.seen import fingerprint, was_seen
from pauta.evaluation.splits import HELD_OUT_SHARE, Example, hold_out, split, usable_method


@dataclass(frozen=True, slots=True)
class HeldOut:
    """`train` and `dev` are empty if the data has nothing to spare."""

    train: list[Example]
    dev: list[Example]
    test: list[Example]
    notes: list[str]


def from_files(path: Path, columns: Columns, seen: set[bytes] | None) -> HeldOut:
    """`seen` holds the fingerprints of all that the models learned from, and is None if there are only baselines."""
    if not path.is_dir() or not find_split(path, "test"):
        return from_examples(*read_examples(split_file(path, "train"), columns), seen)
    given, left_out = read_examples(split_file(path, "test"), columns)
    learned, test = _apart(given, lambda example: fingerprint(example) in (seen or ()))
    files = find_split(path, "train"), find_split(path, "dev")
    train, dev = (read_examples(file, columns)[0] if file else [] for file in files)
    return HeldOut(*((train, dev) if dev else _with_dev(train)), test, _notes(left_out, len(learned)))


def from_examples(examples: list[Example], left_out: int, seen: set[bytes] | None) -> HeldOut:
    """Baselines learn from what the models learned from, and all are tested on the rest."""
    if seen is None:
        splits = split(examples)
        return HeldOut(splits.train, splits.dev, splits.test, _notes(left_out, 0))
    learned, test = _apart(examples, lambda example: was_seen(example, seen))
    return HeldOut(*_with_dev(learned), test, _notes(left_out, len(learned)))


def _apart(examples: list[Example], is_known: Callable[[Example], bool]) -> tuple[list[Example], list[Example]]:
    learned: list[Example] = []
    unseen: list[Example] = []
    for example in examples:
        (learned if is_known(example) else unseen).append(example)
    if not unseen:
        raise InputError("A model learned from every one of these cases. Test it on cases that it has never seen.")
    return learned, unseen


def _with_dev(past: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    return hold_out(past, len(past) * HELD_OUT_SHARE / (1 - HELD_OUT_SHARE), usable_method(past, "time"), seed=0)


def _notes(unlabelled: int, learned: int) -> list[str]:
    counts = {"with no text or no outcome on the merits": unlabelled, "that a model learned from": learned}
    return [f"Left out {count:,} cases {why}." for why, count in counts.items() if count]
