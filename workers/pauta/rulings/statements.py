"""Finding the phrases in which a court states a result."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pauta.rulings.grammar import Grammar, Pattern

_LOOK_BACK = 160
_STOP = re.compile(r"(?<![a-z])([a-z]*)[.;:](?!\d) ?")


@dataclass(frozen=True, slots=True)
class Statement:
    """`effect` is a key of `[statements]`: what became of the appeal, or of the decision below."""

    effect: str
    partial: bool
    weak: bool
    start: int
    end: int


def find_statements(flat: str, grammar: Grammar, start: int, end: int) -> Iterator[Statement]:
    for match in own_matches(grammar.statements, flat, grammar, start, end):
        if not grammar.negation.search(_lead_in(match, grammar)):
            partial, weak = (bool(pattern.search(match[0])) for pattern in (grammar.partly, grammar.weak))
            yield Statement(str(match.lastgroup), partial, weak, *match.span())


def own_matches(
    pattern: Pattern, flat: str, grammar: Grammar, start: int = 0, end: int | None = None
) -> Iterator[re.Match[str]]:
    """Matches in the court's own voice: not what a party asks for, nor what another court did."""
    matches = pattern.finditer(flat, start, len(flat) if end is None else end)
    return (match for match in matches if not grammar.reported.search(_lead_in(match, grammar)))


def _lead_in(match: re.Match[str], grammar: Grammar) -> str:
    """The words before a match, back to the start of its sentence."""
    before = match.string[max(match.start() - _LOOK_BACK, 0) : match.start()]
    ends = [stop.end() for stop in _STOP.finditer(before) if len(stop[1]) != 1 and stop[1] not in grammar.abbreviations]
    return before[ends[-1] :] if ends else before
