"""The reviewers' pages: the queue, an original beside its masked text, corrections and approval."""

import io
import mimetypes
import re

from flask import Blueprint, abort, redirect, render_template, send_file, url_for
from werkzeug import Response

from pauta.dashboard import marking
from pauta.dashboard.context import Page, account, site, typed
from pauta.files import fold
from pauta.masking import KINDS, ROLES
from pauta.masking.overrides import DENIED, NOT_AN_ENTITY
from pauta.records import PERSON, Correction, Span
from pauta.store import audit, reviewer

blueprint = Blueprint("review", __name__, url_prefix="/review")

_PAGE_ROWS = 50
_HISTORY_ROWS = 10
_NEVER_PERSONAL = {"LEGISLATION", "CASE_LAW", "DATE"}
_PSEUDONYM = re.compile(r"\[.+_\d+\]")


@blueprint.before_request
def only_reviewers() -> None:
    if account().role != "reviewer":
        abort(403)


@blueprint.get("")
def queue() -> str:
    with site().reviewer.connect() as connection:
        page = Page.of(reviewer.count_waiting(connection), _PAGE_ROWS)
        return render_template("queue.html", page=page, rows=reviewer.waiting(connection, page.rows.start, _PAGE_ROWS))


@blueprint.get("/<id:document_id>")
def show(document_id: int) -> str:
    with site().reviewer.begin() as connection:
        history = audit.latest(connection, document_id, _HISTORY_ROWS)
        document = reviewer.open_original(connection, account().name, document_id, "view_original") or abort(409)
        following = reviewer.next_waiting(connection, document_id)
    parts = marking.parts(document.content)
    page = Page.of(len(parts), 1)
    part = parts[page.number - 1]
    spans = [Span(**span) for span in document.spans if span["end"] > part.start and span["start"] < part.stop]
    spans = [span for span in spans if span.masked or span.label not in _NEVER_PERSONAL]
    return render_template(
        "review.html",
        document=document,
        page=page,
        paragraphs=marking.paragraphs(document.content, part, spans),
        entities=_entities(document.content, spans),
        history=history,
        following=following,
        roles=ROLES,
        kinds=KINDS,
    )


@blueprint.get("/<id:document_id>/original")
def download(document_id: int) -> Response:
    """Always an attachment, and under a made-up name: an HTML original must not run as a page of this site."""
    with site().reviewer.begin() as connection:
        document = reviewer.open_original(connection, account().name, document_id, "download_original") or abort(409)
    name = f"original-{document_id}{mimetypes.guess_extension(document.media_type.partition(';')[0]) or ''}"
    data = io.BytesIO(site().originals.get(document.sha256))
    return send_file(data, "application/octet-stream", as_attachment=True, download_name=name)


@blueprint.post("/<id:document_id>/correct")
def correct(document_id: int) -> Response:
    correction = _correction()
    with site().reviewer.begin() as connection:
        found = reviewer.mentions(connection, document_id, correction.value)
        if found:
            reviewer.correct(connection, account().name, document_id, correction)
    return _back_to(document_id, ("masked" if correction.masked else "lifted") if found else "not_found")


@blueprint.post("/<id:document_id>/approve")
def approve(document_id: int) -> Response:
    with site().reviewer.begin() as connection:
        if not reviewer.approve(connection, account().name, document_id, typed("digest")):
            return _back_to(document_id, "changed")
        following = reviewer.next_waiting(connection, document_id)
    target = "review.show" if following else "review.queue"
    return redirect(url_for(target, document_id=following, said="approved"), 303)


def _back_to(document_id: int, said: str) -> Response:
    return redirect(url_for("review.show", document_id=document_id, page=typed("page") or None, said=said), 303)


def _correction() -> Correction:
    """The form's `kind` is a person's role or another label, and its `action` is mask, keep or dismiss."""
    kind, action = typed("kind"), typed("action")
    if kind not in (*ROLES, *KINDS, PERSON, DENIED) or action not in ("mask", "keep", "dismiss"):
        abort(400)
    label, role = (PERSON, kind) if kind in ROLES else (kind, None)
    value = " ".join(typed("value").split())
    return (
        Correction(value, False, NOT_AN_ENTITY)
        if action == "dismiss"
        else Correction(value, action == "mask", label, role)
    )


def _entities(content: str, spans: list[Span]) -> list[tuple[str, list[Span]]]:
    """Each person or value once, under its longest spelling: the doubtful first, then kept people, then the masked."""
    groups: dict[tuple[str, str | None], list[Span]] = {}
    for span in spans:
        numbered = _PSEUDONYM.fullmatch(span.replacement or "")
        key = "" if numbered else " ".join(fold(content[span.start : span.end]).split())
        groups.setdefault((key, span.replacement), []).append(span)
    ordered = sorted(groups.values(), key=_urgency)
    return [(max((" ".join(content[s.start : s.end].split()) for s in group), key=len), group) for group in ordered]


def _urgency(group: list[Span]) -> tuple[bool, bool, bool]:
    first = group[0]
    return not any(span.doubtful for span in group), first.label != PERSON, first.masked == (first.label == PERSON)
