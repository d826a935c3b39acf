"""Finding a case by its number, and recording what is known of it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from pauta.files import fold
from pauta.intake.facts import FIELDS
from pauta.store.bulk import update_all
from pauta.store.ledger import mask_again
from pauta.store.tables.cases import cases

CaseKey = tuple[str, str]
"""A case's number and its registry."""

_NEW_CASES_LOCK = 0x70_61_75_74_61_01

_NAMESAKES = sa.text("SELECT id, case_number, registry FROM cases WHERE case_number = ANY(:numbers) FOR KEY SHARE")
_ADD = sa.text("""
    INSERT INTO cases (case_number, registry)
    SELECT * FROM unnest(CAST(:numbers AS text[]), CAST(:registries AS text[])) ORDER BY 1, 2
    ON CONFLICT DO NOTHING
""")
_LOCK = sa.text(
    f"SELECT id, {', '.join(FIELDS)}, described_at FROM cases WHERE id = ANY(:ids) ORDER BY id FOR NO KEY UPDATE"
)


def namesakes(connection: sa.Connection, numbers: Iterable[str]) -> dict[str, dict[str, int]]:
    """The ids of all the cases that have each number, by registry."""
    found: dict[str, dict[str, int]] = defaultdict(dict)
    if wanted := list(numbers):
        for case_id, number, registry in connection.execute(_NAMESAKES, {"numbers": wanted}).all():
            found[number][registry] = case_id
    return found


def find_or_add(connection: sa.Connection, keys: Collection[CaseKey]) -> dict[CaseKey, int]:
    """The case of each key. A number with no court means the only case that has it, if there is only one."""
    numbers = {number for number, _ in keys}
    known = namesakes(connection, numbers)
    if any(_pick(known[number], registry) is None for number, registry in keys):
        # Or a worker could add a number with no court while a sheet adds the same number with one.
        lock = "pg_advisory_xact_lock" if any(registry for _, registry in keys) else "pg_advisory_xact_lock_shared"
        connection.execute(sa.text(f"SELECT {lock}({_NEW_CASES_LOCK})"))
        for with_court in (True, False):
            _add(connection, [key for key in keys if bool(key[1]) == with_court])
        known = namesakes(connection, numbers)
    return {(number, registry): _pick(known[number], registry) or 0 for number, registry in keys}


def _pick(by_registry: dict[str, int], registry: str) -> int | None:
    return next(iter(by_registry.values())) if len(by_registry) == 1 and not registry else by_registry.get(registry)


def _add(connection: sa.Connection, keys: list[CaseKey]) -> None:
    known = namesakes(connection, {number for number, _ in keys})
    adopted, new = [], []
    for number, registry in keys:
        if registry and known[number].keys() == {""}:  # Until now, the case's court was unknown.
            adopted.append({"id": known[number].pop(""), "registry": registry})
        elif _pick(known[number], registry) is None:
            new.append((number, registry))
    update_all(connection, cases, adopted)
    if new:
        connection.execute(_ADD, {"numbers": [key[0] for key in new], "registries": [key[1] for key in new]})


def add_unnumbered(connection: sa.Connection, count: int) -> list[int]:
    statement = sa.text("INSERT INTO cases (case_number) SELECT NULL FROM generate_series(1, :count) RETURNING id")
    return list(connection.scalars(statement, {"count": count})) if count else []


def protection(known: Mapping[str, Any]) -> dict[str, Any]:
    """What of one case must also hold for another that may have the same document: its secrecy and its parties."""
    return {"parties": known.get("parties", ())} | ({"secret": True} if known.get("secret") else {})


def apply_facts(
    connection: sa.Connection, changes: Collection[tuple[int, Mapping[str, Any]]], described: Mapping[int, datetime]
) -> None:
    """Write stated facts over cases' own, in order. Text masked without a new party or secrecy is withdrawn."""
    if not changes:
        return
    before = {row.id: row._asdict() for row in connection.execute(_LOCK, {"ids": [id_ for id_, _ in changes]}).all()}
    after = {case_id: dict(case) for case_id, case in before.items()}
    for case_id, stated in changes:
        case = after[case_id]
        case |= {**stated, "parties": list(dict.fromkeys([*case["parties"], *stated.get("parties", ())]))}
        case["described_at"] = described.get(case_id, case["described_at"])
    changed = [case for case_id, case in after.items() if case != before[case_id]]
    update_all(connection, cases, [case | {"court_key": fold(case["court"] or "")} for case in changed])
    if stale := [
        case["id"] for case in changed if any(case[key] != before[case["id"]][key] for key in ("secret", "parties"))
    ]:
        documents = sa.text("SELECT id FROM documents WHERE case_id = ANY(:ids)")
        mask_again(connection, connection.scalars(documents, {"ids": stale}).all())
