"""Putting each document in its case: the one that metadata gives it, or else the one whose number it bears."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa

from pauta.store import case_facts
from pauta.store.bulk import update_all
from pauta.store.case_facts import protection
from pauta.store.claims import Claim, claims_on, note_matches
from pauta.store.ledger import lock_documents, mask_again
from pauta.store.tables.ledger import documents

_PLACES = sa.text("""
    SELECT documents.id, case_id, case_number FROM documents LEFT JOIN cases ON cases.id = case_id
    WHERE documents.id = ANY(:ids)
""")
_GUARDS = sa.text("SELECT id, secret, parties FROM cases WHERE id = ANY(:ids)")
_UNUSED = """
    id = ANY(:ids) AND (case_number IS NULL OR described_at IS NULL)
    AND NOT EXISTS (SELECT FROM documents WHERE case_id = cases.id)
"""


@dataclass(slots=True)
class _Link:
    document_id: int
    old: int | None
    number: str | None
    claims: list[Claim]
    new: int | None = None
    # Every case that the document may belong to. It is masked as if it belonged to them all.
    candidates: list[int] = field(default_factory=list)


def link_document(connection: sa.Connection, document_id: int, number_read: str | None) -> int | None:
    """Put a document in its case once its own number has been read, and return the case."""
    return link_documents(connection, {document_id: number_read}).get(document_id)


def link_documents(connection: sa.Connection, numbers_read: Mapping[int, str | None]) -> dict[int, int | None]:
    """As `link_document`, for many. Safe to repeat. A document that changes case has its text withdrawn."""
    if not (held := lock_documents(connection, numbers_read)):
        return {}
    claims = claims_on(connection, held)
    links = [
        _Link(document_id, case_id, numbers_read[document_id] or number, claims[document_id])
        for document_id, case_id, number in connection.execute(_PLACES, {"ids": held}).all()
    ]
    if active := [link for link in links if link.claims or link.number]:
        _settle(connection, active)
    return {link.document_id: link.new or link.old for link in links}


def _settle(connection: sa.Connection, links: list[_Link]) -> None:
    _find_cases(connection, links)
    involved = [case_id for link in links for case_id in (link.old, *link.candidates) if case_id]
    guards = {row.id: row._asdict() for row in connection.execute(_GUARDS, {"ids": involved}).all()}
    for link in links:
        link.new = link.new or max(link.candidates, key=lambda id_: (guards[id_]["secret"], id_ == link.old, -id_))
    described = {link.new: claim.imported_at for link in links for claim in _fresh_facts(link) if link.new}
    changes = [(link.new, stated) for link in links for stated in _inherited(link, guards) if link.new]
    case_facts.apply_facts(connection, changes, described)
    note_matches(connection, [(claim, link.document_id) for link in links for claim in link.claims])
    _move(connection, [link for link in links if link.new != link.old])


def _find_cases(connection: sa.Connection, links: list[_Link]) -> None:
    for link in links:
        link.candidates = [claim.case_id for claim in link.claims if claim.case_id]
    unclaimed = [link for link in links if not link.candidates]
    by_number = case_facts.find_or_add(connection, {(link.number, "") for link in unclaimed if link.number})
    namesakes = case_facts.namesakes(connection, (number for number, _ in by_number))
    unnumbered = case_facts.add_unnumbered(connection, sum(not link.number and not link.old for link in unclaimed))
    for link in unclaimed:
        if link.number:
            link.new, link.candidates = by_number[link.number, ""], list(namesakes[link.number].values())
        else:
            link.new = link.old or unnumbered.pop()


def _fresh_facts(link: _Link) -> list[Claim]:
    """The rows with no case number that haven't yet been applied to the document's case."""
    moved = link.new != link.old
    return [row for row in link.claims if not row.case_id and (moved or link.document_id not in row.document_ids)]


def _inherited(link: _Link, guards: Mapping[int, dict[str, Any]]) -> Iterator[Mapping[str, Any]]:
    if link.old and link.old != link.new and guards[link.old]["secret"]:
        yield {"secret": True}
    yield from (protection(guards[other]) for other in link.candidates if other != link.new)
    yield from (row.facts for row in _fresh_facts(link))


def _move(connection: sa.Connection, links: list[_Link]) -> None:
    update_all(connection, documents, [{"id": link.document_id, "case_id": link.new} for link in links])
    mask_again(connection, [link.document_id for link in links])
    if left := [link.old for link in links if link.old]:
        # Locked first, so that the delete sees a document that was joining the case at that moment.
        idle = connection.scalars(sa.text(f"SELECT id FROM cases WHERE {_UNUSED} FOR UPDATE"), {"ids": left}).all()
        connection.execute(sa.text(f"DELETE FROM cases WHERE {_UNUSED}"), {"ids": list(idle)})
