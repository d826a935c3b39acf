"""Telling a first-instance decision from an appellate ruling, by its heading and its last lines.

The body is no guide: a judge quotes appellate precedents, and a panel recounts the decision below.
"""

from typing import Literal

from pauta.rulings.grammar import Grammar, Pattern
from pauta.rulings.statements import Statement

Kind = Literal["first_instance", "appellate", "follow_up", "filing"]

_HEADING_LENGTH = 2000
_TITLE_LENGTH = 600
_CLOSING_LENGTH = 1500
_SIGNATURE_LENGTH = 300
_OBJECT_LENGTH = 40
_FIRST_MARK_WEIGHT = 1.5
_RESULT_WEIGHT = 1.25
_STRAY_MARK = 1
_PLAIN_LEAD = 2


def kind_of(flat: str, grammar: Grammar, operative: list[Statement]) -> Kind:
    if grammar.filing.search(f"{flat[:_TITLE_LENGTH]} {flat[-_TITLE_LENGTH:]}"):
        return "filing"
    result = flat[operative[0].start : operative[0].end + _OBJECT_LENGTH] if operative else ""
    if _appellate_lead(flat, grammar, result) <= _STRAY_MARK:
        return "first_instance"
    return "follow_up" if _titled_follow_up(flat, grammar) or _titled_follow_up(result, grammar) else "appellate"


def plainly_first_instance(flat: str, grammar: Grammar) -> bool:
    """Most of an archive is, and saying so from the heading spares reading the body."""
    return _appellate_lead(flat, grammar, "") < -_PLAIN_LEAD


def _appellate_lead(flat: str, grammar: Grammar, result: str) -> float:
    """Marks for, less marks against. The earliest counts extra, since a heading names its own court first."""
    narrative = grammar.narrative.search(flat, 0, _HEADING_LENGTH)
    heading = flat[: narrative.end() if narrative else _HEADING_LENGTH]
    above = _positions(grammar.appellate, f"{heading} {result} {flat[-_SIGNATURE_LENGTH:]}")
    below = _positions(grammar.first_instance, f"{heading} {flat[-_CLOSING_LENGTH:]}")
    lead = len(above) - len(below) + _RESULT_WEIGHT * bool(result)
    first = min(below + above, default=len(heading))
    if first < min(len(heading), _TITLE_LENGTH):
        lead += _FIRST_MARK_WEIGHT if first in above else -_FIRST_MARK_WEIGHT
    return lead


def _positions(marks: tuple[Pattern, ...], text: str) -> list[int]:
    return [match.start() for mark in marks if (match := mark.search(text))]


def _titled_follow_up(text: str, grammar: Grammar) -> bool:
    """A follow-up is named before the appeal that it follows, as in `Embargos de declaração na apelação`."""
    follow_up, appeal = (pattern.search(text, 0, _TITLE_LENGTH) for pattern in (grammar.follow_up, grammar.appeal))
    return follow_up is not None and (appeal is None or follow_up.start() <= appeal.start())
