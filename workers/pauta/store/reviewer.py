"""What a reviewer sees and does. Each look at an original and each change goes into the audit trail with it."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from pauta.masking.page import Page, fold, squeeze
from pauta.records import Correction
from pauta.store import audit
from pauta.store.masks import lock_cases, mask_now
from pauta.store.releases import by_policy, release
from pauta.store.tables.cases import cases
from pauta.store.tables.ledger import documents
from pauta.store.tables.results import masks, texts
from pauta.store.tables.review import approvals, corrections, releases

_WAITING = sa.select(releases.c.document_id).where(releases.c.withheld == "review")
_MASKED = (
    sa.select(
        *documents.c["id", "case_id", "language", "pages", "sha256"],
        *cases.c["case_number", "court"],
        *releases.c["withheld", "digest"],
        masks.c.review_reasons,
    )
    .join_from(documents, masks)
    .join_from(masks, releases)
    .outerjoin_from(documents, cases)
)


def count_waiting(connection: sa.Connection) -> int:
    return connection.scalar(sa.select(sa.func.count()).select_from(_WAITING.subquery())) or 0


def waiting(connection: sa.Connection, offset: int, limit: int) -> Sequence[Any]:
    """Flagged documents, in the order they came."""
    page = connection.scalars(_WAITING.order_by(releases.c.document_id).offset(offset).limit(limit)).all()
    return connection.execute(_MASKED.where(documents.c.id.in_(page)).order_by(documents.c.id)).all()


def next_waiting(connection: sa.Connection, after: int) -> int | None:
    later = _WAITING.where(releases.c.document_id > after).order_by(releases.c.document_id)
    found: int | None = connection.scalar(later.limit(1))
    return found


def open_original(connection: sa.Connection, actor: str, document_id: int, action: str) -> sa.Row[Any] | None:
    """The unmasked text and its spans, or None while the document has no masks."""
    approved = sa.exists().where(approvals.c.document_id == document_id, approvals.c.digest == releases.c.digest)
    query = _MASKED.add_columns(*texts.c["content", "media_type"], masks.c.spans, approved.label("approved"))
    row = connection.execute(query.join_from(documents, texts).where(documents.c.id == document_id)).first()
    if row:
        audit.record(connection, actor, action, document_id)
    return row


def mentions(connection: sa.Connection, document_id: int, value: str) -> bool:
    """Whether a correction of this value would find anything to change."""
    content = connection.scalar(sa.select(texts.c.content).where(texts.c.document_id == document_id)) or ""
    return any(Page(content).occurrences([squeeze(fold(value))]))


def correct(connection: sa.Connection, actor: str, document_id: int, correction: Correction) -> None:
    """Keep the correction for good, and mask the document and the rest of its case again, each by its own policy."""
    lock_cases(connection, [document_id])
    change = {"masked": correction.masked, "label": correction.label, "role": correction.role}
    row = corrections.insert().values(document_id=document_id, value=correction.value, **change)
    correction_id = connection.scalar(row.returning(corrections.c.id))
    case = sa.select(documents.c.case_id).where(documents.c.id == document_id).correlate(None).scalar_subquery()
    siblings = connection.scalars(sa.select(documents.c.id).where(documents.c.case_id == case))
    for policy, document_ids in by_policy(connection, {document_id, *siblings}):
        mask_now(connection, document_ids, policy)
    action = "add_mask" if correction.masked else "lift_mask"
    audit.record(connection, actor, action, document_id, correction=correction_id, label=correction.label)


def approve(connection: sa.Connection, actor: str, document_id: int, seen: str) -> bool:
    """Release the text whose digest is `seen`. False if it has changed since the reviewer saw it, or is secret."""
    query = sa.select(releases.c.digest, releases.c.withheld).where(releases.c.document_id == document_id)
    current = connection.execute(query.with_for_update()).first()
    if current is None or current.digest.hex() != seen or current.withheld == "secret":
        return False
    row = insert(approvals).values(document_id=document_id, digest=current.digest)
    connection.execute(row.on_conflict_do_update(index_elements=["document_id"], set_={"digest": current.digest}))
    release(connection, [document_id])
    audit.record(connection, actor, "approve", document_id, text_sha256=seen)
    return True
