"""Where people live, and where and when they were born."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from pauta.masking.lexicon import Lexicon
from pauta.masking.reading import Cue, Finding, Reading

_NUMBERED = (
    r"(?i:n(?:o|r|umero)?\.?o?\.?\s?)?\d{1,5}(?:\.\d{3})?(?:\s?[/-]\s?(?:[A-Za-z]|\d\d?)\b|[A-Z])?(?![\w/]|[.-]\d)"
)
_HOUSE = rf"(?:{_NUMBERED}|(?i:s/?n[oc]?)\b)"
_HOUSE_FIRST = re.compile(r"(?<![\w/.-])\d{1,6}[A-Za-z]?,? (?:(?:[A-Z][\w']{0,20}\.?|\d{1,3}(?:st|nd|rd|th))\s){1,4}\Z")
_TOWN_AND_ZIP = re.compile(r"\.?(?:,?\s[A-Z][A-Za-z.]{0,20}){1,5},?\s\d{5}(?:-\d{4})?\b")
_NUMERIC_DATE = r"\d\d?\s?[./-]\s?\d\d?\s?[./-]\s?(?:\d\d){1,2}|\d{4}-\d\d-\d\d|(?:19|20)\d\d"
_MORE_OF_A_PLACE = re.compile(r"[A-Z][A-Za-z]*\)?")  # Reggio nell'Emilia (RE), or a town and its country.
_CLAUSE = re.compile(r"[;:]|\.\s|\b[a-z]{5}")
_DAY = r"\d\d?(?:o|st|nd|rd|th)?"


class _Grammar:
    """One language's patterns for what follows a cue."""

    def __init__(self, lexicon: Lexicon) -> None:
        particle, part = _either(lexicon.particles), _either(lexicon.tagged("address_part"))
        month = _either(lexicon.months | {month[:3] for month in lexicon.months})
        lead = rf"(?i:[\s,:(']|{_either(lexicon.place_links)}(?![a-z])){{0,12}}"
        not_label = rf"(?!(?i:{_either(lexicon.tagged('labels'))}|n[or]?)\b)"
        short = rf"(?=[A-Z])(?:[A-Z][a-z]{{0,2}}|(?i:{_either(lexicon.tagged('title'))}))\.(?=\s?[A-Z])"
        word = rf"{not_label}(?:{short}|[A-Z][A-Za-z]{{0,25}})"
        name = rf"{word}(?:(?:[ '-]|\s{particle}[\s']|(?<=\.)){word}){{0,6}}"
        dated = rf"{_DAY}\s(?:{particle}\s)?(?i:{month})\b"
        street = (
            rf"(?:(?i:{particle})[\s'])?(?:{dated}|(?:\d{{1,3}}\s)?{name}(?:\n{name}(?=,?\s{_HOUSE}))?|\d{{1,4}}\b)"
        )
        detail = rf"(?:\s?(?:{_HOUSE}|(?:{particle}\s)?{name}))?"
        spelled = (
            rf"(?:{_DAY}[\s./-]{{1,2}}(?:[a-z]{{2}}\s)?)?{month}[\s.,/-]{{1,2}}(?:(?:[a-z]{{2,3}}|{_DAY},?)\s)?\d{{4}}"
        )
        self.street = re.compile(rf"[.:]?\s?(?P<name>{street})(?P<house>(?:,\s?|\s){_HOUSE})?")
        self.parts = re.compile(rf"(?:(?:,|\s-)?\s(?:[a-z]{{2}}\s)?(?i:{part})\b[.:]?{detail}){{0,6}}")
        self.place = re.compile(rf"{lead}({name}(?:\s?\([A-Z]{{2}}\)|\s?[/-]\s?[A-Z]{{2}}\b)?)")
        self.date = re.compile(rf"{lead}((?i:{_NUMERIC_DATE}|{spelled}))(?!\d)")


def _either(phrases: Iterable[str]) -> str:
    longest_first = sorted(phrases, key=lambda phrase: (-len(phrase), phrase))
    return "(?:" + "|".join(longest_first).replace(" ", r"\W") + ")"


_grammar = cache(_Grammar)


def find_addresses(reading: Reading) -> Iterator[Finding]:
    for cue in (*reading.tagged("street"), *reading.tagged("weak_street")):
        yield from _street_first(reading, cue)
    for cue in reading.tagged("street_end"):
        yield from _house_first(reading, cue)
    for cue in reading.tagged("residence"):
        yield from _residence(reading, cue)


def _residence(reading: Reading, cue: Cue) -> Iterator[Finding]:
    grammar = _grammar(reading.lexicon)
    place = grammar.place.match(reading.text, cue.end)
    if (
        place
        and not _is_cue(reading, place.start(1))
        and (not place[1].isupper() or _is_proper(reading, *place.span(1)))
    ):
        parts = grammar.parts.match(reading.text, place.start(1) - 1)
        yield reading.finding(place.start(1), max(place.end(), parts.end() if parts else 0), "ADDRESS")


def find_births(reading: Reading) -> Iterator[Finding]:
    """A date and a place, in either order."""
    grammar = _grammar(reading.lexicon)
    for cue in (*reading.tagged("birth"), *reading.tagged("birth_place")):
        position = cue.end + (_abbreviated(cue) and reading.text.startswith(".", cue.end))
        if date := grammar.date.match(reading.text, position):
            yield reading.finding(*date.span(1), "BIRTH_DATE")
            place = grammar.place.match(reading.text, date.end())
            if place and reading.words_in(date.end(), place.start(1)) and not _is_cue(reading, place.start(1)):
                yield reading.finding(*place.span(1), "BIRTH_PLACE")
        elif reading.letters[cue.start : cue.end] not in reading.lexicon.surnames:  # Nascimento is one.
            yield from _place_then_date(reading, position)


def _abbreviated(cue: Cue) -> bool:
    return "abbreviation" in cue.meaning.tags


def _place_then_date(reading: Reading, position: int) -> Iterator[Finding]:
    grammar = _grammar(reading.lexicon)
    place = grammar.place.match(reading.text, position)
    if not place or reading.text[position : place.start(1)].strip() == "," or _is_cue(reading, place.start(1)):
        return
    for end in (
        place.end(),
        *(more.end() for more in _MORE_OF_A_PLACE.finditer(reading.text, place.end(), place.end() + 40)),
    ):
        if _CLAUSE.search(reading.text, place.end(), end):
            break
        if date := grammar.date.match(reading.text, end):
            yield reading.finding(place.start(1), end, "BIRTH_PLACE")
            yield reading.finding(*date.span(1), "BIRTH_DATE")
            return
    yield reading.finding(*place.span(1), "BIRTH_PLACE")


def _is_cue(reading: Reading, offset: int) -> bool:
    return any(cue.meaning.before or "title" in cue.meaning.tags for cue in reading.cues_within(offset, offset + 1))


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
    stands_out = not name.isupper() or reading.has_tag("domicile", cue.start - 40, cue.start)
    return stands_out and not name[0].isdigit() and _is_proper(reading, *match.span("name"))


def _house_first(reading: Reading, cue: Cue) -> Iterator[Finding]:
    house = _HOUSE_FIRST.search(reading.text, max(cue.start - 70, 0), cue.start)
    if house and reading.text[cue.start].isupper() and not reading.lexicon.months & {*reading.words_in(*house.span())}:
        parts = _grammar(reading.lexicon).parts.match(reading.text, cue.end)
        end = parts.end() if parts else cue.end
        town = _TOWN_AND_ZIP.match(reading.text, end)
        yield reading.finding(house.start(), town.end() if town else end, "ADDRESS")


def _is_proper(reading: Reading, start: int, end: int) -> bool:
    lexicon = reading.lexicon
    first = next((word for word in reading.words_in(start, end) if word not in lexicon.particles), "")
    return first not in lexicon.ordinary and first not in lexicon.public_bodies
