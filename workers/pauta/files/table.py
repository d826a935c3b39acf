"""What every table format has in common: rows that know where they stand, and headings that need naming."""

from collections.abc import Callable, Iterable
from typing import Any

from pauta.errors import InputError

Namer = Callable[[str], str | None]
"""Gives the caller's name for a heading, or None for a heading that the caller doesn't know."""


class Row(dict[str, Any]):
    """One row's values by heading. `where` names its file and line, for messages."""

    __slots__ = ("where",)

    def __init__(self, values: Iterable[tuple[str, Any]], where: str) -> None:
        super().__init__(values)
        self.where = where


def name_columns(headings: Iterable[str], namer: Namer, where: str) -> list[str]:
    """Each heading under the caller's name for it, or else as written."""
    names: list[str] = []
    for heading in headings:
        known = namer(heading)
        if known and known in names:
            raise InputError(f"{where}: the column '{heading}' appears twice. Remove or rename one.")
        names.append(known or heading)
    return names
