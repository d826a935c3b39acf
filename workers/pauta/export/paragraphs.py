"""Paragraphs from the printed lines of a PDF, for setting a text at another width."""

import re

_SHORTEST_PROSE_LINE = 50
_ITEM = re.compile(r"(?:\(?[a-z]\)|\(?[ivx]+\)|\d{1,3}(?:\.\d+)*\s?[.)–-]|[-–•])\s")
_LABELLED = re.compile(r"(?:\S+ ){0,2}[^\W\d_]\S* ?: ")
_SENTENCE_END = re.compile(r"[.:;!?][\"”’»)]*$")


def reflow(text: str) -> str:
    """The text with a space for each line end that falls inside a paragraph. No offset changes."""
    first, *lines = text.split("\n")
    pieces, length = [first], len(first)
    for line in lines:
        joined = _continues(pieces[-1].strip(), length, line.lstrip(" "))
        pieces += [" " if joined else "\n", line]
        length = length * joined + len(line)
    return "".join(pieces)


def _continues(before: str, paragraph_length: int, line: str) -> bool:
    """In doubt the line end stays: a heading run into its text misleads more than a broken line does."""
    if not before or not line.strip() or _ITEM.match(line):
        return False
    if line[0].islower():
        return True
    if paragraph_length < _SHORTEST_PROSE_LINE or before.isupper() or _LABELLED.match(line):
        return False
    if line[0].isdigit():
        return True
    return not _SENTENCE_END.search(before[-8:]) and (line[0] == "[" or not line.isupper())
