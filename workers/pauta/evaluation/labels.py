"""Outcomes as classes."""

from functools import lru_cache
from typing import Any

from pauta.intake import cells
from pauta.records import Outcome

CLASSES: dict[Outcome, int] = {"affirmed": 0, "reversed": 1, "partly_reversed": 1, "annulled": 1}

_CODES = {
    "0": 0,
    "0.0": 0,
    "0,0": 0,
    "false": 0,
    "falso": 0,
    "1": 1,
    "1.0": 1,
    "1,0": 1,
    "true": 1,
    "verdadeiro": 1,
    "vero": 1,
}


def read_label(value: Any) -> int | None:
    """1 for reversed, 0 for affirmed, None if there is no outcome on the merits. Raises ValueError on other words."""
    return _read(str(value))


@lru_cache(1024)
def _read(value: str) -> int | None:
    written = cells.text(value)
    if written is None or written.lower() in _CODES:
        return _CODES.get(str(written).lower())
    try:
        outcome = cells.outcome(written)
    except ValueError:
        raise ValueError("is not the result of an appeal; write affirmed or reversed, or 0 or 1") from None
    return CLASSES.get(outcome or "unknown")
