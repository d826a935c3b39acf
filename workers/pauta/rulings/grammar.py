"""Each language's `rulings.toml`, compiled."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from typing import Any

from pauta.languages import knowledge

_ACCENTS = re.compile("[\u0300-\u036f\u00ad]")
_TERM = re.compile(r"(?<!\?P)<(\w+)>")


@dataclass(frozen=True, slots=True)
class Grammar:
    """Patterns over folded text. `statements` has one named group for each effect."""

    abbreviations: frozenset[str]
    statements: re.Pattern[str]
    partly: re.Pattern[str]
    reported: re.Pattern[str]
    negation: re.Pattern[str]
    giveaways: re.Pattern[str]


def fold(text: str) -> str:
    """Lower case, with no accents and single spaces: the form that patterns match."""
    return " ".join(_unaccented(text).lower().replace("’", "'").split())


def grammars(language: str | None) -> list[Grammar]:
    """The language's grammar; all of them if it isn't known; none if it has no rules."""
    return [_compile(code) for code in knowledge("rulings") if language in (code, None)]


def _unaccented(text: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text))


@cache
def _compile(language: str) -> Grammar:
    rules = knowledge("rulings")[language]

    def pattern(source: Any, prefix: str = "") -> re.Pattern[str]:
        return re.compile(f"{prefix}(?:{_expand(source, rules['terms'])})")

    effects = [f"(?P<{effect}>{'|'.join(patterns)})" for effect, patterns in rules["statements"].items()]
    return Grammar(
        abbreviations=frozenset(fold(rules["abbreviations"]).split()),
        statements=pattern(effects, r"(?<![a-z])"),
        partly=pattern("<partly>", r"\b"),
        reported=pattern(rules["reported"]),
        negation=pattern(rules["negation"]),
        giveaways=pattern(rules["giveaways"], r"(?<![a-z])"),
    )


def _expand(source: str | list[str], terms: dict[str, str]) -> str:
    """Alternatives joined, with each `<term>` replaced and line breaks dropped."""
    joined = re.sub(r"\n\s*", "", source if isinstance(source, str) else "|".join(source))
    return _unaccented(_TERM.sub(lambda term: f"(?:{_expand(terms[term[1]], terms)})", joined))
