"""The account of every file met: which document it is, or why it was set aside."""

import hashlib
import os
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY

from pauta.intake.found import Document, Found, SetAside
from pauta.intake.names import INSIDE, name_key, path_key, readable
from pauta.intake.walk import UNREADABLE_FOLDER, location_of
from pauta.store import ledger
from pauta.store.bulk import insert_all, update_all
from pauta.store.tables.ledger import documents
from pauta.store.tables.sources import case_files, sources

Tally = Counter[tuple[str, str | None]]
"""Files by status and reason. Beside the stored statuses there is `unchanged`."""

_PRODUCERS_LOCK = 0x70_61_75_74_61_02

_AT = sa.text("SELECT id, location_key, stamp, document_id FROM sources WHERE location_key = ANY(:keys)")
# With an archive that was read again go the refusals of members that this reading didn't repeat.
_DROP_OUTDATED = sa.text("""
    WITH dropped AS (DELETE FROM sources WHERE id = ANY(:ids) RETURNING id, location, status)
    DELETE FROM sources AS member USING dropped
    WHERE dropped.status = 'opened' AND member.status = 'refused' AND member.id < dropped.id
        AND member.id <> ALL(:ids) AND member.location ^@ (dropped.location || :inside)
""")
_LOST = sa.select(sources.c.location).join(documents).where(documents.c.reason == "original_missing")


def take_turn(connection: sa.Connection) -> None:
    """Producers write one at a time, so that each sees the files and the metadata that the others have brought."""
    connection.execute(sa.text(f"SELECT pg_advisory_xact_lock({_PRODUCERS_LOCK})"))


def stamps_at(connection: sa.Connection, locations: Iterable[str]) -> set[tuple[str, str]]:
    """The location and stamp of each of these files as it was last read."""
    by_key = {_key(location): location for location in locations}
    return {(by_key[bytes(key)], stamp) for _, key, stamp, _ in connection.execute(_AT, {"keys": list(by_key)}).all()}


def begin_scan(connection: sa.Connection, batch_id: int, urgent: bool, scanned: sa.ColumnElement[bool]) -> None:
    """Do for files already known what a scan would otherwise pass over."""
    connection.execute(
        sources.delete().where(scanned, sources.c.status == "refused", sources.c.reason == UNREADABLE_FOLDER)
    )
    stopped = sa.and_(documents.c.status == "cancelled", documents.c.reason.is_not(None))
    waiting = sa.or_(stopped, documents.c.status == "pending") if urgent else stopped
    known = sa.select(sources.c.document_id).join(documents).where(scanned, waiting)
    ledger.meet_again(connection, batch_id, connection.scalars(known).all())
    lost = connection.scalars(_LOST.where(scanned, documents.c.status == "quarantined"))
    if files := list({location.partition(INSIDE)[0] for location in lost}):
        connection.execute(sources.update().where(sources.c.location.in_(files)).values(stamp=None))


def record(connection: sa.Connection, batch_id: int, found: Sequence[Found]) -> tuple[Tally, set[int]]:
    """Register what a scan found, whose originals are stored. Returns the tally, and the documents among it."""
    arrivals = {item.content.sha256: _arrival(item) for item in reversed(found) if isinstance(item, Document)}
    registered = ledger.register(connection, batch_id, list(arrivals.values())[::-1])
    unseen = {document.id for document in registered.values() if document.new}
    keys = [_key(item.location) for item in found]
    known = {(bytes(key), document): id_ for id_, key, _, document in connection.execute(_AT, {"keys": keys}).all()}
    rows: dict[tuple[bytes, int | None], dict[str, Any]] = {}
    touched, tally = [], Tally()
    for item, key in zip(found, keys, strict=True):
        document_id = registered[item.content.sha256].id if isinstance(item, Document) else None
        if document_id and (key, document_id) in known:
            touched.append({"id": known[key, document_id], "stamp": item.stamp})
            tally["unchanged", None] += 1
        elif (key, document_id) not in rows:
            row = rows[key, document_id] = _row(item, key, document_id, first=document_id in unseen)
            unseen.discard(document_id)
            tally[row["status"], row["reason"]] += 1
    # What was once said of a file that gave no document no longer holds. An earlier document stays.
    if outdated := [known[key, None] for key in keys if (key, None) in known]:
        connection.execute(_DROP_OUTDATED, {"ids": outdated, "inside": INSIDE})
    update_all(connection, sources, touched)
    insert_all(connection, sources, list(rows.values()))
    return tally, {document.id for document in registered.values()}


def _arrival(document: Document) -> ledger.Arrival:
    return ledger.Arrival(document.content.sha256, document.content.size, document.ready_text, document.language)


def _row(item: Found, key: bytes, document_id: int | None, first: bool) -> dict[str, Any]:
    location = readable(item.location)
    row = {"location": location, "location_key": key, "name_key": name_key(path_key(location)), "stamp": item.stamp}
    if isinstance(item, SetAside):
        return row | {"status": item.status, "reason": item.reason, "advice": item.advice, "document_id": None}
    return row | {
        "status": "stored" if first else "duplicate",
        "reason": None,
        "advice": None,
        "document_id": document_id,
    }


def _key(location: str) -> bytes:
    return hashlib.sha256(location.encode(errors="surrogatepass")).digest()[:16]


def under(paths: Iterable[str | os.PathLike[str]]) -> sa.ColumnElement[bool]:
    """True for the sources at or below these paths or URLs, members of archives included."""
    locations = [location_of(path) for path in paths]
    texts = sa.any_(sa.literal([readable(location) for location in locations], ARRAY(sa.Text)))
    # A shell may name thousands of files, and comparing each as a prefix would take too long.
    wide = [
        readable(location).rstrip("/") for location in locations if INSIDE in location or not Path(location).is_file()
    ]
    prefixes = sa.any_(sa.literal([location + end for location in wide for end in ("/", INSIDE)], ARRAY(sa.Text)))
    outermost = sa.func.split_part(sources.c.location, INSIDE, 1)
    return sa.or_(sources.c.location == texts, outermost == texts, sources.c.location.bool_op("^@")(prefixes))


def erase_sources(connection: sa.Connection, document_ids: Collection[int]) -> None:
    """Erase these documents' file names, in metadata too."""
    erased = sa.literal(list(document_ids), ARRAY(sa.BigInteger))
    named = case_files.c.document_ids
    connection.execute(case_files.delete().where(named.overlap(erased), named.contained_by(erased)))
    connection.execute(sources.delete().where(sources.c.document_id.in_(document_ids)))
