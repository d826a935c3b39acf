"""Importing metadata. Each step is safe to repeat, and says which documents must then be put in their cases again."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from pauta.intake.facts import FIELDS, Description, Facts, registry
from pauta.intake.names import name_key, path_key, readable
from pauta.store import case_facts
from pauta.store.bulk import insert_all
from pauta.store.tables.sources import case_files

_SAID_BEFORE = sa.text(f"SELECT id, {', '.join(FIELDS)} FROM cases WHERE id = ANY(:ids) AND described_at = :at")
_AFFECTED = sa.text("""
    SELECT unnest(document_ids) FROM case_files WHERE case_id = ANY(:cases)
    UNION SELECT id FROM documents WHERE case_id = ANY(:shared)
""")
_NAMED = sa.text("""
    SELECT DISTINCT document_id FROM sources
    WHERE name_key IN (SELECT name_key FROM case_files WHERE imported_at = :at) AND document_id IS NOT NULL
""")
_WIDEN = sa.text("""
    WITH widened AS (
        UPDATE case_files SET scope = '' WHERE imported_at = :at AND scope <> '' AND document_ids = '{}'
        RETURNING name_key
    )
    SELECT DISTINCT document_id FROM sources
    WHERE name_key IN (SELECT name_key FROM widened) AND document_id IS NOT NULL
""")
_DROP_SUPERSEDED = sa.text("""
    DELETE FROM case_files AS old USING case_files AS new
    WHERE new.imported_at = :at AND old.imported_at < :at AND old.path_key = new.path_key AND old.scope = new.scope
        AND old.facts IS NOT DISTINCT FROM new.facts
""")


@dataclass(frozen=True, slots=True)
class Import:
    """`at` marks its rows. They name files under `scope` at first. Secrecy is only lifted on request."""

    at: datetime
    scope: str = ""
    lift_secrecy: bool = False


def now(connection: sa.Connection) -> datetime:
    moment: datetime = connection.execute(sa.select(sa.func.clock_timestamp())).scalar_one()
    return moment


def record(connection: sa.Connection, descriptions: Sequence[Description], into: Import) -> set[int]:
    """Store rows of metadata, best in whole `groups`."""
    keys = [
        (row.case_number, registry(row.case_number, row.facts.court)) if row.case_number else None
        for row in descriptions
    ]
    found = case_facts.find_or_add(connection, set(filter(None, keys)))
    case_ids = [found[key] if key else None for key in keys]
    merged = _said_before(connection, found.values(), into)
    for row, case_id in zip(descriptions, case_ids, strict=True):
        subject = case_id or _key(row)
        merged[subject] = merged[subject].beside(row.facts) if subject in merged else row.facts
    stated = {subject: _stated(facts, into) for subject, facts in merged.items()}
    shared = _apply(connection, found, stated, into)
    files = {(_key(row), case_id): row.file for row, case_id in zip(descriptions, case_ids, strict=True) if row.file}
    rows = [_file_row(file, key, case_id, stated, into) for (key, case_id), file in files.items()]
    insert_all(connection, case_files, rows)
    return set(connection.scalars(_AFFECTED, {"cases": list(found.values()), "shared": shared}))


def named(connection: sa.Connection, recorded: Import) -> set[int]:
    """The documents that an import's rows may name. Asked once, since every file may be called `sentenca.pdf`."""
    return set(connection.scalars(_NAMED, {"at": recorded.at}))


def widen(connection: sa.Connection, finished: Import) -> set[int]:
    """Let the rows that found no file within their scope name one anywhere."""
    return set(connection.scalars(_WIDEN, {"at": finished.at}))


def drop_superseded(connection: sa.Connection, finished: Import) -> None:
    connection.execute(_DROP_SUPERSEDED, {"at": finished.at})


def _said_before(connection: sa.Connection, case_ids: Collection[int], into: Import) -> dict[int | str, Facts]:
    """Rows of ready text come as a stream, so earlier ones of the same import are combined with these."""
    rows = connection.execute(_SAID_BEFORE, {"ids": list(case_ids), "at": into.at}).all()
    return {case_id: replace(Facts(*facts), parties=()) for case_id, *facts in rows}


def _key(row: Description) -> str:
    return path_key(readable(row.file or ""))


def _stated(facts: Facts, into: Import) -> dict[str, Any]:
    """An old sheet given once more must not undo the sealing of a case."""
    stated = facts.stated()
    if facts.secret is False and not into.lift_secrecy:
        del stated["secret"]
    return stated


def _apply(
    connection: sa.Connection,
    found: dict[case_facts.CaseKey, int],
    stated: dict[int | str, dict[str, Any]],
    into: Import,
) -> list[int]:
    """Update numbered cases, and return those whose number is also another court's."""
    namesakes = case_facts.namesakes(connection, {number for number, _ in found})
    changes = [(case_id, stated[case_id]) for case_id in found.values()]
    for (number, within), case_id in found.items():
        if not within:  # With no court, the row may mean any case of that number.
            others = set(namesakes[number].values()) - {case_id}
            changes += [(other, case_facts.protection(stated[case_id])) for other in others]
    case_facts.apply_facts(connection, changes, dict.fromkeys(found.values(), into.at))
    return [case_id for group in namesakes.values() if len(group) > 1 for case_id in group.values()]


def _file_row(
    written: str, key: str, case_id: int | None, stated: dict[int | str, dict[str, Any]], into: Import
) -> dict[str, Any]:
    return {
        "written": readable(written),
        "path_key": key,
        "name_key": name_key(key),
        "scope": into.scope,
        "case_id": case_id,
        "facts": None if case_id else stated[key],
        "imported_at": into.at,
    }


def groups(descriptions: Collection[Description]) -> Collection[list[Description]]:
    """The rows of each case, or of each file that has no number."""
    together: dict[tuple[str, str], list[Description]] = {}
    for row in descriptions:
        together.setdefault((row.case_number, "") if row.case_number else ("", _key(row)), []).append(row)
    return together.values()
