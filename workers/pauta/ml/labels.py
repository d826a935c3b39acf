"""Pauta's entity labels, what other data sets and models call them, and text annotated with them."""

from dataclasses import dataclass
from typing import get_args

from pauta.records import PERSON, Role

LABELS = (PERSON, "ORGANIZATION", "LOCATION", "DATE", "LEGISLATION", "CASE_LAW")
ROLES: tuple[Role, ...] = get_args(Role)

_OTHER_NAMES = {
    PERSON: "PER PESSOA PERSONA",
    "ORGANIZATION": "ORG ORGANIZACAO ORGANISATION COURT",
    "LOCATION": "LOC LOCAL GPE",
    "DATE": "TEMPO DATETIME TIME",
    "LEGISLATION": "LEGISLACAO STATUTE PROVISION LAW",
    "CASE_LAW": "JURISPRUDENCIA PRECEDENT",
}
_STANDARD = {name: label for label, names in _OTHER_NAMES.items() for name in names.split()}
_ROLE_LABELS: dict[str, Role] = {role.upper(): role for role in ROLES if role != "other"} | {"OTHER_PERSON": "other"}


@dataclass(frozen=True, slots=True)
class Mark:
    """An annotated entity, which has one of `labels`. With no labels, nothing is known of these words."""

    start: int
    end: int
    labels: frozenset[str]
    role: Role | None = None


@dataclass(frozen=True, slots=True)
class Annotated:
    """Outside its marks, the text has no entity of the `complete` labels. It may have others."""

    text: str
    marks: tuple[Mark, ...]
    complete: frozenset[str]


def standard_label(name: str) -> tuple[str, Role | None]:
    """A label such as JUDGE stands for a person in that role. Unknown labels are kept, in capitals."""
    name = name.upper()
    return (PERSON, _ROLE_LABELS[name]) if name in _ROLE_LABELS else (_STANDARD.get(name, name), None)


def tag_names(labels: list[str]) -> list[str]:
    return ["O", *(f"{prefix}-{label}" for label in labels for prefix in "BI")]
