"""Sentence splitting that knows legal abbreviations."""

import re
from collections.abc import Iterator
from heapq import merge

from pauta.records import Text
from pauta.rulings.grammar import abbreviations, flatten

# A stop with no space after it counts too, since converted rulings often lose their paragraph breaks.
_BOUNDARY = re.compile(r"""[.!?]["'”’»)]{0,3}(?:\s+|(?=[A-ZÀ-Ý{(]))|\n[^\S\n]*\n\s*""")
_LAST_WORD = re.compile(r"[^\W\d_]+\Z")
_LONGEST_ABBREVIATION = 8
_LONGEST_SENTENCE = 1000
_LINE = re.compile(r"(\S[^\n\f]*)\s*")
_LONGEST_HEADING = 40
_LONGEST_PRINTED_LINE = 200


def split_sentences(text: Text, *, by_layout: bool = False) -> Iterator[tuple[int, int]]:
    """The start and end of each sentence, its trailing space included, so that together they cover the text.

    `by_layout` also ends one where a heading or a paragraph ends with no stop.
    """
    start = 0
    for end in merge(_ends(text), _line_ends(text.content) if by_layout else (), [len(text.content)]):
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


def _line_ends(content: str) -> Iterator[int]:
    """Where lines are wrapped as on a page, only a short one ends anything."""
    in_long_lines = sum(len(line) for line in content.splitlines() if len(line) > _LONGEST_PRINTED_LINE)
    for line in _LINE.finditer(content):
        words, following = line[1].rstrip(), content[line.end() : line.end() + 1]
        closed = 4 * in_long_lines > len(content) or len(words) <= _LONGEST_HEADING
        if closed and not following.islower() and not words.endswith(","):
            yield line.end()


def _shortens(boundary: re.Match[str], shortened: frozenset[str]) -> bool:
    """Whether it is the stop of an initial or an abbreviation."""
    stop = boundary.start()
    word = _LAST_WORD.search(boundary.string, max(stop - _LONGEST_ABBREVIATION - 1, 0), stop)
    return boundary[0][0] == "." and word is not None and (len(word[0]) == 1 or flatten(word[0]) in shortened)
