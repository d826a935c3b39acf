"""A text made regular for the rules to read, with the way back to its own offsets."""

import re
import string
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

import ahocorasick
import numpy as np

_DROPPED, _SOFT_HYPHEN = "\0", "\1"
_LOOKALIKES = dict(zip("łŁøØıđĐðÐ°º‘’´`ʼ“”«»⁄", "lLoOidDdDoo'''''\"\"\"\"/", strict=True))
_LOOKALIKES |= dict.fromkeys("\xad\ufffe", _SOFT_HYPHEN) | dict.fromkeys("\n\r\f\v\x85\u2028\u2029", "\n")
_EXPANSIONS = {"ß": "ss", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "…": "..."}
_EXPANSIONS |= {ligature: unicodedata.normalize("NFKD", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆĳĲ"}

_IRREGULAR = re.compile(
    r"[-\x00\x01\n \x80-\uffff]"  # One leading class lets the engine skip ahead; lookbehinds then tell the cases apart.
    r"(?:(?P<split>(?<=[a-z\x00]-) *\n\s*(?=[a-z])|(?<=[A-Z\x00]-) *\n\s*(?=[A-Z]{2})|(?<=\x01)\s*)"
    r"|(?P<hyphen>(?<=\w-) *\n\s*(?=\d))|(?P<space>(?<=\s)[\s\x00]+)|(?<=[\x00\x80-\uffff]))"
)
_SPELLED_OUT = str.maketrans({**_EXPANSIONS, _DROPPED: "", _SOFT_HYPHEN: ""})
_UNUSUAL = re.compile(r"[^ -~\n]")
_LETTERS_ONLY = {code: " " for code in range(128) if not chr(code).isalpha()}
_IS_ALPHANUMERIC = np.array([chr(code).isalnum() for code in range(128)])
_NOT_ALPHANUMERIC = {code: None for code in range(128) if not chr(code).isalnum()}


def _narrowed(text: str) -> str:
    """One ASCII character for each character, but for those in `_EXPANSIONS`."""
    return _UNUSUAL.sub(lambda match: _to_ascii(match[0]), text)


@cache
def _to_ascii(char: str) -> str:
    if char in _LOOKALIKES or char in _EXPANSIONS:
        return _LOOKALIKES.get(char, char)
    category, base = unicodedata.category(char), unicodedata.normalize("NFKD", char)[0]
    if char.isspace():
        return " "
    if category in ("Mn", "Cf", "Cc"):
        return _DROPPED
    if base.isascii() and category != "No":  # A raised footnote mark is no digit of the number before it.
        return base
    if char.isalpha():  # Other scripts keep their case, and each word stays equal to itself.
        letter = string.ascii_lowercase[ord(base.lower()[0]) % 26]
        return letter.upper() if char.isupper() else letter
    return "-" if category == "Pd" else "#"


def fold(value: str) -> str:
    """A short value as `Page.lower` would spell it."""
    return _narrowed(value).translate(_SPELLED_OUT).lower()


def letters_only(folded: str) -> str:
    return folded.translate(_LETTERS_ONLY)


def squeeze(folded: str) -> str:
    """Letters and digits alone, so that values compare equal however they are spaced and punctuated."""
    return folded.translate(_NOT_ALPHANUMERIC)


class Page:
    """`text` is ASCII without accents or ligatures, with split words rejoined and one space or newline a gap."""

    def __init__(self, original: str) -> None:
        narrow = _narrowed(original)
        parts: list[str] = []
        self._here, self._there = [0], [0]  # Offsets that correspond, at both ends of each rewritten stretch.
        for match in _IRREGULAR.finditer(narrow):
            parts += [narrow[self._there[-1] : match.start()], _regular(match)]
            start = self._here[-1] + len(parts[-2])
            self._here += [start, start + len(parts[-1])]
            self._there += match.span()
        self.text = "".join([*parts, narrow[self._there[-1] :]])
        self.lower = self.text.lower()

    def from_original(self, offset: int) -> int:
        return _carry(offset, self._there, self._here)

    def original_range(self, start: int, end: int) -> tuple[int, int]:
        """What was dropped at an offset, such as a combining accent, goes with the character before it."""
        return _carry(start, self._here, self._there), _carry(end, self._here, self._there)

    def occurrences(self, values: Iterable[str]) -> Iterator[tuple[int, int, str]]:
        """Where each squeezed value stands as whole words, in any case, spacing and punctuation."""
        automaton = ahocorasick.Automaton()
        for value in values:
            automaton.add_word(value, value)
        if not len(automaton):
            return
        automaton.make_automaton()
        squeezed, offsets = self._squeezed
        for last, value in automaton.iter(squeezed):
            start, end = int(offsets[last - len(value) + 1]), int(offsets[last]) + 1
            if self._is_boundary(start) and self._is_boundary(end) and end - start <= 3 * len(value):
                yield start, end, value

    @cached_property
    def _squeezed(self) -> tuple[str, np.ndarray]:
        return squeeze(self.lower), np.flatnonzero(_IS_ALPHANUMERIC[np.frombuffer(self.lower.encode(), np.uint8)])

    def _is_boundary(self, offset: int) -> bool:
        pair = self.text[max(offset - 1, 0) : offset + 1]
        return len(pair) < 2 or not (pair.isalpha() or pair.isdigit())


def _regular(match: re.Match[str]) -> str:
    if match.lastgroup == "space":
        return "\n" if "\n" in match[0] else " "
    return "-" if match.lastgroup == "hyphen" else _EXPANSIONS.get(match[0], "")


def _carry(offset: int, source: list[int], target: list[int]) -> int:
    index = bisect_right(source, offset) - 1
    carried = target[index] + offset - source[index]
    return min(carried, target[index + 1]) if index + 1 < len(target) else carried
