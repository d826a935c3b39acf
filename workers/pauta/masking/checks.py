"""What a document is, beyond its masks: secret, about health or a child, or in need of a reviewer."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from pauta.masking.case_numbers import is_cited
from pauta.masking.offsets import apply_spans
from pauta.masking.page import Page
from pauta.masking.people import People
from pauta.masking.policy import OFFICIALS
from pauta.masking.reading import Cue, Finding, Reading
from pauta.masking.runs import Run
from pauta.masking.surroundings import in_capital_prose, is_body, is_eponym, is_statute, is_town
from pauta.records import PERSON, Span

_ADULT = 18
_YEAR = re.compile(r"(?:19|20)\d\d(?!\d)")
_DISEASE_CODE = re.compile(r"cid(?<![a-z]cid)\W{0,2}(?:1[01]\W{1,3})?[a-z] ?\d\d")
_ANSWERED_NO = re.compile(r"\s?[?:]\s?(?:nao|no|n)\b")
_KEPT_ON_PURPOSE = (PERSON, "LEGISLATION")


def is_secret(reading: Reading) -> bool:
    return any(not _is_denied(reading, cue) and not _is_of_precedent(reading, cue) for cue in reading.tagged("secret"))


def has_health_data(reading: Reading) -> bool:
    return bool(reading.tagged("health") or _DISEASE_CODE.search(reading.lower))


def concerns_minor(reading: Reading, people: People, identifiers: Sequence[Finding]) -> bool:
    """Whether a child is named, or is given an age or a birth date, or the case is about one."""
    if any(run.minor for person in people.masked for run in person.mentions):
        return True
    ages = (
        reading.lexicon.minor_age.search(reading.lower, max(cue.start - 24, 0), cue.end + 24)
        for cue in reading.tagged("age")
    )
    places = [age.span() for age in ages if age]
    places += [(cue.start, cue.end) for cue in reading.tagged("minor_case")]
    return any(not is_cited(reading, *place) for place in places) or _is_recently_born(reading, identifiers)


def _is_recently_born(reading: Reading, identifiers: Sequence[Finding]) -> bool:
    births = (reading.text[found.start : found.end] for found in identifiers if found.label == "BIRTH_DATE")
    born = max((int(year) for birth in births for year in _YEAR.findall(birth)), default=0)
    return bool(born) and _year_of_decision(reading, born) - born < _ADULT


def doubtful_names(reading: Reading, people: People) -> Iterator[Finding]:
    """What was left in the text though the tagger or a cue took it for a person, with nothing firm against that."""
    for run in people.mentions.others:
        if _was_suspected(reading, run) and not any(
            is_(reading, run) for is_ in (is_body, is_eponym, is_statute, is_town)
        ):
            yield replace(reading.finding(run.start, run.end, PERSON), role="other", masked=False, doubtful=True)


def residue(content: str, spans: Sequence[Span], values: Iterable[str]) -> set[str]:
    """The masked values that a fresh reading finds in the output, outside the names and laws kept on purpose."""
    blanked = [replace(span, replacement="###") for span in spans if span.masked or span.label in _KEPT_ON_PURPOSE]
    page = Page(apply_spans(content, blanked))
    return {value for start, end, value in page.occurrences(values) if "###" not in page.text[start:end]}


def _was_suspected(reading: Reading, run: Run) -> bool:
    if not run.solid or in_capital_prose(reading, run):
        return False
    is_public = not reading.lexicon.public_bodies.isdisjoint(run.names)
    return (run.is_sure and not is_public) or (run.introduced and run.role not in OFFICIALS and run.tag is not None)


def _is_denied(reading: Reading, cue: Cue) -> bool:
    clause = cue.start - len(re.split(r"[.;:,?]", reading.text[max(cue.start - 40, 0) : cue.start])[-1])
    return reading.has_tag("denial", clause, cue.start) or bool(_ANSWERED_NO.match(reading.lower, cue.end))


def _is_of_precedent(reading: Reading, cue: Cue) -> bool:
    """`(Processo em segredo de justiça, Rel. Min. ...)` is how a secret precedent is cited."""
    return reading.text.startswith(",", cue.end) and reading.has_tag("citation", cue.end, cue.end + 12)


def _year_of_decision(reading: Reading, born: int) -> int:
    """The latest year in the text. With none after the birth, nobody's age is known."""
    return max((year for year in map(int, _YEAR.findall(reading.text)) if born < year < 2060), default=9999)
