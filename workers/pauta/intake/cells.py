"""The values in a metadata sheet's cells. A reader raises ValueError with words that follow the value in a sentence."""

import html
import re
from collections.abc import Mapping
from datetime import date
from functools import lru_cache
from typing import Any, get_args

from pauta.identifiers import has_wrong_check_digits, normalize_case_number
from pauta.intake.vocabulary import is_role, pattern, words
from pauta.records import Outcome

_LONGEST_NUMBER = 100
_PLACEHOLDER = re.compile(r"[-–—?\s]*|#?n/[ad]|n\.[ad]\.|nan|nat|null|none", re.IGNORECASE)
_EXPONENT = re.compile(r"\d([.,]\d+)?e\+?\d\d", re.IGNORECASE)
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_RETYPE = "Format the column as Text, and paste or export the numbers again"
# The most particular first: "não provido" and "parcialmente provido" both hold "provido".
_OUTCOME_ORDER: tuple[Outcome, ...] = (
    "partly_reversed",
    "annulled",
    "affirmed",
    "reversed",
    "withdrawn",
    "inadmissible",
)


def text(value: Any) -> str | None:
    """A cell as text, or None if it is empty or only says so."""
    if isinstance(value, list):
        value = "; ".join(filter(None, map(text, value)))
    if value is None or _PLACEHOLDER.fullmatch(written := _UNSTORABLE.sub("", str(value)).strip()):
        return None
    return written


def label(value: Any) -> str | None:
    return " ".join(written.split()) if (written := text(value)) else None


def case_number(value: Any) -> str:
    written = str(label(value)).lstrip("'")
    if _EXPONENT.fullmatch(written) or (re.fullmatch(r"\d{15}0{2,5}", written) and _fails_check(written)):
        raise ValueError(f"has lost digits: Excel turned it into a number in scientific notation. {_RETYPE}")
    if isinstance(value, date):
        raise ValueError(f"is a date: Excel took the number for a month and a year. {_RETYPE}")
    if len(written) > _LONGEST_NUMBER or not re.search(r"\d", written):
        raise ValueError("is not a case number")
    return normalize_case_number(written)


def _fails_check(digits: str) -> bool:
    return has_wrong_check_digits(digits) or normalize_case_number(digits) == digits


@lru_cache(1024)
def flag(field: str, written: str) -> bool:
    """Yes or no, or a word that means it in this column, such as `Sigiloso`, `Idoso` or `Sospeso`."""
    said = words(re.sub(r"^(\d)[.,]0+$", r"\1", written))
    if negation := pattern("negation").match(said):
        return bool(pattern("no_for", field).search(said, negation.end()))  # "Não público" is secret.
    if pattern("no").fullmatch(said) or pattern("no_for", field).match(said):
        return False
    if pattern("yes").match(said) or pattern("yes_for", field).search(said) or written in "✓✔":
        return True
    raise ValueError("is neither yes nor no; write Sim or Não, Sì or No, yes or no")


@lru_cache(1024)
def outcome(written: str) -> Outcome | None:
    said = words(written)
    if pattern("outcomes", "unknown").fullmatch(said):
        return None
    for name in _OUTCOME_ORDER:
        if pattern("outcomes", name).search(said) and not (name == "reversed" and pattern("negation").search(said)):
            return name
    raise ValueError(f"is not the result of an appeal; write one of {', '.join(get_args(Outcome))}")


def parties(value: Any) -> list[str]:
    """Each name in a cell, without words such as `Autor:` and `e outros`."""
    if isinstance(value, Mapping):
        named = [item for key, item in value.items() if pattern("name_keys").fullmatch(words(key))]
        return parties(" ".join(filter(None, map(text, named))) or list(value.values()))
    if isinstance(value, list):
        return [name for item in value for name in parties(item)]
    listed = html.unescape(re.sub(r"<[^<>]*>", ";", text(value) or ""))  # Exports from web systems keep markup.
    listed = re.sub(r"\(([^()]*)\)", _aside, listed)
    listed = re.sub(r"\b(\w+)\s*:", lambda match: ";" if is_role(match[1]) else f"{match[1]};", listed)
    pieces = (" ".join(piece.split()) for piece in re.split(r"[;|\n\[\]\"]|\s[/–-]\s", listed))
    names = (name.strip(" ,'") for piece in pieces for name in _split_names(piece))
    return [name for name in names if re.search(r"[^\W\d_]", name) and not is_role(name)]


def _aside(match: re.Match[str]) -> str:
    """Words in brackets describe a party, unless they name another person, such as a guardian."""
    name = re.sub(rf"(?is)^.*{pattern('by').pattern}", "", match[1])
    return f";{name};" if sum(word[0].isupper() for word in name.split()) > 1 else ";"


def _split_names(piece: str) -> list[str]:
    """Splits at `x` and `contro`, and at a comma or `e` only between whole names: `Silva, Ana` is one person."""
    names: list[str] = []
    for side in re.split(rf"\s(?![A-Z]\.)(?i:{pattern('versus').pattern})[./]?\s", f" {piece} "):
        side = re.sub(rf"(?i)\s{pattern('and_others').pattern}\.?\s*$", "", side)
        parts = re.split(rf"(?i)[,/]|\s{pattern('and').pattern}\s", side)
        names += parts if all(len(part.split()) > 1 for part in parts) else [side]
    return names
