"""Runs of words that would make one name, if they are a name at all."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pauta.masking.reading import Reading
from pauta.masking.words import SURE, Kind, Word
from pauta.records import Entity, Role

_TAGGER_AGREES = 0.6
_LONGEST_GAP = 14
_LONGEST_NAME = 12
_IN_ACRONYM = re.compile(r"\d|\.[a-z]\.")  # S.r.l.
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

    def tagger_says(self, role: Role | None) -> bool:
        return self.tag is not None and self.tag.role == role and self.tag.role_score >= _TAGGER_AGREES

    def narrow(self, reading: Reading, words: list[Word]) -> "Run":
        """Makes the run these words, with the particles that lead them and an initial's dot."""
        self.words, self.start, self.end = words, words[0].start, words[-1].end
        self.names = tuple(word.key for word in words if len(word.key) > 1)
        self.solid = tuple(word for word in words if word.kind is Kind.NAME or word.kind is Kind.UNKNOWN)
        self.tag = max((word.tag for word in words if word.tag), key=lambda tag: tag.score, default=None)
        while (start := _particle_start(reading, words[0], self.start)) < self.start:
            self.start = start
        if len(words[-1].key) == 1 and reading.text.startswith(".", self.end):
            self.end += 1
        elif self.tag and self.end < self.tag.end and _ends_in_particle(reading, self.end, self.tag.end):
            self.end = self.tag.end
        return self


def find_runs(reading: Reading, words: list[Word]) -> Iterator[Run]:
    group: list[Word] = []
    for word in (word for index, word in enumerate(words) if _may_be_name(reading, words, index)):
        if group and (len(group) == _LONGEST_NAME or not _continues(reading, group, word)):
            yield Run(group).narrow(reading, group)
            group = []
        group.append(word)
    if group:
        yield Run(group).narrow(reading, group)


def _ends_in_particle(reading: Reading, start: int, end: int) -> bool:
    """As a bibliography writes `OLIVEIRA, Eugênio de`."""
    return end - start < 5 and reading.lower[start:end].strip() in reading.lexicon.particles


def _may_be_name(reading: Reading, words: list[Word], index: int) -> bool:
    word = words[index]
    if word.kind is Kind.INITIAL:
        return _is_initial(reading, word)
    if word.kind in (Kind.NAME, Kind.UNKNOWN, Kind.SOFT):
        return True
    previous = words[index - 1] if index else None
    if word.kind is Kind.STOP:
        return word.sure or (not word.capitals and _follows_title(reading, words[max(index - 3, 0) : index + 1]))
    # A particle or a cue can end a name that the tagger is sure of: Anil Das, Rocco Lo Giudice.
    ends_tag = word.tag is not None and word.sure and word.end >= word.tag.end - 1
    if word.kind is Kind.PARTICLE:
        return ends_tag and reading.text[word.start].isupper()
    return ends_tag and previous is not None and _is_surname(reading, previous, word)


def _is_surname(reading: Reading, previous: Word, word: Word) -> bool:
    gap = reading.text[previous.end : word.start]
    is_heading = reading.text[word.end : word.end + 2].lstrip().startswith((":", "("))
    return previous.tag is word.tag and previous.kind is not Kind.CUE and gap == " " and not is_heading


def _follows_title(reading: Reading, words: list[Word]) -> bool:
    """Whatever comes after `Mr` or `Mr G.` is a name, even when it is an ordinary word."""
    *before, word = words
    title = next((each for each in reversed(before) if each.kind is not Kind.INITIAL), None)
    if title is None or not _AFTER_TITLE.fullmatch(reading.text, title.end, word.start):
        return False
    is_filler = word.key in reading.lexicon.fillers or word.key in reading.lexicon.public_bodies
    return reading.lexicon.is_title(title.key) and len(title.key) < 5 and not is_filler


def _is_initial(reading: Reading, word: Word) -> bool:
    after = reading.text[word.end : word.end + 1]
    if after == "'" and word.key in reading.lexicon.particles:
        return False
    if _IN_ACRONYM.match(reading.text, word.end) or (
        word.key == "n" and reading.text[word.end : word.end + 3].strip(". ").isdigit()
    ):
        return False
    if after == "." or (word.tag is not None and word.key not in reading.lexicon.conjunctions):
        return True
    return after == " " and word.key not in reading.lexicon.ordinary and not reading.text[word.start - 1].isdigit()


def _continues(reading: Reading, group: list[Word], word: Word) -> bool:
    last = group[-1]
    gap = reading.lower[last.end : word.start]
    if len(gap) > _LONGEST_GAP:
        return False
    if gap.startswith(".") and _is_shortened(reading, last, word):
        gap = gap[1:]
    if gap in ("", " ", "-", "'"):
        return gap != " " or not _changes_case(group, word)
    if gap == "\n":
        return _wraps(reading, group, word)
    between = gap.replace("'", " ").lstrip("-").split()
    return bool(between) and _links(reading, last, between, word)


def _is_shortened(reading: Reading, last: Word, word: Word) -> bool:
    """Whether a dot after `last` is inside the name, as in `J. Doe`, `Mohd. Rafi` and `Deepak Joy.K.`"""
    if len(last.key) == 1 or last.key in reading.lexicon.shortened or word.start == last.end + 1:
        return len(last.key) == 1 or len(word.key) == 1 or last.key in reading.lexicon.shortened or len(last.key) == 2
    return word.tag is not None and word.tag is last.tag and len(last.key) <= 4


def _changes_case(group: list[Word], word: Word) -> bool:
    """Where a name in capitals ends and a sentence begins, unless the tagger reads on."""
    last = group[-1]
    changes = last.capitals != word.capitals and len(word.key) > 1 and len(last.key) > 1
    return changes and len(group) > 1 and word.kind is not Kind.NAME and not (word.tag and word.tag is last.tag)


def _wraps(reading: Reading, group: list[Word], word: Word) -> bool:
    """Whether a name goes on in the next line, rather than the next line beginning another."""
    last = group[-1]
    if last.tag and word.tag:
        alone = len(group) == 1 or word.end >= word.tag.end
        return alone or (last.tag is word.tag and not _begins_name(reading, group, word))
    if last.capitals != word.capitals or word.kind is Kind.SOFT or last.kind is Kind.SOFT:
        return False
    is_heading = reading.text[word.end : word.end + 2].lstrip().startswith(":")
    return not is_heading and (
        (len(group) == 1 and not reading.starts_line(last.start, allowing=0))
        or (reading.wraps(last.end) and not _begins_name(reading, group, word))
    )


def _begins_name(reading: Reading, group: list[Word], word: Word) -> bool:
    given = reading.lexicon.given_names
    return len(group) > 1 and word.key in given and group[-1].key not in given


def _links(reading: Reading, last: Word, between: list[str], word: Word) -> bool:
    """Whether the small words between two capitalized ones are inside a name, as in `Maria das Dores`."""
    lexicon, same_tag = reading.lexicon, word.tag is not None and word.tag is last.tag
    is_surname = word.key in lexicon.surnames and word.key not in lexicon.given_names
    if len(between) == 1 and between[0] in lexicon.conjunctions:
        is_last = not re.match(r" [A-Z]", reading.text[word.end : word.end + 2])
        return between[0] == lexicon.surname_link and is_surname and is_last and (same_tag or not word.tag)
    if not all(part in lexicon.particles or (same_tag and part.isalpha() and len(part) < 4) for part in between):
        return False
    if same_tag or is_surname:
        return True
    if word.tag or reading.thing_at(word.start) or (word.capitals and not last.capitals):
        return last.tag is None and word.tag is not None and last.kind is Kind.NAME
    return word.kind is not Kind.SOFT or last.tag is None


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
