"""Pages of text from Tika's XHTML."""

import re

from lxml import etree

from pauta.convert.faults import fault

_X = "{http://www.w3.org/1999/xhtml}"
_BLOCKS = [f"{_X}{name}" for name in ("p", "div", "li", "tr", "br", "dt", "dd", "pre", "blockquote", "address")]
_BLOCKS += [f"{_X}h{level}" for level in range(1, 7)]
_ATTACHMENTS = ("package-entry", "embedded")
_NOTES = ("footnote", "endnote", "note")
_COMMENTS = ("comment", "annotation")
_BLANK_LINES = re.compile(r"\n\s*\n")


def pdf_pages(xhtml: str) -> list[str]:
    """What is on the pages, and form fields after the last. Bookmarks, notes and attachments are left out."""
    body = _body(xhtml)
    for unwanted in [*_classed(body, "annotation"), *body.iterfind(f".//{_X}ol[@type='signaturedata']")]:
        unwanted.clear(keep_tail=True)
    pages = [_text(page) for page in body.iterfind(f"{_X}div[@class='page']")] or [""]
    fields = (_text(form) for form in body.iterfind(f"{_X}div") if form.get("class") in ("acroform", "xfa_content"))
    pages[-1] = "\n".join([pages[-1], *filter(None, fields)])
    return pages


def flowing_text(parts: tuple[str, ...]) -> str:
    """A document with no fixed pages, its footnotes, then what it embeds: some DOCX files keep their text that way."""
    body = _body(parts[0])
    for comment in _classed(body, *_COMMENTS):
        _detach(comment)
    notes = [_detach(note) for note in _classed(body, *_NOTES)]
    attachments = [_unnamed(_detach(each)) for each in _classed(body, *_ATTACHMENTS)]
    attachments += map(_body, filter(None, parts[1:]))
    _keep_running_lines_once(body)
    return "\n".join(filter(None, map(_text, [body, *notes, *attachments])))


def _body(xhtml: str) -> etree._Element:
    parser = etree.XMLParser(resolve_entities=False, huge_tree=True, recover=True, encoding="utf-8")
    root = etree.fromstring(xhtml.encode(errors="replace"), parser)
    body = None if root is None else root.find(f"{_X}body")
    if body is None:
        raise fault("corrupt")
    return body


def _classed(body: etree._Element, *classes: str) -> list[etree._Element]:
    return [each for each in body.iter(f"{_X}div", f"{_X}p") if each.get("class") in classes]


def _detach(element: etree._Element) -> etree._Element:
    """Move its content to a new element, and close the gap that it leaves in a sentence."""
    detached = etree.Element("div")
    detached.text = element.text
    detached.extend(list(element))
    tail = (element.tail or "").removeprefix("\n")
    element.clear()
    element.tag, element.tail = "span", tail
    return detached


def _unnamed(attachment: etree._Element) -> etree._Element:
    """Embedded Tika heads an attachment with its file name."""
    if len(attachment) and attachment[0].tag == f"{_X}h1":
        attachment[0].clear(keep_tail=True)
    return attachment


def _keep_running_lines_once(body: etree._Element) -> None:
    """Each section of a word-processor file brings its own copy of the header and footer."""
    seen = set()
    for running in [each for each in body if each.get("class", "").lower() in ("header", "footer")]:
        text = etree.tostring(running, method="text", encoding="unicode").strip()
        if text in seen:
            running.clear(keep_tail=True)
        seen.add(text)


def _text(element: etree._Element) -> str:
    for block in element.iter(*_BLOCKS):
        block.text, block.tail = f"\n{block.text or ''}", f"\n{block.tail or ''}"
    for cell in element.iter(f"{_X}td", f"{_X}th"):
        cell.tail = f" {cell.tail or ''}"
    text = etree.tostring(element, method="text", encoding="unicode", with_tail=False)
    return _BLANK_LINES.sub("\n", text).strip("\n")
