"""Finding the phrases in which a court states a result."""

import re
from collections.abc import Iterator

from pauta.rulings.grammar import Grammar

_LOOK_BACK = 160
_STOP = re.compile(r".*(?:[a-z]{4}|\d|\))[.;:] ")


def lead_in(match: re.Match[str]) -> str:
    """The words before a match, back to the start of its sentence."""
    before = match.string[max(match.start() - _LOOK_BACK, 0) : match.start()]
    stop = _STOP.match(before)
    return before[stop.end() :] if stop else before


def own_matches(pattern: re.Pattern[str], folded: str, grammar: Grammar) -> Iterator[re.Match[str]]:
    """Matches in the court's own voice: not what a party asks for, nor what another court did."""
    return (match for match in pattern.finditer(folded) if not grammar.reported.search(lead_in(match)))
