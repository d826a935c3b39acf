"""What a document is, beyond its masks: secret, about health or a child, or in need of a reviewer."""

import re
from collections.abc import Iterator, Sequence

from pauta.masking.case_numbers import is_cited
from pauta.masking.page import Page, squeeze
from pauta.masking.people import People
from pauta.masking.reading import Cue, Finding, Reading
from pauta.records import PERSON

_ADULT = 18
_YEAR = re.compile(r"(?:19|20)\d\d(?!\d)")
_ANSWERED_NO = re.compile(r"\s?[?:]\s?(?:nao|no|n)\b")
_PSEUDONYM = re.compile(r"\[[A-Z_]+\d*\]|OMISSIS")


def is_secret(reading: Reading) -> bool:
    return any(not _is_denied(reading, cue) and not _is_of_precedent(reading, cue) for cue in reading.tagged("secret"))


def has_health_data(reading: Reading) -> bool:
    return bool(reading.tagged("health"))


def concerns_minor(reading: Reading, people: People, findings: Sequence[Finding]) -> bool:
    """Whether a child is named, or is given an age or a birth date, or the case is about one."""
    if any(run.minor for person in people.masked for run in person.mentions):
        return True
    ages = reading.lexicon.minor_age.finditer(reading.lower)
    if any(not is_cited(reading, *place) for place in (*(age.span() for age in ages), *_spans(reading, "minor_case"))):
        return True
    born = [int(year) for found in findings if found.label == "BIRTH_DATE" for year in _years(reading, found)]
    return bool(born) and _latest_other_year(reading, born) - max(born) < _ADULT


def has_doubtful_name(people: People) -> bool:
    """Whether something that may be a name was left in the text."""
    return bool(people.mentions.doubtful)


def has_residue(reading: Reading, findings: Sequence[Finding], masked_text: str) -> bool:
    """Reads the output afresh for every masked value. Kept names are blanked first: they are there on purpose."""
    values = {squeeze(reading.lower[found.start : found.end]) for found in findings if _must_not_recur(reading, found)}
    return any(Page(_PSEUDONYM.sub("###", masked_text)).occurrences(values))


def _must_not_recur(reading: Reading, found: Finding) -> bool:
    if not found.masked:
        return False
    return (
        len(reading.words_in(found.start, found.end)) > 1 and " " in found.key
        if found.label == PERSON
        else recurs(found)
    )


def recurs(found: Finding) -> bool:
    """Whether a value is particular enough to be the same thing wherever it stands. A town or a year is not."""
    if found.label in ("BIRTH_PLACE", "LOCATION", "ORGANIZATION", "DATE", "LAND_REGISTRY"):
        return False
    return len(found.key) >= 6 and (found.label != "ADDRESS" or not found.key.isalpha())


def _spans(reading: Reading, tag: str) -> Iterator[tuple[int, int]]:
    return ((cue.start, cue.end) for cue in reading.tagged(tag))


def _is_denied(reading: Reading, cue: Cue) -> bool:
    clause = cue.start - len(re.split(r"[.;:,?]", reading.text[max(cue.start - 40, 0) : cue.start])[-1])
    return reading.has_tag("denial", clause, cue.start) or bool(_ANSWERED_NO.match(reading.lower, cue.end))


def _is_of_precedent(reading: Reading, cue: Cue) -> bool:
    """`(Processo em segredo de justiça, Rel. Min. ...)` is how a secret precedent is cited."""
    return reading.text.startswith(",", cue.end) and reading.has_tag("citation", cue.end, cue.end + 12)


def _years(reading: Reading, found: Finding) -> list[str]:
    return _YEAR.findall(reading.text, found.start, found.end)


def _latest_other_year(reading: Reading, born: list[int]) -> int:
    """The decision's own year, near enough. With no later year in the text, nobody's age is known."""
    return max((year for year in map(int, _YEAR.findall(reading.text)) if max(born) < year < 2060), default=9999)
