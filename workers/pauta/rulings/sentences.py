"""Sentence splitting that knows legal abbreviations."""

import re
from collections.abc import Iterator
from itertools import chain

from pauta.records import Text
from pauta.rulings.grammar import abbreviations, flatten

# A stop with no space after it counts too, since converted rulings often lose their paragraph breaks.
_BOUNDARY = re.compile(r"""[.!?]["'”’»)]{0,3}(?:\s+|(?=[A-ZÀ-Ý{(]))|\n[^\S\n]*\n\s*""")
_LAST_WORD = re.compile(r"[^\W\d_]+\Z")
_LONGEST_ABBREVIATION = 8
_LONGEST_SENTENCE = 1000


def split_sentences(text: Text) -> Iterator[tuple[int, int]]:
    """The start and end of each sentence, its trailing space included, so that together they cover the text."""
    start = 0
    for end in chain(_ends(text), [len(text.content)]):
        while end - start > _LONGEST_SENTENCE:  # Text with no punctuation must not pass for one sentence.
            limit = start + _LONGEST_SENTENCE
            cut = text.content.rfind(" ", start, limit) + 1 or limit
            yield start, cut
            start = cut
        if end > start:
            yield start, end
        start = end


def _ends(text: Text) -> Iterator[int]:
    """A small letter carries a sentence on, unless the text has no capitals, as in BrCAD-5."""
    shortened, has_capitals = abbreviations(text.language), not text.content.islower()
    for boundary in _BOUNDARY.finditer(text.content):
        carries_on = has_capitals and text.content[boundary.end() : boundary.end() + 1].islower()
        if not carries_on and not _shortens(boundary, shortened):
            yield boundary.end()


def _shortens(boundary: re.Match[str], shortened: frozenset[str]) -> bool:
    """Whether it is the stop of an initial or an abbreviation."""
    stop = boundary.start()
    word = _LAST_WORD.search(boundary.string, max(stop - _LONGEST_ABBREVIATION - 1, 0), stop)
    return boundary[0][0] == "." and word is not None and (len(word[0]) == 1 or flatten(word[0]) in shortened)
