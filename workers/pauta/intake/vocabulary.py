"""The words of metadata sheets, in every language at once, since sheets mix them. See languages/*/metadata.toml."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from pauta.files import fold
from pauta.languages import knowledge

_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


def words(text: str) -> str:
    """The text as the vocabulary's patterns see it: folded words, with one space between them."""
    return " ".join(re.findall(r"[^\W_]+", fold(text)))


@lru_cache(1024)
def column(heading: str) -> tuple[str, int] | None:
    """The field that a heading names, and its rank among that field's headings: the lowest is the most exact."""
    if known := _headings("headings").get(_heading_key(heading)):
        return known
    # Secrecy that went unread would publish a sealed case, so any heading that speaks of it counts.
    said = words(_CAMEL_HUMP.sub(" ", heading))
    return ("secret", 1000) if pattern("about_secrecy").search(said) and not pattern("negation").match(said) else None


@lru_cache(1024)
def text_column(heading: str) -> str | None:
    """`id`, `text` or `language`, for a key of a ready-text row."""
    known = _headings("text_headings").get(_heading_key(heading))
    return known[0] if known else None


def is_role(written: str) -> bool:
    """Whether this stands for a party without naming one, as `Autor` does."""
    said = words(written)
    return said in _party_headings() or bool(pattern("not_names").fullmatch(said))


@cache
def _party_headings() -> set[str]:
    return {
        words(heading)
        for field in ("parties", "appellant")
        for found in _entries("headings", field)
        for heading in found
    }


@cache
def pattern(*path: str) -> re.Pattern[str]:
    """Matches any language's patterns under this key, as whole words."""
    return re.compile(rf"\b(?:{'|'.join(item for items in _entries(*path) for item in items)})\b")


def _entries(*path: str) -> Iterator[Any]:
    for entry in knowledge("metadata").values():
        for key in path:
            entry = entry.get(key, {})
        yield entry


@cache
def _headings(table: str) -> dict[str, tuple[str, int]]:
    return {
        _heading_key(heading): (field, rank)
        for fields in _entries(table)
        for field, headings in fields.items()
        for rank, heading in enumerate(headings)
    }


def _heading_key(heading: str) -> str:
    """The same for `Nº do Processo`, `numeroProcesso` and `Número do processo (CNJ)`."""
    spaced = _CAMEL_HUMP.sub(" ", re.sub(r"\(.*\)", " ", heading))
    spelled = (_abbreviations().get(word, word) for word in words(spaced).split())
    return "".join(word for word in spelled if not pattern("connectives").fullmatch(word))


@cache
def _abbreviations() -> dict[str, str]:
    return {short: full for table in _entries("abbreviations") for full, shorts in table.items() for short in shorts}
