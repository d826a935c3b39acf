"""Sentence splitting that knows legal abbreviations."""

import re
from collections.abc import Iterator

from pauta.records import Text
from pauta.rulings.grammar import abbreviations, flatten

# A stop with no space after it counts too, since converted rulings often lose their paragraph breaks.
_BOUNDARY = re.compile(r"""[.!?]["'”’»)]{0,3}(?:\s+|(?=[A-ZÀ-Ý{(]))|\n[^\S\n]*\n\s*""")
_LAST_WORD = re.compile(r"[^\W\d_]+$")
_LONGEST_ABBREVIATION = 8


def split_sentences(text: Text) -> Iterator[tuple[int, int]]:
    """The start and end of each sentence, its trailing space included, so that together they cover the text."""
    start = 0
    for boundary in _BOUNDARY.finditer(text.content):
        if _ends_sentence(boundary, abbreviations(text.language)):
            yield start, boundary.end()
            start = boundary.end()
    if start < len(text.content):
        yield start, len(text.content)


def _ends_sentence(boundary: re.Match[str], shortened: frozenset[str]) -> bool:
    content, (start, end) = boundary.string, boundary.span()
    if content[end : end + 1].islower():
        return False
    if content[start] != ".":
        return True
    word = _LAST_WORD.search(content, max(start - _LONGEST_ABBREVIATION - 1, 0), start)
    return word is None or (len(word[0]) > 1 and flatten(word[0]) not in shortened)
