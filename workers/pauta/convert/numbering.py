"""Embedded Tika fails on a DOCX list that overrides a level (a ClassCastException in its native build)."""

from copy import deepcopy

from lxml import etree

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def inline_overrides(numbering_xml: bytes) -> bytes:
    """The same numbering with no overrides: a list that restarts gets a definition of its own instead."""
    root = etree.fromstring(numbering_xml, etree.XMLParser(resolve_entities=False))
    definitions = {int(each.attrib[f"{_W}abstractNumId"]): each for each in root.iterfind(f"{_W}abstractNum")}
    for new_id, instance in enumerate(root.findall(f"{_W}num"), max(definitions) + 1):
        if starts := _starts(instance):
            reference = instance.findall(f"{_W}abstractNumId")[0]
            original = definitions[int(reference.attrib[f"{_W}val"])]
            original.addnext(_restarted(original, starts, str(new_id)))
            reference.set(f"{_W}val", str(new_id))
    etree.strip_elements(root, f"{_W}lvlOverride")
    return etree.tostring(root)


def _starts(instance: etree._Element) -> dict[str | None, str]:
    return {
        override.get(f"{_W}ilvl"): start.get(f"{_W}val", "1")
        for override in instance.iterfind(f"{_W}lvlOverride")
        for start in override.iterfind(f"{_W}startOverride")
    }


def _restarted(definition: etree._Element, starts: dict[str | None, str], new_id: str) -> etree._Element:
    copy = deepcopy(definition)
    copy.set(f"{_W}abstractNumId", new_id)
    for level in copy.iterfind(f"{_W}lvl"):
        start = level.find(f"{_W}start")
        if start is not None and (value := starts.get(level.get(f"{_W}ilvl"))):
            start.set(f"{_W}val", value)
    return copy
