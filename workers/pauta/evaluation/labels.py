"""Outcomes as classes."""

from typing import Any, get_args

from pauta.files import fold
from pauta.records import Outcome

CLASSES: dict[Outcome, int] = {"affirmed": 0, "reversed": 1, "partly_reversed": 1, "annulled": 1}

_CODES = {"0": 0, "0.0": 0, "false": 0, "1": 1, "1.0": 1, "true": 1, "provimento": 1, "nao provimento": 0}


def read_label(value: Any) -> int | None:
    """1 for reversed, 0 for affirmed, None if there is no outcome on the merits. Raises ValueError on other words."""
    word = fold(str(value)).strip()
    if value is None or word in get_args(Outcome):
        return CLASSES.get(value)
    if word not in _CODES:
        raise ValueError
    return _CODES[word]
