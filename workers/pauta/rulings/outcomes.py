"""Reading what kind of document a text is, and what an appellate ruling did to the decision below."""

from dataclasses import dataclass

from pauta.records import Outcome, Text
from pauta.rulings.grammar import Grammar, flatten, grammars
from pauta.rulings.kinds import Kind, kind_of, plainly_first_instance
from pauta.rulings.operative import operative_statements
from pauta.rulings.statements import Statement

_CHANGES = {"granted", "changed", "annulled"}
_UNCHANGED: dict[str, Outcome] = {
    "denied": "affirmed",
    "inadmissible": "inadmissible",
    "withdrawn": "withdrawn",
    "upheld": "affirmed",
}


@dataclass(frozen=True, slots=True)
class Ruling:
    """A `follow_up` reviews an appellate court's own ruling. A `filing` is a party's, and decides nothing."""

    kind: Kind
    outcome: Outcome

    @property
    def appellate(self) -> bool:
        return self.kind in ("appellate", "follow_up")

    @property
    def case_outcome(self) -> Outcome | None:
        """What this document says became of its case's first-instance decision, if anything."""
        return self.outcome if self.kind == "appellate" and self.outcome != "unknown" else None


_UNREAD = Ruling("first_instance", "unknown")


def read_ruling(text: Text) -> Ruling:
    """With no language given, the first reading that finds a result is taken."""
    flat = flatten(text.content)
    readings = [_read(flat, grammar) for grammar in grammars(text.language)]
    return min(readings, key=lambda ruling: (ruling.outcome == "unknown", ruling == _UNREAD))


def follows_appeal(text: Text) -> bool:
    """Whether a first-instance decision says that its case has come back from an appellate court."""
    flat = flatten(text.content)
    return any(grammar.remanded.search(flat) for grammar in grammars(text.language))


def _read(flat: str, grammar: Grammar) -> Ruling:
    if plainly_first_instance(flat, grammar):
        return _UNREAD
    statements = _firm(operative_statements(flat, grammar))
    ruling = Ruling(kind_of(flat, grammar, statements), _effect(statements))
    return ruling if ruling.appellate else Ruling(ruling.kind, "unknown")


def _firm(statements: list[Statement]) -> list[Statement]:
    """Weak statements count if they are all there is, or if they say that a granted appeal led to annulment."""
    granted = any(statement.effect == "granted" and not statement.weak for statement in statements)
    return [s for s in statements if not s.weak or (granted and s.effect == "annulled")] or statements


def _effect(statements: list[Statement]) -> Outcome:
    whole = {statement.effect for statement in statements if not statement.partial}
    partial = {statement.effect for statement in statements if statement.partial}
    if "annulled" in whole:
        return "annulled"
    if partial & _CHANGES or ("upheld" in partial and "denied" not in whole):
        return "partly_reversed"
    if whole & _CHANGES:
        rest_stands = "upheld" in whole or ("denied" in whole and "granted" not in whole)
        return "partly_reversed" if rest_stands else "reversed"
    effects = whole or partial
    return next((outcome for effect, outcome in _UNCHANGED.items() if effect in effects), "unknown")
