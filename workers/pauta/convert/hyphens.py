"""Rejoining words that a line or page break has split."""

import re
from functools import cache

from pauta.convert.characters import words
from pauta.languages import knowledge

_BREAK = re.compile(r"(?<![^\W\d_])([^\W\d_]++)-([\n\f])([^\W\d_]++)(\S*)(?: |(?=[\n\f])|$)")
_COMPOUND = re.compile(r"(?<![^\W\d_])(?=([^\W\d_]++-[^\W\d_]++))")


def rejoin(text: str, language: str | None) -> str:
    """The word ends the first line whole. It keeps a hyphen that belongs to it, as in `trata-se` or `Sá-Correia`."""
    if "-\n" not in text and "-\f" not in text:
        return text
    unbroken = _BREAK.sub(" ", text)
    spellings = {*words(unbroken), *_COMPOUND.findall(unbroken.lower())}

    def join(found: re.Match[str]) -> str:
        head, separator, tail, rest = found.groups()
        if _opens_with_dash(text, found.start()) or (head.islower() and tail[0].isupper() and tail[1:].islower()):
            return found[0]
        hyphen = "-" if _is_compound(head, tail, spellings, language) else ""
        ends_line = not found[0].endswith(" ") and separator == "\n"
        return f"{head}{hyphen}{tail}{rest}{'' if ends_line else separator}"

    return _BREAK.sub(join, text).replace("\f\n", "\f")


def _opens_with_dash(text: str, start: int) -> bool:
    """Italian headings set a party's role between dashes: `-ricorrente-`."""
    before = text[max(start - 3, 0) : start].rstrip(" ")
    return before.endswith(("-", "–")) and not before[-2:-1].isalpha()


def _is_compound(head: str, tail: str, spellings: set[str], language: str | None) -> bool:
    """The document's own spelling decides; failing that, capitals, the language's rules, and whole words."""
    hyphenated, solid = f"{head}-{tail}".lower(), f"{head}{tail}".lower()
    if hyphenated in spellings or solid in spellings:
        return hyphenated in spellings
    if head[-1].isupper() != tail[0].isupper() and len(head) > 1:
        return True
    if _always_hyphenated(language).fullmatch(hyphenated):
        return True
    return all(len(half) > 3 and half.lower() in spellings for half in (head, tail))


@cache
def _always_hyphenated(language: str | None) -> re.Pattern[str]:
    return re.compile("|".join(knowledge("convert").get(language or "", {}).get("hyphenated", [])))
