"""One document as every rule sees it. Offsets here, and in all the rules, index `Reading.text`."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pauta.masking.lexicon import Meaning, lexicon_for
from pauta.masking.page import Page, letters_only, squeeze
from pauta.records import PERSON, Entity, Role, Text

_FULL_LINE = 40
_NEXT_WORD = re.compile(r"\s([a-z]+)\b")
_LINE_END = re.compile(r"[.)\]]{0,2}(?:\n|\Z)")
_INITIAL = re.compile(r"(?<![A-Za-z], )[A-Z]\.? ?[A-Z]|(?<=\b[A-Z]\.)[A-Z]|(?<=\b[A-Z]\. )[A-Z]")


class Cue(NamedTuple):
    """A phrase of the lexicon, where it stands in the text."""

    start: int
    end: int
    meaning: Meaning


@dataclass(frozen=True, slots=True)
class Finding:
    """Something that a rule found. Findings with the same label and `key` are the same person or value."""

    start: int
    end: int
    label: str
    key: str
    role: Role | None = None
    masked: bool = True
    doubtful: bool = False


class Reading:
    def __init__(self, text: Text, entities: Sequence[Entity]) -> None:
        self.page = Page(text.content)
        self.text, self.lower = self.page.text, self.page.lower
        self.letters = letters_only(self.lower)
        self.lexicon = lexicon_for(text.language)
        carried = [entity for entity in map(self._carry, entities) if entity.start < entity.end]
        carried.sort(key=lambda entity: entity.start)
        self.tagged_people = [entity for entity in carried if entity.label == PERSON]
        self.things = [entity for entity in carried if entity.label != PERSON]
        self.cues = list(self._longest_cues())
        self._cue_starts = [cue.start for cue in self.cues]
        self._thing_starts = [thing.start for thing in self.things]
        self._by_tag: dict[str, list[Cue]] = defaultdict(list)
        for cue in self.cues:
            for tag in cue.meaning.tags:
                self._by_tag[tag].append(cue)

    def tagged(self, tag: str) -> list[Cue]:
        return self._by_tag[tag]

    def cues_within(self, start: int, end: int) -> list[Cue]:
        """The cues that begin in a stretch."""
        return self.cues[bisect_left(self._cue_starts, start) : bisect_left(self._cue_starts, end)]

    def has_tag(self, tag: str, start: int, end: int) -> bool:
        return any(tag in cue.meaning.tags for cue in self.cues_within(start, end))

    def thing_at(self, offset: int) -> Entity | None:
        """What the tagger saw here, other than a person."""
        index = bisect_right(self._thing_starts, offset) - 1
        return self.things[index] if index >= 0 and offset < self.things[index].end else None

    def is_public(self, thing: Entity) -> bool:
        return not self.lexicon.public_bodies.isdisjoint(self.words_in(thing.start, thing.end))

    def starts_line(self, offset: int, *, allowing: int) -> bool:
        """Whether at most `allowing` characters, such as an article, come before this on its line."""
        return offset <= allowing or "\n" in self.text[offset - allowing - 1 : offset]

    def ends_line(self, offset: int) -> bool:
        return bool(_LINE_END.match(self.text, offset))

    def goes_on(self, offset: int) -> bool:
        """Whether a sentence goes on from here, with a word in lower case that doesn't just add to a list."""
        word = _NEXT_WORD.match(self.text, offset)
        if word is None or (word[0][0] == "\n" and not self.wraps(offset)):
            return False
        return word[1] not in self.lexicon.conjunctions and word[1] not in self.lexicon.genitives

    def wraps(self, offset: int) -> bool:
        """Whether the line is full here, so that a line break now is the typesetter's and not the writer's."""
        return offset > _FULL_LINE and "\n" not in self.text[offset - _FULL_LINE : offset]

    def words_in(self, start: int, end: int) -> list[str]:
        return self.letters[max(start, 0) : end].split()

    def finding(self, start: int, end: int, label: str, *, masked: bool = True) -> Finding:
        return Finding(start, end, label, squeeze(self.lower[start:end]), masked=masked)

    def _carry(self, entity: Entity) -> Entity:
        start, end = self.page.from_original(entity.start), min(self.page.from_original(entity.end), len(self.text))
        return Entity(start, end, entity.label, entity.score, entity.role, entity.role_score)

    def _longest_cues(self) -> Iterator[Cue]:
        hits = self.lexicon.automaton.iter(f" {self.letters} ")
        # The longer of two phrases that begin together is hit later, and so replaces the shorter.
        longest = {last - 1 - length: (last - 1, meaning) for last, (length, meaning) in hits}
        position = 0
        for cue in (Cue(start, *longest[start]) for start in sorted(longest)):
            if cue.start >= position and not _is_initial(self.text, cue):
                position = cue.end
                yield cue


def _is_initial(text: str, cue: Cue) -> bool:
    """The J of `John J. Doe`, unlike that of `Doe, J.`"""
    return cue.end - cue.start == 1 and bool(_INITIAL.match(text, cue.start))
