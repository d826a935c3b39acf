"""The case's own numbers, which lead straight to the unmasked record, as against those of the precedents it cites."""

import re
from collections.abc import Iterator

from pauta.identifiers import find_case_numbers, normalize_case_number
from pauta.masking.page import fold, squeeze
from pauta.masking.patterns import values_after
from pauta.masking.reading import Cue, Finding, Reading

_LABEL = "CASE_NUMBER"
_HEADING = 500
_CITATION_REACH = 130
_ROOT = re.compile(r"[\d.]{6,}(?= )|[\d.-]{12,}(?=/)")
_DOCKET = (
    r"(?:[A-Z]{1,5}[ ./-]{1,2}){0,3}\d[\dA-Za-z]{0,24}(?:[-./:][\dA-Za-z]{1,12}){0,9}"
    r"(?:\s(?i:of)\s\d{4}|(?:\s-\s[A-Z]{2})?\s\(\d{4}/[\d-]{5,12}\))?"
)


def find_own_numbers(reading: Reading, known: str | None) -> Iterator[Finding]:
    """In doubt, a number is the case's own: a precedent is told by the citation around it."""
    numbers = find_case_numbers(reading.text)
    own = {number.value for number in numbers if not is_cited(reading, number.start, number.end)}
    if known:
        own.add(normalize_case_number(known))
        spelled = reading.page.occurrences([squeeze(fold(known))])
        yield from (reading.finding(start, end, _LABEL) for start, end, key in spelled if len(key) > 3)
    for number in numbers:
        if number.value in own:
            yield Finding(number.start, number.end, _LABEL, squeeze(fold(number.value)))
    yield from _labelled(reading)
    for match in reading.lexicon.docket.finditer(reading.text) if reading.lexicon.cites_by_name else ():
        names_another = reading.has_tag("versus", match.start() - 70, match.start())
        if not names_another and not reading.has_tag("law_by", match.start() - 20, match.start()):
            yield reading.finding(*match.span(), _LABEL)


def is_cited(reading: Reading, start: int, end: int) -> bool:
    """Whether this stands in the citation of another decision. A heading's own dates and rapporteur don't count."""
    if start < _HEADING and _is_title(reading, start):
        return False
    return reading.has_tag("citation", start - _CITATION_REACH // 3, end + _CITATION_REACH)


def _is_title(reading: Reading, start: int) -> bool:
    """Whether only a title, like `Apelação Cível nº`, comes before it on its line."""
    line = reading.text[reading.text.rfind("\n", 0, start) + 1 : start]
    return not re.search(r"[(,]", line) and not reading.has_tag("citation", start - len(line), start)


def _labelled(reading: Reading) -> Iterator[Finding]:
    """A kind of case names this one in the heading, or after words like `nos autos da`."""
    kinds = reading.tagged("heading_case")
    own_kinds = (
        cue for cue in kinds if _is_in_heading(reading, cue) or reading.has_tag("own_case", cue.start - 10, cue.start)
    )
    for cue in (*reading.tagged("own_case"), *own_kinds):
        for value in values_after(reading, cue.end, _LABEL, _DOCKET):
            if sum(map(str.isdigit, value.key)) >= 4 and not is_cited(reading, cue.start, value.end):
                yield value
                yield from _without_suffix(reading, value)


def _is_in_heading(reading: Reading, cue: Cue) -> bool:
    """A notice or a list of parties can push the heading down the page."""
    return cue.start < _HEADING or (cue.start < 3 * _HEADING and reading.starts_line(cue.start, allowing=0))


def _without_suffix(reading: Reading, value: Finding) -> Iterator[Finding]:
    """The root of `1234567 - MG (2020/0123456-7)` or `1.0000.21.123456-0/001`, which the case's other appeals share."""
    root = _ROOT.match(reading.lower, value.start, value.end)
    if root:
        yield reading.finding(*root.span(), _LABEL)
