"""Reading and writing what conversion and the models produce."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict, fields, replace
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from pauta.records import Entity, Findings, Inference, Passage, Prediction, Section, Span, Text
from pauta.store import courts
from pauta.store.bulk import update_all
from pauta.store.tables.findings import judgments, vectors
from pauta.store.tables.ledger import documents
from pauta.store.tables.results import drafts, inferences, masks, scores, slices, texts

RULING_NOTE = "An appellate ruling: this score is never used for its case."


def originals_of(connection: sa.Connection, document_ids: Collection[int]) -> dict[int, sa.Row[Any]]:
    """Where each document's bytes are and how to read them, with the draft that OCR has reached, if any."""
    columns = documents.c["id", "sha256", "size", "ready_text", "stated_language"]
    query = sa.select(*columns, drafts.c.payload.label("draft")).outerjoin(drafts)
    return {row.id: row for row in connection.execute(query.where(documents.c.id.in_(document_ids)))}


def texts_of(connection: sa.Connection, document_ids: Collection[int]) -> dict[int, Text]:
    query = sa.select(documents.c.id, texts.c.content, documents.c.language).join(texts)
    rows = connection.execute(query.where(documents.c.id.in_(document_ids)))
    return {row.id: Text(row.content, row.language) for row in rows}


def save_draft(connection: sa.Connection, document_id: int, payload: bytes) -> None:
    replace_rows(connection, drafts, [{"document_id": document_id, "payload": payload}])


def save_texts(connection: sa.Connection, rows: list[dict[str, Any]], facts: Mapping[int, dict[str, Any]]) -> None:
    """Store rows of `texts`, and each one's `facts` in `documents`. Whatever came of an earlier text goes."""
    for table in (drafts, slices, inferences, masks):
        connection.execute(table.delete().where(table.c.document_id.in_(facts)))
    replace_rows(connection, texts, rows)
    _update_documents(connection, facts)


def save_slice(connection: sa.Connection, document_id: int, version: str, part: int, payload: bytes) -> None:
    row = {"document_id": document_id, "version": version, "part": part, "payload": payload}
    connection.execute(insert(slices).on_conflict_do_nothing(), row)


def slices_of(connection: sa.Connection, document_id: int, version: str) -> dict[int, bytes]:
    query = sa.select(slices.c.part, slices.c.payload).filter_by(document_id=document_id, version=version)
    return {row.part: row.payload for row in connection.execute(query)}


def save_inferences(connection: sa.Connection, found: Mapping[int, Inference]) -> None:
    """Replace entities and the current score. Earlier scores stay in `scores`."""
    unscored = courts.without_prediction(connection, list(found))
    predictions = _as_allowed(connection, {id_: inference.prediction for id_, inference in found.items()}, unscored)
    rows = [
        {
            "document_id": id_,
            "tagger_version": inference.tagger_version,
            "entities": as_objects(inference.entities),
            "passages": as_objects(predictions[id_].passages),
            "sections": as_objects(inference.findings.sections),
        }
        for id_, inference in found.items()
    ]
    replace_rows(connection, inferences, rows)
    connection.execute(slices.delete().where(slices.c.document_id.in_(found)))
    _save_scores(connection, predictions)
    _save_findings(connection, {id_: inference.findings for id_, inference in found.items()}, unscored)


def replace_rows(connection: sa.Connection, table: sa.Table, rows: list[dict[str, Any]]) -> None:
    """Delete and insert, so that whatever hangs on the old row goes with it."""
    connection.execute(table.delete().where(table.c.document_id.in_([row["document_id"] for row in rows])))
    connection.execute(table.insert(), rows)


def as_objects(records: Iterable[Entity | Passage | Section | Span]) -> list[dict[str, Any]]:
    return [{field.name: getattr(record, field.name) for field in fields(record)} for record in records]


def _save_findings(connection: sa.Connection, found: Mapping[int, Findings], unscored: set[int]) -> None:
    embedded = [
        {"document_id": id_, "model_version": own.embedding.model_version, "vector": list(own.embedding.vector)}
        for id_, own in found.items()
        if own.embedding
    ]
    judged = [{"document_id": id_} | asdict(each) for id_ in found.keys() - unscored for each in found[id_].judgments]
    for table, rows in ((vectors, embedded), (judgments, judged)):
        if rows:
            connection.execute(table.insert(), rows)


def _as_allowed(
    connection: sa.Connection, predictions: dict[int, Prediction], unscored: set[int]
) -> dict[int, Prediction]:
    """No score where the court has switched prediction off, and a warning on that of an appellate ruling."""
    for id_ in unscored:
        made = predictions[id_]
        predictions[id_] = Prediction(None, None, made.tokens, made.windows, courts.PREDICTION_OFF)
    rulings = sa.select(documents.c.id).where(documents.c.id.in_(predictions), documents.c.kind == "appellate")
    for id_ in connection.scalars(rulings):
        if (made := predictions[id_]).probability is not None:
            predictions[id_] = replace(made, note=" ".join(filter(None, [made.note, RULING_NOTE])))
    return predictions


def _save_scores(connection: sa.Connection, predictions: Mapping[int, Prediction]) -> None:
    def values(prediction: Prediction, *names: str) -> dict[str, Any]:
        return {
            name: getattr(prediction, name) for name in ("probability", "label", "model_version", "validated", *names)
        }

    _update_documents(connection, {id_: values(made, "tokens", "windows", "note") for id_, made in predictions.items()})
    if scored := [
        {"document_id": id_} | values(made) for id_, made in predictions.items() if made.probability is not None
    ]:
        connection.execute(scores.insert(), scored)


def _update_documents(connection: sa.Connection, values: Mapping[int, dict[str, Any]]) -> None:
    update_all(connection, documents, [{"id": id_} | row for id_, row in values.items()])
