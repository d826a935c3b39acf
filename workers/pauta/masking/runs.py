"""Runs of words that would make one name, if they are a name at all."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pauta.masking.joins import continues
from pauta.masking.reading import Reading
from pauta.masking.words import SURE, Word
from pauta.records import Entity, Role

CERTAIN = 0.9
_TAGGER_AGREES = 0.6
_LONGEST_NAME = 12
_NO_INITIAL = re.compile(r".(?:\d|\.[a-z]\.)|N\.? ?\d")  # R5, S.r.l., N. 12
_AFTER_NAME = re.compile(r"(?:(?<=[a-z]{3}\.)|(?<=[a-z]{3} \.))[A-Z],")  # Doe.R, as Indian courts write it.
_AFTER_TITLE = re.compile(r"\.? (?:[A-Z]\. ?){0,2}")
_PARTICLE_BEFORE = re.compile(r"(?<![A-Za-z])([A-Za-z]{1,5})(?:['\s]\s?|\.\s?|)\Z")


@dataclass(eq=False, slots=True)
class Run:
    """The words, and what the cues around this very mention say of them."""

    words: list[Word]
    start: int = 0
    end: int = 0
    names: tuple[str, ...] = ()
    solid: tuple[Word, ...] = ()  # The words that are neither initials nor ordinary.
    tag: Entity | None = None
    role: Role | None = None
    titled: bool = False  # Sr. Fulano
    introduced: bool = False  # o réu Fulano
    in_heading: bool = False  # Réu: Fulano
    described: bool = False  # Fulano, brasileiro
    loosely: bool = False  # Fulano, – ricorrente –, where Fulano may be the last of the lawyers
    opens_list: bool = False  # os réus Fulano e Beltrano
    closes_list: bool = False  # Fulano e Beltrano, réus
    minor: bool = False

    @property
    def initials(self) -> tuple[str, ...]:
        return tuple(word.key for word in self.words if len(word.key) == 1)

    @property
    def is_cued(self) -> bool:
        return self.titled or self.role is not None

    @property
    def is_sure(self) -> bool:
        return self.tag is not None and self.tag.score >= SURE

    @property
    def is_certain(self) -> bool:
        return self.tag is not None and self.tag.score >= CERTAIN

    def tagger_says(self, role: Role | None) -> bool:
        return self.tag is not None and self.tag.role == role and self.tag.role_score >= _TAGGER_AGREES

    def narrow(self, reading: Reading, words: list[Word]) -> Run:
        """Makes the run these words, with the particles that lead them and an initial's dot."""
        self.words, self.start, self.end = words, words[0].start, words[-1].end
        self.names = tuple([word.key for word in words if len(word.key) > 1])
        self.solid = tuple([word for word in words if word.kind in ("name", "unknown")])
        tags = [word.tag for word in words if word.tag]
        self.tag = max(tags, key=lambda tag: tag.score) if tags else None
        while (start := _particle_start(reading, words[0], self.start)) < self.start:
            self.start = start
        if len(words[-1].key) == 1 and reading.text.startswith(".", self.end):
            self.end += 1
        elif self.tag and self.end < self.tag.end and _is_tail(reading, self.end, self.tag.end):
            self.end = self.tag.end
        return self


def find_runs(reading: Reading, words: list[Word]) -> Iterator[Run]:
    group: list[Word] = []
    for word in (word for index, word in enumerate(words) if _may_be_name(reading, words, index)):
        if group and (len(group) == _LONGEST_NAME or not continues(reading, group, word)):
            yield Run(group).narrow(reading, group)
            group = []
        group.append(word)
    if group:
        yield Run(group).narrow(reading, group)


def _is_tail(reading: Reading, start: int, end: int) -> bool:
    """A short end in lower case, as in `TAL, Fulano de` and `Han Mi-ra`."""
    tail = reading.lower[start:end]
    return len(tail) < 6 and (tail.strip() in reading.lexicon.particles or (tail[0] == "-" and tail[1:].isalpha()))


def _may_be_name(reading: Reading, words: list[Word], index: int) -> bool:
    word = words[index]
    if word.kind in ("name", "unknown", "soft"):
        return True
    if word.kind == "initial":
        return _is_initial(reading, word)
    if word.kind == "stop":
        return word.sure or _follows_title(reading, words, index)
    # A particle or a cue can end a name that the tagger is sure of: Tarun Das, Lapo Lo Giudice, Mr Child.
    if not (word.tag and word.sure and word.end >= word.tag.end - 1):
        return False
    if word.kind == "particle":
        return reading.text[word.start].isupper()
    return index > 0 and (_is_surname(reading, words[index - 1], word) or _follows_title(reading, words, index))


def _is_surname(reading: Reading, previous: Word, word: Word) -> bool:
    gap = reading.text[previous.end : word.start]
    is_heading = reading.text[word.end : word.end + 2].lstrip().startswith((":", "("))
    return previous.tag is word.tag and previous.kind != "cue" and gap == " " and not is_heading


def _follows_title(reading: Reading, words: list[Word], index: int) -> bool:
    """Whatever comes after `Mr` or `Mr G.` is a name, even when it is an ordinary word."""
    word, lexicon = words[index], reading.lexicon
    if word.capitals or not index or words[index - 1].kind not in ("cue", "initial"):
        return False
    title = next((each for each in reversed(words[max(index - 3, 0) : index]) if each.kind != "initial"), None)
    if title is None or not _AFTER_TITLE.fullmatch(reading.text, title.end, word.start):
        return False
    is_office = word.key in lexicon.fillers or word.key in lexicon.public_bodies
    return lexicon.is_title(title.key) and len(title.key) < 5 and not is_office


def _is_initial(reading: Reading, word: Word) -> bool:
    lexicon, after = reading.lexicon, reading.text[word.end : word.end + 1]
    if (after == "'" and word.key in lexicon.particles) or _NO_INITIAL.match(reading.text, word.start):
        return False
    if after == "." or _AFTER_NAME.match(reading.text, word.start):
        return True
    if word.tag:
        return word.key not in lexicon.conjunctions
    return after == " " and word.key not in lexicon.ordinary and not reading.text[word.start - 1].isdigit()


def _particle_start(reading: Reading, first: Word, start: int) -> int:
    """A leading particle is part of the name when its capital stands out, or when the tagger says so."""
    match = _PARTICLE_BEFORE.search(reading.text, max(start - 8, 0), start)
    if not match or match[1].lower() not in reading.lexicon.particles or ("." in match[0] and match[1] != "St"):
        return start
    if match[0].isalpha() or (first.tag is not None and first.tag.start <= match.start()):
        return match.start()
    before = reading.text[max(match.start() - 2, 0) : match.start()]
    stands_out = not before.isupper() if match[1].isupper() else match[1].istitle() and before not in ("", ". ", ".\n")
    return match.start() if stands_out or (match[0].endswith("'") and match[1][0].isupper()) else start
