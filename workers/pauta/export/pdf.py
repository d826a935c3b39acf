"""A publishable PDF, typeset afresh from the masked text: nothing of the original file can be in it."""

import io
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

from reportlab.lib.pagesizes import A4
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from pauta.export.paragraphs import reflow
from pauta.languages import knowledge
from pauta.records import PAGE_BREAK

_FONT, _SIZE, _LEADING = "DejaVuSerifCondensed", 10, 14
_MARGIN = 56
_LINE_WIDTH = A4[0] - 2 * _MARGIN
_LINES_A_PAGE = int((A4[1] - 2 * _MARGIN) // _LEADING)


def build_pdf(text: str, document_id: int, language: str | None) -> bytes:
    messages = knowledge("dashboard")
    title = messages.get(language or "en", messages["en"])["pdf"]["title"].format(id=document_id)
    out = io.BytesIO()
    canvas = Canvas(out, pagesize=A4, lang=language)
    canvas.setTitle(title)
    canvas.setAuthor("")
    canvas.setSubject("")
    canvas.setCreator("Pauta")
    for number, lines in enumerate(_pages(text), 1):
        _draw(canvas, lines, f"{title}  ·  {number}")
    canvas.save()
    return out.getvalue()


def _draw(canvas: Canvas, lines: list[str], footer: str) -> None:
    body = canvas.beginText(_MARGIN, A4[1] - _MARGIN - _SIZE)
    body.setFont(_font().fontName, _SIZE, _LEADING)
    body.textLines(lines)
    canvas.drawText(body)
    canvas.setFont(_FONT, 8)
    canvas.setFillGray(0.4)
    canvas.drawCentredString(A4[0] / 2, _MARGIN / 2, footer)
    canvas.showPage()


def _pages(text: str) -> Iterator[list[str]]:
    """Each page of the original starts a new one."""
    for page in text.split(PAGE_BREAK):
        lines = [
            line for paragraph in reflow(page).splitlines() if paragraph.strip() for line in ("", *_wrap(paragraph))
        ][1:]
        for start in range(0, len(lines) or 1, _LINES_A_PAGE):
            yield lines[start : start + _LINES_A_PAGE]


def _wrap(paragraph: str) -> Iterator[str]:
    line: list[str] = []
    width = 0.0
    for piece in (piece for word in paragraph.split() for piece in _fitting(word)):
        if line and width + _width(piece) > _LINE_WIDTH:
            yield " ".join(line)
            line, width = [], 0.0
        line.append(piece)
        width += _width(piece) + _width(" ")
    yield " ".join(line)


def _fitting(word: str) -> list[str]:
    """A word wider than the page, such as a rule of underscores, is cut so that none of it runs off."""
    if len(word) == 1 or _width(word) <= _LINE_WIDTH:
        return [word]
    return _fitting(word[: len(word) // 2]) + _fitting(word[len(word) // 2 :])


@lru_cache(maxsize=1 << 16)
def _width(word: str) -> float:
    return float(_font().stringWidth(word, _SIZE))


@cache
def _font() -> TTFont:
    """PDF's built-in fonts lack letters such as č and ș."""
    font = TTFont(_FONT, Path(__file__).parent / "fonts" / f"{_FONT}.ttf")
    pdfmetrics.registerFont(font)
    return font
