"""Which cases to test on, and which the baselines may learn from."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pauta.errors import InputError
from pauta.evaluation.datasets import Columns, find_split, read_examples, split_file
from pauta.evaluation.seen import fingerprint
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
    test, left_out = read_examples(split_file(path, "test"), columns)
    train, dev = (
        read_examples(file, columns)[0] if (file := find_split(path, name)) else [] for name in ("train", "dev")
    )
    return _unseen(*((train, dev) if dev else _with_dev(train)), test, left_out, seen or set())


def from_examples(examples: list[Example], left_out: int, seen: set[bytes] | None) -> HeldOut:
    """Baselines learn from what the models learned from, and all are tested on the rest."""
    if seen is None:
        splits = split(examples)
        return _unseen(splits.train, splits.dev, splits.test, left_out, set())
    past = [example for example in examples if fingerprint(example) in seen]
    return _unseen(*_with_dev(past), examples, left_out, seen)


def _with_dev(past: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    return hold_out(past, len(past) * HELD_OUT_SHARE / (1 - HELD_OUT_SHARE), usable_method(past, "time"), seed=0)


def _unseen(train: list[Example], dev: list[Example], test: list[Example], left_out: int, seen: set[bytes]) -> HeldOut:
    unseen = [example for example in test if fingerprint(example) not in seen]
    if not unseen:
        raise InputError("A model learned from every one of these cases. Test it on cases that it has never seen.")
    counts = {
        "with no text or no outcome on the merits": left_out,
        "that a model learned from": len(test) - len(unseen),
    }
    return HeldOut(train, dev, unseen, [f"Left out {count:,} cases {why}." for why, count in counts.items() if count])
