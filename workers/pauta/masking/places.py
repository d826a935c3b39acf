"""Where people live, and where and when they were born."""

import re
from collections.abc import Iterator
from functools import cache

from pauta.masking.lexicon import Lexicon
from pauta.masking.reading import Cue, Finding, Reading

_HOUSE = r"(?:(?i:n(?:o|r|umero)?\.?o?\.?\s?)?\d{1,5}(?:\.\d{3})?(?:\s?[/-]\s?[A-Za-z\d]\b|[A-Z])?(?![\w/]|[.-]\d)|(?i:s/?n[oc]?)\b)"
_HOUSE_FIRST = re.compile(r"(?<![\w/.-])\d{1,6}[A-Za-z]?,? (?:(?:[A-Z][\w']{0,20}\.?|\d{1,3}(?:st|nd|rd|th))\s){1,4}\Z")
_TOWN_AND_ZIP = re.compile(r"\.?(?:,?\s[A-Z][A-Za-z.]{0,20}){1,5},?\s\d{5}(?:-\d{4})?\b")
_LINKS = r"(?i:[\s,:(]|(?:em|n[oa]|aos?|dia|a|ad|il|in|nel|l'|on|at|the|(?:cidade|municipio|comune|city)\s(?:de|di|of))(?![a-z])){0,9}"  # fmt: skip


class _Grammar:
    def __init__(self, lexicon: Lexicon) -> None:
        particle = "|".join(sorted(lexicon.particles | lexicon.genitives - {"for", "to", "per"}))
        parts = "|".join(lexicon.tagged("address_part"))
        labels = "|".join(phrase.replace(" ", r"\W") for phrase in lexicon.tagged("labels"))
        word = rf"(?!(?i:{labels}|n[or]?)\b)(?:[A-Z][a-z]{{0,3}}\.(?=\s?[A-Z])(?<![a-z]{{3}}\.)|[A-Z][A-Za-z]{{0,25}})"
        name = rf"{word}(?:(?:[ '-]|\s(?:{particle})[\s']|(?<=\.)){word}){{0,6}}"
        street = rf"(?:(?:{particle})[\s'])?(?:\d{{1,3}}o?\s(?:de\s)?(?=[A-Za-z]{{4}})(?:[a-z]+\b|{name})|{name}(?:\n{name}(?=,?\s{_HOUSE}))?|\d{{1,4}}\b)"  # fmt: skip
        month = "|".join(sorted(lexicon.months | {month[:3] for month in lexicon.months}))
        self.street = re.compile(rf"[.:]?\s?(?P<name>{street})(?P<house>,?\s{_HOUSE})?")
        self.parts = re.compile(
            rf"(?:(?:,|\s-)?\s(?:n[oa]\s)?(?i:{parts})\b[.:]?(?:\s?(?:{_HOUSE}|(?:(?:{particle})\s)?{name}))?){{0,6}}"
        )
        self.place = re.compile(rf"{_LINKS}({name}(?:\s?\([A-Z]{{2}}\)|\s?[/-]\s?[A-Z]{{2}}\b)?)")
        self.date = re.compile(
            rf"{_LINKS}((?i:\d\d?\s?[./-]\s?\d\d?\s?[./-]\s?(?:\d\d){{1,2}}|\d{{4}}-\d\d-\d\d|(?:19|20)\d\d"
            rf"|(?:\d\d?(?:o|st|nd|rd|th)?[\s./-]{{1,2}}(?:de\s|of\s)?)?(?:{month})[\s.,/-]{{1,2}}"
            rf"(?:de[l\s]\s?|\d\d?(?:st|nd|rd|th)?,?\s)?\d{{4}}))(?!\d)"
        )


_grammar = cache(_Grammar)


def find_addresses(reading: Reading) -> Iterator[Finding]:
    for cue in (*reading.tagged("street"), *reading.tagged("weak_street")):
        yield from _street_first(reading, cue)
    for cue in reading.tagged("street_end"):
        yield from _house_first(reading, cue)
    for cue in reading.tagged("residence"):
        place = _grammar(reading.lexicon).place.match(reading.text, cue.end)
        if place and _is_proper(reading, *place.span(1)):
            yield reading.finding(*place.span(1), "ADDRESS")


def find_births(reading: Reading) -> Iterator[Finding]:
    grammar = _grammar(reading.lexicon)
    for cue in (*reading.tagged("birth"), *reading.tagged("birth_place")):
        wanted = {"BIRTH_DATE": grammar.date, "BIRTH_PLACE": grammar.place}
        if reading.letters[cue.start : cue.end] in reading.lexicon.surnames:  # Nascimento, unless a date follows.
            del wanted["BIRTH_PLACE"]
        yield from _in_any_order(reading, cue.end + reading.text.startswith(".", cue.end) * _abbreviated(cue), wanted)


def _abbreviated(cue: Cue) -> bool:
    return "abbreviation" in cue.meaning.tags


def _in_any_order(reading: Reading, position: int, wanted: dict[str, re.Pattern[str]]) -> Iterator[Finding]:
    for label, pattern in wanted.items():
        match = pattern.match(reading.text, position)
        if match and (label == "BIRTH_DATE" or _is_birth_place(reading, match)):
            yield reading.finding(*match.span(1), label)
            rest = {other: pattern for other, pattern in wanted.items() if other != label}
            yield from _in_any_order(reading, match.end(), rest)
            return


def _is_birth_place(reading: Reading, match: re.Match[str]) -> bool:
    """A place has a preposition or a colon before it; a capitalized word after a bare comma is something else."""
    lead = reading.text[match.start() : match.start(1)]
    return lead.strip() != "," and not reading.cues_within(match.start(1), match.start(1) + 1) or lead == " "


def _street_first(reading: Reading, cue: Cue) -> Iterator[Finding]:
    grammar = _grammar(reading.lexicon)
    match = grammar.street.match(reading.text, cue.end)
    if not match or (match[0][0] == "." and not _abbreviated(cue)):
        return
    if "street" in cue.meaning.tags or _is_street(reading, cue, match):
        parts = grammar.parts.match(reading.text, match.end())
        yield reading.finding(cue.start, (parts or match).end(), "ADDRESS")


def _is_street(reading: Reading, cue: Cue, match: re.Match[str]) -> bool:
    """Words like `via` and `fazenda` begin an address only before a proper name, or a name and a house number."""
    name = match["name"]
    if cue.end - cue.start == 1:
        return bool(match["house"]) and reading.text[cue.start] == "R" and _is_proper(reading, *match.span("name"))
    if name.isdigit():
        return reading.has_tag("address_part", match.end(), match.end() + 4)
    if match["house"] and not name[0].isdigit():
        return not reading.lexicon.public_bodies.intersection(reading.words_in(*match.span("name"))[:1])
    return not name.isupper() and name[0].isupper() and _is_proper(reading, *match.span("name"))


def _house_first(reading: Reading, cue: Cue) -> Iterator[Finding]:
    house = _HOUSE_FIRST.search(reading.text, max(cue.start - 70, 0), cue.start)
    if house and reading.text[cue.start].isupper() and not reading.lexicon.months & {*reading.words_in(*house.span())}:
        parts = _grammar(reading.lexicon).parts.match(reading.text, cue.end)
        end = parts.end() if parts else cue.end
        town = _TOWN_AND_ZIP.match(reading.text, end)
        yield reading.finding(house.start(), town.end() if town else end, "ADDRESS")


def _is_proper(reading: Reading, start: int, end: int) -> bool:
    first = "".join(reading.words_in(start, end)[:1])
    return first not in reading.lexicon.ordinary and first not in reading.lexicon.public_bodies
