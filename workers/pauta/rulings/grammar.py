"""Each language's `rulings.toml`, compiled."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache

from pauta.languages import knowledge

Pattern = re.Pattern[str]

_UNSEEN = re.compile("[\u0300-\u036f\u00ad\ufffe]")
_TERM = re.compile(r"(?<!\?P)<(\w+)>")
_WORD_START = r"(?<![a-z])"


@dataclass(frozen=True, slots=True)
class Grammar:
    """Patterns over folded text, named as in the file. `statements` has one named group for each effect."""

    abbreviations: frozenset[str]
    statements: Pattern
    partly: Pattern
    reported: Pattern
    negation: Pattern
    weak: Pattern
    giveaways: Pattern
    panel: Pattern
    conclusion: Pattern
    binding: Pattern
    end: Pattern
    after_majority: Pattern
    citation: Pattern
    no_result: Pattern
    first_instance: tuple[Pattern, ...]
    appellate: tuple[Pattern, ...]
    remanded: Pattern
    narrative: Pattern
    follow_up: Pattern
    appeal: Pattern
    filing: Pattern


def flatten(text: str) -> str:
    """Lower case, with no accents and single spaces: the form that patterns match."""
    return " ".join(_unaccented(text).lower().replace("’", "'").split())


def grammars(language: str | None) -> list[Grammar]:
    """The language's grammar; all of them for any other, since a few words are easily taken for another language."""
    return [_compile(code) for code in _codes(language)]


@cache
def abbreviations(language: str | None) -> frozenset[str]:
    """Apart from the grammar, so that splitting sentences compiles no patterns."""
    return frozenset(
        flatten(" ".join(knowledge("rulings")[code]["abbreviations"] for code in _codes(language))).split()
    )


def _codes(language: str | None) -> list[str]:
    return [language] if language in knowledge("rulings") else list(knowledge("rulings"))


def _unaccented(text: str) -> str:
    return _UNSEEN.sub("", unicodedata.normalize("NFKD", text))


@cache
def _compile(language: str) -> Grammar:
    rules = knowledge("rulings")[language]
    layout, kinds = rules["layout"], rules["kinds"]

    def pattern(source: str | list[str] | None, prefix: str = _WORD_START) -> Pattern:
        return re.compile(f"{prefix}(?:{_expand(source, rules['terms'])})" if source else "(?!)")

    return Grammar(
        abbreviations=abbreviations(language),
        statements=pattern([f"(?P<{effect}>{'|'.join(forms)})" for effect, forms in rules["statements"].items()]),
        partly=pattern("<partly>"),
        giveaways=pattern(rules["giveaways"]),
        reported=pattern(rules["reported"], prefix=""),
        negation=pattern(rules["negation"]),
        weak=pattern(rules.get("weak")),
        citation=pattern(layout.get("citation"), prefix=""),
        first_instance=tuple(map(pattern, kinds["first_instance"])),
        appellate=tuple(map(pattern, kinds["appellate"])),
        **{
            name: pattern(layout.get(name))
            for name in ("panel", "conclusion", "binding", "end", "after_majority", "no_result")
        },
        **{name: pattern(kinds.get(name)) for name in ("narrative", "remanded", "follow_up", "appeal", "filing")},
    )


def _expand(source: str | list[str], terms: dict[str, str]) -> str:
    """Alternatives joined, with each `<term>` replaced and line breaks dropped."""
    joined = re.sub(r"\n\s*", "", source if isinstance(source, str) else "|".join(source))
    return _unaccented(_TERM.sub(lambda term: f"(?:{_expand(terms[term[1]], terms)})", joined))
