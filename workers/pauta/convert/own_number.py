"""Telling a document's own case number from those that it cites."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from pauta.convert.patterns import any_of
from pauta.identifiers import CaseNumber, find_case_numbers, normalize_case_number

_HEADING = 2500
_HEADING_LINE = 110
_CONTEXT = 120


def own_number(pages: Sequence[str], furniture: Sequence[str]) -> str | None:
    """The number in the case heading; else the one that stamps and headers repeat; else a court's own docket number.

    An ECLI names one decision rather than its case, so it comes last.
    """
    heading = "\n".join(pages[:3]).lstrip()[:_HEADING]
    headed = [found for found in find_case_numbers(heading) if found.valid and _is_own(heading, found)]
    candidates = (
        (found.value for found in headed if found.scheme != "ecli"),
        _most_repeated(furniture),
        _dockets(heading),
        (found.value for found in headed),
    )
    return next((value for values in candidates for value in values), None)


def _is_own(heading: str, found: CaseNumber) -> bool:
    before, after = heading[max(found.start - _CONTEXT, 0) : found.start], heading[found.end : found.end + _CONTEXT]
    if any_of("own_case_cues", r"{}\Z").search(before):
        return True
    return _stands_apart(before, after)


def _stands_apart(before: str, after: str) -> bool:
    """On a short line of the heading, rather than in a sentence or a citation."""
    lead, rest = before.rpartition("\n")[2], after.partition("\n")[0]
    if any_of("other_case_cues").search(lead) or any_of("citation_cues").search(after):
        return False
    in_prose = len(re.findall(r"\b[a-zà-ÿ]{3,}", f"{lead} {rest}")) > 3 or rest.startswith(",")
    return len(lead) + len(rest) < _HEADING_LINE and not in_prose


def _most_repeated(furniture: Sequence[str]) -> Iterator[str]:
    counts = Counter(found.value for page in furniture[:50] for found in find_case_numbers(page) if found.valid)
    return (value for value, _ in counts.most_common(1))


def _dockets(heading: str) -> Iterator[str]:
    for found in any_of("dockets").finditer(heading):
        number = next(group for group in found.groups() if group)
        if _stands_apart(heading[: found.start()], heading[found.end() : found.end() + _CONTEXT]):
            yield normalize_case_number(number)
