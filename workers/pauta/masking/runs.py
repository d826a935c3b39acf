"""Runs of words that would make one name, if they are a name at all."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from pauta.masking.reading import Reading
from pauta.masking.words import Kind, Word
from pauta.records import Entity, Role

_FULL_LINE = 40
_LONGEST_GAP = 14
_LONGEST_NAME = 12
_PARTICLE_BEFORE = re.compile(r"(?<![A-Za-z])([A-Za-z]{1,5})(?:['\s]\s?|\.\s?|)\Z")


@dataclass(slots=True)
class Run:
    """`role` is what cues say of this very mention; `cued` is whether they show that it is a person."""

    words: list[Word]
    start: int
    end: int
    role: Role | None = None
    cued: bool = False
    minor: bool = False
    tags: set[str] = field(default_factory=set)

    @property
    def tag(self) -> Entity | None:
        return max((word.tag for word in self.words if word.tag), key=lambda tag: tag.score, default=None)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(word.key for word in self.words if len(word.key) > 1)

    @property
    def initials(self) -> tuple[str, ...]:
        return tuple(word.key for word in self.words if len(word.key) == 1)

    def narrow(self, reading: Reading, words: list[Word]) -> None:
        """Makes the run these words, with the particle that leads them and an initial's dot."""
        self.words, self.start, self.end = words, words[0].start, words[-1].end
        while (start := _particle_start(reading, words[0], self.start)) < self.start:
            self.start = start
        if len(words[-1].key) == 1 and reading.text.startswith(".", self.end):
            self.end += 1


def find_runs(reading: Reading, words: list[Word]) -> Iterator[Run]:
    group: list[Word] = []
    for word in (word for index, word in enumerate(words) if _may_be_name(reading, words, index)):
        if group and (len(group) == _LONGEST_NAME or not _continues(reading, group, word)):
            yield _run(reading, group)
            group = []
        group.append(word)
    if group:
        yield _run(reading, group)


def _run(reading: Reading, words: list[Word]) -> Run:
    run = Run(words, 0, 0)
    run.narrow(reading, words)
    return run


def _may_be_name(reading: Reading, words: list[Word], index: int) -> bool:
    word = words[index]
    if word.kind is Kind.INITIAL:
        return _is_initial(reading, word)
    if word.kind in (Kind.NAME, Kind.UNKNOWN, Kind.SOFT):
        return True
    previous = words[index - 1] if index else None
    if word.kind is Kind.STOP:
        return word.sure or (not word.capitals and _follows_title(reading, previous, word))
    # A particle or a cue can end a name that the tagger is sure of: Anil Das, Rocco Lo Giudice.
    ends_tag = word.tag is not None and word.sure and word.end >= word.tag.end - 1
    if word.kind is Kind.PARTICLE:
        return ends_tag and reading.text[word.start].isupper()
    return ends_tag and previous is not None and _is_surname(reading, previous, word)


def _is_surname(reading: Reading, previous: Word, word: Word) -> bool:
    gap = reading.text[previous.end : word.start]
    is_heading = reading.text[word.end : word.end + 2].lstrip().startswith((":", "("))
    return previous.tag is word.tag and previous.kind is not Kind.CUE and gap == " " and not is_heading


def _follows_title(reading: Reading, previous: Word | None, word: Word) -> bool:
    if previous is None or previous.kind is not Kind.CUE or reading.text[previous.end : word.start] not in (" ", ". "):
        return False
    cues = reading.cues_within(previous.start, previous.end)
    is_body = word.key in reading.lexicon.public_bodies
    return bool(cues) and {"title", "abbreviation"} <= cues[0].meaning.tags and not is_body


def _is_initial(reading: Reading, word: Word) -> bool:
    after = reading.text[word.end : word.end + 1]
    if after == "'" and word.key in reading.lexicon.particles:
        return False
    if after.isdigit() or (word.key == "n" and reading.text[word.end : word.end + 3].strip(". ").isdigit()):
        return False
    return after == "." or (word.key not in reading.lexicon.conjunctions and word.tag is not None)


def _continues(reading: Reading, group: list[Word], word: Word) -> bool:
    last = group[-1]
    gap = reading.lower[last.end : word.start]
    if len(gap) > _LONGEST_GAP:
        return False
    if gap.startswith(".") and (len(last.key) == 1 or (word.tag and word.tag is last.tag and len(last.key) <= 4)):
        gap = gap[1:]
    if gap in ("", " ", "-", "'"):
        return gap != " " or not _changes_case(group, word)
    if gap == "\n":
        return _wraps(reading, group, word)
    between = gap.replace("'", " ").split()
    return bool(between) and _links(reading, last, between, word)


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
    is_full = "\n" not in reading.text[max(last.end - _FULL_LINE, 0) : last.end]
    is_heading = reading.text[word.end : word.end + 2].lstrip().startswith(":")
    return not is_heading and (len(group) == 1 or (is_full and not _begins_name(reading, group, word)))


def _begins_name(reading: Reading, group: list[Word], word: Word) -> bool:
    given = reading.lexicon.given_names
    return len(group) > 1 and word.key in given and group[-1].key not in given


def _links(reading: Reading, last: Word, between: list[str], word: Word) -> bool:
    """Whether the small words between two capitalized ones are inside a name, as in `Maria das Dores`."""
    lexicon, same_tag = reading.lexicon, word.tag is not None and word.tag is last.tag
    is_surname = word.key in lexicon.surnames and word.key not in lexicon.given_names
    if len(between) == 1 and between[0] in lexicon.conjunctions:
        return same_tag and is_surname and word.tag is not None and word.end >= word.tag.end
    if not all(part in lexicon.particles or (same_tag and part.isalpha() and len(part) < 4) for part in between):
        return False
    if same_tag or is_surname:
        return True
    if word.tag or reading.thing_at(word.start) or (word.capitals and not last.capitals):
        return last.tag is None and word.tag is not None and last.kind is Kind.NAME
    return word.kind is not Kind.SOFT or last.tag is None


def _particle_start(reading: Reading, first: Word, start: int) -> int:
    """A leading particle is part of the name when it is capitalized in running text, or when the tagger says so."""
    match = _PARTICLE_BEFORE.search(reading.text, max(start - 8, 0), start)
    if not match or match[1].lower() not in reading.lexicon.particles or ("." in match[0] and match[1] != "St"):
        return start
    tagged = first.tag is not None and first.tag.start <= match.start()
    if match[1].lower() in reading.lexicon.ordinary and "'" not in match[0] and not tagged:
        return start
    capitalized = match[1][0].isupper() and first.key not in reading.lexicon.given_names
    return match.start() if capitalized and (tagged or not match[1].isupper() or "'" in match[0]) else start
