"""Telling a first-instance decision from an appellate ruling, by its heading and its last lines."""

from typing import Literal

from pauta.rulings.grammar import Grammar, Pattern

Kind = Literal["first_instance", "appellate", "follow_up", "filing"]

_HEADING_LENGTH = 2000
_TITLE_LENGTH = 600
_CLOSING_LENGTH = 1500
_FIRST_MARK_BONUS = 1.5


def kind_of(flat: str, grammar: Grammar, states_result: bool) -> Kind:
    """The side with more marks wins. The earliest counts extra, since a heading names its own court first."""
    edges = flat if len(flat) < _HEADING_LENGTH + _CLOSING_LENGTH else _edges(flat)
    if grammar.filing.search(edges):
        return "filing"
    below, above = _positions(grammar.first_instance, edges), _positions(grammar.appellate, edges)
    if not below and not above:
        return _appellate_kind(flat, grammar) if states_result else "first_instance"
    bonus = _FIRST_MARK_BONUS if min(below + above) in above else -_FIRST_MARK_BONUS
    return _appellate_kind(flat, grammar) if len(above) + states_result + bonus > len(below) else "first_instance"


def _edges(flat: str) -> str:
    return f"{flat[:_HEADING_LENGTH]} {flat[-_CLOSING_LENGTH:]}"


def _positions(marks: tuple[Pattern, ...], edges: str) -> list[int]:
    return [match.start() for mark in marks if (match := mark.search(edges))]


def _appellate_kind(flat: str, grammar: Grammar) -> Kind:
    """A follow-up is titled as one, as in `Embargos de declaração na apelação`."""
    appeal = grammar.appeal.search(flat, 0, _TITLE_LENGTH)
    return "follow_up" if grammar.follow_up.search(flat, 0, appeal.start() if appeal else _TITLE_LENGTH) else "appellate"
