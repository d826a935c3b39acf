"""Finding the operative part: the statements that decide this appeal, among all that a ruling recounts and cites."""

from collections.abc import Iterable
from itertools import islice

from pauta.rulings.grammar import Grammar
from pauta.rulings.statements import Statement, find_statements

_FORMULA_LENGTH = 1200
_FORMULAS_TRIED = 8
_LARGEST_GAP = 900
_HEADNOTE_LENGTH = 6000
_BINDING_LEAD = 200


def operative_statements(flat: str, grammar: Grammar) -> list[Statement]:
    """Those of the panel's formula; else of the opinion's conclusion; else the last ones before any dissent."""
    panels = (match.start() for match in islice(grammar.panel.finditer(flat), _FORMULAS_TRIED))
    if (statements := _first_that_rules(flat, grammar, panels)) is not None:
        return statements
    majority = flat[: _majority_end(flat, grammar)]
    conclusions = [match.start() for match in grammar.conclusion.finditer(majority)][-_FORMULAS_TRIED:]
    if (statements := _first_that_rules(majority, grammar, reversed(conclusions))) is not None:
        return statements
    panel = grammar.panel.search(majority)  # Before an empty formula is the headnote; after it, precedents.
    return _last_run(majority[: panel.start()] if panel else majority, grammar)


def _first_that_rules(flat: str, grammar: Grammar, formulas: Iterable[int]) -> list[Statement] | None:
    """No statements if a formula rules on something other than an appeal, and None if no formula rules at all."""
    for start in formulas:
        statements = _after(flat, grammar, start)
        if statements or grammar.no_result.search(flat, start, start + _FORMULA_LENGTH):
            return statements
    return None


def _majority_end(flat: str, grammar: Grammar) -> int:
    """Where the first separate opinion starts, once the majority has had its say."""
    dissent = grammar.after_majority.search(flat)
    if dissent is None or not (first := next(find_statements(flat, grammar, 0, len(flat)), None)):
        return len(flat)
    dissent = grammar.after_majority.search(flat, first.end)
    return dissent.start() if dissent else len(flat)


def _after(flat: str, grammar: Grammar, start: int) -> list[Statement]:
    statements = _uncited(flat, grammar, find_statements(flat, grammar, start, start + _FORMULA_LENGTH))
    end = grammar.end.search(flat, statements[0].end, start + _FORMULA_LENGTH) if statements else None
    return [statement for statement in statements if end is None or statement.start < end.start()]


def _last_run(flat: str, grammar: Grammar) -> list[Statement]:
    statements = list(find_statements(flat, grammar, 0, len(flat)))
    own = _uncited(flat, grammar, statements)
    if not own and len(flat) < _HEADNOTE_LENGTH:
        own = statements  # A headnote copied from a database ends with its own citation.
    first = len(own) - 1
    while first > 0 and own[first].start - own[first - 1].end < _LARGEST_GAP:
        first -= 1
    return [*(statement for statement in own[: max(first, 0)] if _binds(flat, grammar, statement)), *own[first:]]


def _binds(flat: str, grammar: Grammar, statement: Statement) -> bool:
    """Some wordings rule wherever they stand, as when an opinion reverses on one issue and affirms on the last."""
    return grammar.binding.search(flat, max(statement.start - _BINDING_LEAD, 0), statement.end) is not None


def _uncited(flat: str, grammar: Grammar, statements: Iterable[Statement]) -> list[Statement]:
    return [statement for statement in statements if not grammar.citation.match(flat, statement.end)]
