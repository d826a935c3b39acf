"""Cases cited by their parties' names, as English-language courts cite them: `Doe v. Roe, 410 U.S. 113`."""

import re
from collections.abc import Iterator, Sequence

from pauta.masking.persons import Person, identify
from pauta.masking.reading import Finding, Reading
from pauta.masking.runs import Run

_WORD = r"(?:[A-Z][\w'.&/-]{0,30}|\([A-Z][^()]{0,30}\))"
_LINK = r"(?:(?:of|the|and|for|de|d/b/a|ex\srel\.|&)\s){0,3}"
_OTHERS = r"(?:,\s(?:Inc|Ltd|LLC|Jr)\.?|,?\s(?:and\s(?:others|another)|et\sal\.))?"
_LEFT = re.compile(rf"(?<![\w'.])(?:{_WORD}\s{_LINK}){{0,5}}{_WORD}{_OTHERS}\s\Z")
_RIGHT = re.compile(rf"\.?\s(?:the\s)?{_WORD}(?:,?\s{_LINK}{_WORD}){{0,7}}{_OTHERS}")
_VERSUS = re.compile(r"(?=[vVIREM])\b(?:[vV]s?|[vV]ersus|In\s[Rr]e|Re|Ex\s[Pp]arte|Matter\sof)\b")
_CAPTION = 1500


def find_precedents(reading: Reading) -> Iterator[Finding]:
    """A case name counts as a precedent only when a report's citation follows it, which a caption lacks."""
    if not reading.lexicon.cites_by_name:
        return
    for versus in _VERSUS.finditer(reading.text):
        right = _RIGHT.match(reading.text, versus.end())
        end = right and _before_report(reading, *right.span())
        if not end or reading.text[versus.start() - 1 : versus.end() + 2].count("\n") > 1:
            continue
        left = _LEFT.search(reading.text, max(versus.start() - 100, 0), versus.start())
        start = _first_party(reading, *left.span()) if left and versus[0][0] in "vV" else versus.start()
        if start > _CAPTION or reading.text[max(start - 1, 0) : start] not in ("\n", ""):
            yield Finding(start, end, "CASE_LAW", "", masked=False)


def without_cited(reading: Reading, mentions: list[Run], precedents: Sequence[Finding], parties: set[str]) -> list[Run]:
    """A precedent's name stays, unless someone in this case bears it: it may be this case's earlier appeal."""
    if not precedents:
        return mentions
    inside = {offset for found in precedents for offset in range(found.start, found.end)}
    cited_names = {word for found in precedents for word in reading.words_in(found.start, found.end)}
    cited = {run for run in mentions if run.end - 1 in inside or _is_short_citation(run, cited_names)}
    persons = identify(reading, [run for run in mentions if run not in cited])
    private = {
        name for person in persons if not person.is_official for name in _telling_names(reading, person)
    } | parties
    return [run for run in mentions if run not in cited or not private.isdisjoint(run.names)]


def _is_short_citation(run: Run, cited_names: set[str]) -> bool:
    """`Doe held that...`, after `Doe v. Roe`: a precedent's name, with no title or role to make it a person's."""
    is_bare = not (run.titled or run.described or run.role)
    return is_bare and bool(run.names) and cited_names.issuperset(run.names)


def _telling_names(reading: Reading, person: Person) -> set[str]:
    return set(person.names) - reading.lexicon.given_names or set(person.names)


def _before_report(reading: Reading, start: int, end: int) -> int | None:
    """The end of the name. It may have been read too far, since a citation can begin with a capital."""
    stops = [*(start + gap.start() for gap in re.finditer(r",?\s", reading.text[start:end])), end]
    return next((stop for stop in stops if stop > start + 2 and reading.lexicon.report.match(reading.text, stop)), None)


def _first_party(reading: Reading, start: int, end: int) -> int:
    """Where the first party's name begins: after any sentence that ends among the capitalized words before `v.`"""
    ends = list(re.finditer(r"[a-z]{5}\.\s|\b(?:See|In|Cf\.|But)\s", reading.text[start:end]))
    return start + ends[-1].end() if ends else start
