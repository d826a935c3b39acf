"""Every document, those of no case too, and the search of their anonymized text."""

import re

from flask import Blueprint, render_template

from pauta.dashboard.context import Page, site, typed
from pauta.files import fold
from pauta.store import reports

blueprint = Blueprint("documents", __name__)

_PAGE_ROWS = 25
_SEARCHED_CHARACTERS = 30_000
_BEFORE, _AFTER = 70, 150
# One character for one, so that an offset in the folded text is an offset in the text.
_FOLDED = {code: folded for code in range(0x250) if len(folded := fold(chr(code))) == 1}
_WANTED_WORD = re.compile(r"(?:^|(?<=\W))(?<!\s-)(?<!^-)(?!or\b)(\w+)(\*?)")


@blueprint.get("/documents")
def show() -> str:
    snapshot, terms, state = site().snapshots.latest(), typed("q"), typed("state")
    with site().analyst.connect() as connection:
        ids = snapshot.documents.select(state, reports.matching_documents(connection, terms) if terms else None)
        page = Page.of(len(ids), _PAGE_ROWS)
        rows = reports.documents(connection, ids[page.rows].tolist(), _SEARCHED_CHARACTERS if terms else 2 * _AFTER)
    shown = [(row, excerpt(" ".join((row.opening or "").split()), terms)) for row in rows]
    return render_template("documents.html", snapshot=snapshot, terms=terms, state=state, page=page, rows=shown)


def excerpt(text: str, terms: str) -> tuple[str, str, str]:
    """The first word that was searched for, between the text around it. With none, the text's opening."""
    words = [word + (r"\w*" if prefix else r"\b") for word, prefix in _WANTED_WORD.findall(fold(terms))]
    match = re.search(rf"\b(?:{'|'.join(words)})", text.translate(_FOLDED)) if words else None
    start, end = match.span() if match else (0, 0)
    before = text[:start] if start <= _BEFORE else "… " + text[start - _BEFORE : start].partition(" ")[2]
    after = text[end:] if len(text) <= end + _AFTER else text[end : end + _AFTER].rpartition(" ")[0] + " …"
    return before, text[start:end], after
