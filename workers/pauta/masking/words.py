"""The words that could be part of a name, each with what the lexicon, the document and the tagger say of it."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

from pauta.masking.page import letters_only
from pauta.masking.policy import OFFICIALS
from pauta.masking.reading import Cue, Finding, Reading
from pauta.records import Entity

SURE = 0.5
"""The tagger's score from which a span is believed against the word lists."""

_CAPITALIZED = re.compile(r"[A-Z](?:[a-z]+|[A-Z]*(?![a-z]))")  # Words that a PDF glued together come apart.
_LOWER_CASE = re.compile(r"(?<![A-Za-z])[a-z]{2,}")
_FIELD = re.compile(r"[().\w/]{0,12} ?:-?\s?((?:[^\n,(;:.]|(?<=\b[A-Z])\.){1,70})")
_MAY_BE_NAMES = {"weak_street", "street_end", "address_part"}


Kind = Literal[
    "name",  # A common given name or surname.
    "unknown",
    "initial",
    "soft",  # Probably an ordinary word: the document has it in lower case too, or it ends like one.
    "stop",  # An ordinary word, or part of a body's name.
    "cue",  # A role or a title.
    "particle",
]


@dataclass(slots=True)
class Word:
    start: int
    end: int
    key: str
    kind: Kind
    capitals: bool
    tag: Entity | None = None

    @property
    def sure(self) -> bool:
        return self.tag is not None and self.tag.score >= SURE


class Vocabulary:
    """Tells each word's kind, for one document."""

    def __init__(self, reading: Reading, identifiers: Sequence[Finding]) -> None:
        self._reading, self._lexicon = reading, reading.lexicon
        text = bytearray(reading.text, "ascii")
        for found in identifiers:  # A street's name is nobody's, and an e-mail address proves no word ordinary.
            text[found.start : found.end] = b"#" * (found.end - found.start)
        self._text = text.decode()
        self.in_lower_case = set(letters_only(self._text).split())  # Looked up by lower-case keys.
        self._described = cache(self._describe)

    def words(self, tags: Sequence[Entity]) -> list[Word]:
        """Capitalized words, and the lower-case ones inside `tags`, in order."""
        found = {match.start(): self._word(match) for match in _CAPITALIZED.finditer(self._text)}
        for tag in sorted(tags, key=lambda tag: tag.score):
            self._apply(tag, found)
        words = [found[start] for start in sorted(found)]
        starts = [word.start for word in words]

        def within(start: int, end: int) -> list[Word]:
            return words[bisect_left(starts, start) : bisect_left(starts, end)]

        for cue in self._reading.cues:
            if cue.start in found or not self._text[cue.start : cue.end].islower():
                self._mark(cue, within(cue.start, cue.end))
        for cue in self._reading.tagged("nouns"):
            if cue.meaning.before not in OFFICIALS and (field := _FIELD.match(self._text, cue.end)):
                self._open_field(within(*field.span(1)))
        return words

    def _open_field(self, words: list[Word]) -> None:
        """What follows `Réu:` is all a name, ordinary words and all, unless it names a body."""
        lexicon = self._lexicon
        if not any(word.kind == "name" for word in words):
            return
        if words[0].key in lexicon.given_names or not any(lexicon.names_body(word.key) for word in words):
            for word in (word for word in words if word.kind == "stop" and len(word.key) > 2):
                word.kind = "stop" if word.key in lexicon.fillers or word.key in lexicon.legal_forms else "soft"

    def _word(self, match: re.Match[str]) -> Word:
        return Word(match.start(), match.end(), *self._described(match[0]))

    def _describe(self, written: str) -> tuple[str, Kind, bool]:
        return written.lower(), self._classify(written.lower()), written.isupper()

    def _apply(self, tag: Entity, found: dict[int, Word]) -> None:
        start, end = self._whole_words(tag)
        for word in self._lower_case_words(start, end) if tag.score >= SURE else ():
            found.setdefault(word.start, word)
        for offset in range(start, end):
            if offset in found and (found[offset].end > tag.start and offset < tag.end):
                found[offset].tag = tag

    def _whole_words(self, tag: Entity) -> tuple[int, int]:
        letters = self._reading.letters
        end = letters.find(" ", max(tag.end - 1, 0), tag.end + 40)
        return letters.rfind(" ", max(tag.start - 40, 0), tag.start + 1) + 1 or max(tag.start - 40, 0), max(
            end, tag.end
        )

    def _lower_case_words(self, start: int, end: int) -> Iterator[Word]:
        all_lower = self._text[start:end].islower()
        for word in map(self._word, _LOWER_CASE.finditer(self._text, start, end)):
            if word.kind != "particle" and (word.kind != "stop" or (all_lower and len(word.key) > 3)):
                yield word

    def _mark(self, cue: Cue, words: list[Word]) -> None:
        meaning = cue.meaning
        is_suffix = meaning.after == "judge" and self._text.startswith(", ", cue.start - 2)
        if not is_suffix and all(len(word.key) == 1 and word.tag for word in words):  # P.W. Doe is no witness.
            return
        gives_role = meaning.before or meaning.after in OFFICIALS or "title" in meaning.tags
        for word in words:
            is_name = word.kind == "name" and not meaning.tags & {"title", "nothing"}
            if is_name or (
                word.sure and not gives_role and not meaning.tags & {"law_of", "town"}
            ):  # Nascimento; Omar Said.
                continue
            if gives_role or meaning.after or meaning.label:
                word.kind = "cue"
            elif word.kind != "particle":
                word.kind = "soft" if meaning.tags & _MAY_BE_NAMES else "stop"

    def _classify(self, key: str) -> Kind:
        lexicon = self._lexicon
        if len(key) == 1:
            return "initial"
        if key in lexicon.particles:
            return "particle"
        if key in lexicon.surnames or (key in lexicon.given_names and key not in lexicon.ordinary):
            return "name"
        if key in lexicon.ordinary or key in lexicon.fillers or lexicon.names_body(key):
            return "stop"
        if key in self.in_lower_case or key in lexicon.months:
            return "soft"
        return "soft" if len(key) > 4 and key.endswith(lexicon.ordinary_endings) else "unknown"
