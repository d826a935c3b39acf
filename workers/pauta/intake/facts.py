"""What metadata says of a case."""

from dataclasses import dataclass, fields
from datetime import date
from typing import Any

from pauta.files import fold
from pauta.identifiers import find_case_numbers
from pauta.records import Outcome

_LONGEST_REGISTRY = 200  # It is part of an index.
DATES = ("filed_on", "submitted_on", "birth_date", "decided_on")


@dataclass(frozen=True, slots=True)
class Facts:
    """None means that nothing is said, so what is already known stands. Each field is a column of `cases`."""

    court: str | None = None
    subject: str | None = None
    filed_on: date | None = None
    submitted_on: date | None = None
    birth_date: date | None = None
    priority: bool | None = None
    secret: bool | None = None
    suspended: bool | None = None
    parties: tuple[str, ...] = ()
    appellant: str | None = None
    outcome: Outcome | None = None
    decided_on: date | None = None

    def stated(self) -> dict[str, Any]:
        return {name: value for name in FIELDS if (value := getattr(self, name)) not in (None, ())}

    def beside(self, other: Facts) -> Facts:
        """Two rows of one case, as for two parties or two appeals. Their order doesn't matter to the backlog."""
        ours, theirs = self.stated(), other.stated()
        if (self.decided_on or date.min) > (other.decided_on or date.min):
            ours, theirs = theirs, ours
        merged = ours | theirs
        for name, choose in _CHOICES.items():
            if name in ours and name in theirs:
                merged[name] = choose(ours[name], theirs[name])
        merged["parties"] = tuple(dict.fromkeys(self.parties + other.parties))
        return Facts(**merged)


FIELDS = tuple(field.name for field in fields(Facts))
_CHOICES = {"birth_date": min, "filed_on": min, "submitted_on": max, "priority": max, "secret": max, "suspended": max}


@dataclass(frozen=True, slots=True)
class Description:
    """A row of metadata. It names a case, a file or both."""

    where: str
    file: str | None
    case_number: str | None
    facts: Facts

    @property
    def says_anything(self) -> bool:
        return bool(self.case_number or self.facts.stated())


def registry(case_number: str, court: str | None) -> str:
    """Within what a number is unique: nothing more for a CNJ number or an ECLI, and otherwise its court."""
    if not court or any(found.scheme != "rg" for found in find_case_numbers(case_number)):
        return ""
    return "".join(filter(str.isalnum, fold(court)))[:_LONGEST_REGISTRY]
