"""Masking stored documents, from their stored entities and all that is known of their case at this moment.

The case stays locked until the masks are committed. So its documents agree on pseudonyms, and metadata that makes it
secret either comes first and is seen, or comes after and withdraws the text.
"""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from pauta.masking import MaskedOffsets, Policy, anonymize
from pauta.records import Correction, Entity, MaskContext, Text
from pauta.store import releases, review
from pauta.store.bulk import update_all
from pauta.store.engine import IDLE_IN_TRANSACTION_SECONDS
from pauta.store.ledger import lock_documents, mask_again
from pauta.store.results import as_objects, replace_rows
from pauta.store.tables.cases import cases
from pauta.store.tables.ledger import documents
from pauta.store.tables.results import inferences, masks, texts

# Far below the real rate, even on a crowded machine.
_SLOWEST_CHARACTERS_A_SECOND = 20_000

_SOURCES = (
    sa.select(
        *documents.c["id", "case_id", "language"],
        *texts.c["content", "case_number", "poor_ocr"],
        *inferences.c["entities", "passages", "sections"],
    )
    .join_from(documents, texts)
    .join_from(documents, inferences)
    .order_by(documents.c.id)
)


def seconds_allowed(characters: int) -> int:
    return IDLE_IN_TRANSACTION_SECONDS + characters // _SLOWEST_CHARACTERS_A_SECOND


def lock_cases(connection: sa.Connection, document_ids: Collection[int]) -> dict[int, MaskContext]:
    """Lock these documents' cases, and say what each knows."""
    linked = sa.select(documents.c.case_id).where(documents.c.id.in_(document_ids))
    query = sa.select(*cases.c["id", "parties", "case_number", "secret", "pseudonyms"]).where(cases.c.id.in_(linked))
    return {
        row.id: MaskContext(tuple(row.parties), row.case_number, row.secret, pseudonyms=row.pseudonyms)
        for row in connection.execute(query.order_by(cases.c.id).with_for_update(key_share=True))
    }


def mask_now(connection: sa.Connection, document_ids: Collection[int], policy: Policy) -> None:
    """Replace the anonymized text of those of these documents that the models have read."""
    lock_cases(connection, document_ids)
    held = lock_documents(connection, document_ids)
    # Again, since a document may have moved to another case before it was locked.
    known = lock_cases(connection, held)
    sources = connection.execute(_SOURCES.where(documents.c.id.in_(held))).all()
    if not sources:
        return
    corrections = review.corrections_for(connection, held)
    _allow_time(connection, sum(len(source.content) for source in sources))
    learnt = dict(known)
    rows = [_mask(source, learnt, corrections.get(source.id, ()), policy) for source in sources]
    newly_secret = {id_ for id_ in known if learnt[id_].secret and not known[id_].secret}
    rows = [
        _mask(source, learnt, corrections.get(source.id, ()), policy) if source.case_id in newly_secret else row
        for source, row in zip(sources, rows, strict=True)
    ]
    replace_rows(connection, masks, rows)
    _update_cases(connection, {id_: case for id_, case in learnt.items() if case != known[id_]})
    _withdraw_others(connection, newly_secret, held)
    releases.release(connection, [source.id for source in sources], policy)


def _mask(
    source: sa.Row[Any], known: dict[int, MaskContext], corrections: tuple[Correction, ...], policy: Policy
) -> dict[str, Any]:
    """A row of `masks`. What the document teaches of its case, pseudonyms and secrecy, is added to `known`."""
    case = known.get(source.case_id, MaskContext())
    context = replace(
        case, case_number=case.case_number or source.case_number, poor_ocr=source.poor_ocr, corrections=corrections
    )
    entities = [Entity(**entity) for entity in source.entities]
    result = anonymize(Text(source.content, source.language), entities, policy, context)
    if source.case_id is not None:
        known[source.case_id] = replace(case, secret=result.secret, pseudonyms=dict(result.pseudonyms))
    offsets = MaskedOffsets(result.spans)
    return {
        "document_id": source.id,
        "text": result.text,
        "spans": as_objects(result.spans),
        "passages": [_cut(passage, result.text, offsets) for passage in source.passages],
        "sections": [
            each | {"start": offsets.before(each["start"]), "end": offsets.before(each["end"])}
            for each in source.sections
        ],
        "secret": result.secret,
        "health_data": result.health_data,
        "review_reasons": list(result.review_reasons),
    }


def _cut(passage: dict[str, Any], masked: str, offsets: MaskedOffsets) -> dict[str, Any]:
    start, end = offsets.before(passage["start"]), offsets.after(passage["end"])
    return {"start": start, "end": end, "weight": passage["weight"], "text": masked[start:end]}


def _update_cases(connection: sa.Connection, changed: dict[int, MaskContext]) -> None:
    rows = [{"id": id_, "secret": case.secret, "pseudonyms": case.pseudonyms} for id_, case in changed.items()]
    update_all(connection, cases, rows)


def _withdraw_others(connection: sa.Connection, case_ids: set[int], but: list[int]) -> None:
    if case_ids:
        others = sa.select(documents.c.id).where(documents.c.case_id.in_(case_ids), documents.c.id.not_in(but))
        mask_again(connection, connection.scalars(others).all())


def _allow_time(connection: sa.Connection, characters: int) -> None:
    seconds = seconds_allowed(characters)
    connection.execute(sa.select(sa.func.set_config("idle_in_transaction_session_timeout", f"{seconds}s", True)))
