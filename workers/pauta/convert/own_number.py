"""Telling a document's own case number from those that it cites."""

import re
from collections import Counter
from collections.abc import Sequence

from pauta.convert.patterns import any_of
from pauta.identifiers import CaseNumber, find_case_numbers, has_wrong_check_digits, normalize_case_number

_OPENING = 15_000
_HEADING = 2500
_AFTER_DOCKET = 400
_HEADING_LINE = 110
_CONTEXT = 120
_LABEL = 45
_STAMPED_PAGES = 50
_SMALL_WORD = re.compile(r"\b[a-zß-ÿ]{3,}")


def own_number(pages: Sequence[str], furniture: Sequence[str]) -> str | None:
    """The number in the case heading; else the one that stamps and headers repeat; else a court's own docket number.

    An ECLI names one decision rather than its case, so it comes last.
    """
    opening = "\n".join(page[:_OPENING] for page in pages[:5]).lstrip()[:_OPENING]
    docket, heading_end = _first_docket(opening[:_HEADING])
    numbers = (number for number in find_case_numbers(opening) if number.valid)
    own = [
        n for n in numbers if (n.start < heading_end and _is_own(opening, n.start, n.end)) or _is_announced(opening, n)
    ]
    national = next((number.value for number in own if number.scheme != "ecli"), None)
    return national or _most_repeated(furniture) or docket or next((number.value for number in own), None)


def _is_announced(opening: str, number: CaseNumber) -> bool:
    """Some courts print a long summary first, and name the case only in the formula that opens the ruling."""
    before = opening[max(number.start - 2 * _CONTEXT, 0) : number.start]
    return bool(any_of("opening_formulas", r"{}\Z").search(before))


def _first_docket(heading: str) -> tuple[str | None, int]:
    """And where the heading has surely ended, if it has a docket number."""
    for found in any_of("dockets").finditer(heading):
        number = next(filter(None, found.groups()))
        if _is_own(heading, *found.span()) and not has_wrong_check_digits(number):
            return normalize_case_number(number), found.end() + _AFTER_DOCKET
    return None, len(heading)


def _is_own(heading: str, start: int, end: int) -> bool:
    before, after = heading[max(start - _CONTEXT, 0) : start], heading[end : end + _CONTEXT]
    label = before.rstrip().rpartition("\n")[2][-_LABEL:]
    if any_of("other_case_cues", r"{}\D*\Z").search(label) or any_of("citation_cues").search(after):
        return False
    return bool(any_of("own_case_cues", r"{}\Z").search(before)) or _stands_apart(before, after)


def _stands_apart(before: str, after: str) -> bool:
    """On a short line of its own, rather than in a sentence."""
    lead, rest = before.rpartition("\n")[2], after.partition("\n")[0]
    mid_sentence = _SMALL_WORD.match(lead) or (re.match(r"\)|, ?[^\d\s]", rest) and "(" not in lead[-20:])
    wordy = len(_SMALL_WORD.findall(f"{lead} {rest}")) > 2
    return len(lead) + len(rest) < _HEADING_LINE and not (mid_sentence or wordy)


def _most_repeated(furniture: Sequence[str]) -> str | None:
    numbers = (number for page in furniture[:_STAMPED_PAGES] for number in find_case_numbers(page))
    counts = Counter(number.value for number in numbers if number.valid and number.scheme != "ecli")
    return max(counts, key=counts.__getitem__, default=None)
