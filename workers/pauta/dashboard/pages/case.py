"""A case with one of its documents open: the anonymized text, its masks, and the passages behind its score."""

from typing import Any

import sqlalchemy as sa
from flask import Blueprint, abort, render_template

from pauta.dashboard import marking
from pauta.dashboard.context import Page, site
from pauta.store import reports, similar

blueprint = Blueprint("case", __name__)

_SIMILAR_SHOWN = 5


@blueprint.get("/cases/<id:case_id>")
def show(case_id: int) -> str:
    with _reading() as connection:
        case = reports.cases(connection, [case_id]).get(case_id) or abort(404)
        first = next((sibling.document_id for sibling in reports.documents_of(connection, case_id)), 0)
        return _render(connection, case, reports.document(connection, case.scored_document_id or first))


@blueprint.get("/documents/<id:document_id>")
def show_document(document_id: int) -> str:
    with _reading() as connection:
        document = reports.document(connection, document_id) or abort(404)
        return _render(connection, reports.cases(connection, [document.case_id or 0]).get(document.case_id), document)


def _reading() -> sa.Connection:
    """Offsets must be read at the same moment as the text that they index."""
    return site().analyst.execution_options(isolation_level="REPEATABLE READ").connect()


def _render(connection: sa.Connection, case: sa.Row[Any] | None, document: sa.Row[Any] | None) -> str:
    pending = case is not None and case.state == "pending"
    return render_template(
        "case.html",
        case=case,
        rank=site().snapshots.latest().cases["pending"].rank_of(case.case_id) if case and pending else None,
        siblings=reports.documents_of(connection, case.case_id) if case else [],
        document=document,
        similar=_similar(connection, document),
        **_text(connection, document),
    )


def _similar(connection: sa.Connection, document: sa.Row[Any] | None) -> reports.Rows | None:
    """None where the server can't find them."""
    if document is None or document.anonymized_text is None:
        return []
    if not similar.has_pgvector(connection):
        return None
    return similar.similar_documents(connection, document.document_id, _SIMILAR_SHOWN)


def _text(connection: sa.Connection, document: sa.Row[Any] | None) -> dict[str, object]:
    if document is None or document.anonymized_text is None:
        return {"paragraphs": [], "passages": []}
    parts = marking.parts(document.anonymized_text)
    page = Page.of(len(parts), 1)
    part = parts[page.number - 1]
    passages = reports.passages(connection, document.document_id)
    paragraphs = marking.paragraphs(
        document.anonymized_text, part, reports.masks(connection, document.document_id, part), passages
    )
    anchors = {run.passage: run.start for paragraph in reversed(paragraphs) for run in reversed(paragraph)}
    located = [(passage, sum(earlier.start <= passage.start for earlier in parts)) for passage in passages]
    sections = reports.sections(connection, document.document_id)
    ends = [paragraph[-1].start + len(paragraph[-1].text) for paragraph in paragraphs]
    stretches = [range(paragraph[0].start, end) for paragraph, end in zip(paragraphs, ends, strict=True)]
    labels = [section and section.section for section in marking.covering_most(stretches, sections)]
    return {"page": page, "paragraphs": paragraphs, "passages": located, "anchors": anchors, "sections": labels}
