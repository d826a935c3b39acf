"""Which runs are people: those that the tagger or a cue points to, and then every other mention of their names."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from pauta.masking.cues import list_gap, read_cues, share_roles
from pauta.masking.policy import OFFICIALS
from pauta.masking.reading import Finding, Reading
from pauta.masking.runs import Run, find_runs
from pauta.masking.words import SURE, Kind, Vocabulary, Word
from pauta.records import Entity

_PERSONAL_NUMBERS = {"CPF", "RG", "FISCAL_CODE", "OAB", "BIRTH_DATE", "CNH"}
_NEXT_WORD = re.compile(r"[\s,&-]{1,3}(?:(?:d[aeio]s?|of)\s)?((?:[a-z]\.){2,4}|s/a|s\.p\.a|s\.r\.l|[a-z]{2,})")
_SENTENCE_START = re.compile(r"(?:\A|[.!?:;\"(]\s?|\n)\Z")
_MISSPELLED_FROM = 7


class Mentions:
    """`people` are the mentions of natural persons, in order. `doubtful` are runs that were left in some doubt."""

    def __init__(
        self, reading: Reading, identifiers: Sequence[Finding], known: Sequence[Entity], names: Iterable[str]
    ) -> None:
        self._reading, self._lexicon = reading, reading.lexicon
        self.vocabulary = Vocabulary(reading, [(found.start, found.end) for found in identifiers])
        self._numbers = {found.start: found.label for found in identifiers if found.label in _PERSONAL_NUMBERS}
        self.runs = list(find_runs(reading, self.vocabulary.words([*reading.tagged_people, *known])))
        read_cues(reading, self.runs)
        self._names = {name for name in names if len(name) > 1} - self._lexicon.generations
        self._near_names: set[str] = set()
        self._found: dict[int, Run] = {}
        self._accept(run for run in self.runs if self._is_person(run))
        self._accept(self._listed())
        for _ in range(2):  # A relative found through a surname has a given name to look for in turn.
            self._accept([run for run in self.runs if id(run) not in self._found and self._is_linked(run)])
        self.people = [run for run in self.runs if id(run) in self._found]
        share_roles(reading, self.people)
        self.doubtful = [run for run in self.runs if id(run) not in self._found and self._is_doubtful(run)]

    def _is_doubtful(self, run: Run) -> bool:
        """The tagger took it for a name, and nothing but a capital's say-so spoke against that."""
        unknown = any(word.kind in (Kind.NAME, Kind.UNKNOWN) and word.sure for word in run.words)
        return unknown and not self._is_statute(run)

    def _accept(self, runs: Iterable[Run]) -> None:
        for run in runs:
            self._trim(run)
            self._found[id(run)] = run
            fresh = {word.key for word in run.words if self._is_distinctive(word, run)} - self._names
            self._names |= fresh
            self._near_names.update(variant for name in fresh for variant in _near(name))

    def _is_distinctive(self, word: Word, run: Run) -> bool:
        """Whether finding this word elsewhere means finding the person."""
        if len(word.key) < 2 or word.key in self._lexicon.generations or word.kind in (Kind.STOP, Kind.CUE):
            return False
        return word.kind is not Kind.SOFT or word.sure or (run.cued and not word.capitals) or "heading" in run.tags

    def _is_person(self, run: Run) -> bool:
        tag = run.tag
        if not run.names:
            return self._are_initials(run)
        if self._has_number(run):
            return any(word.kind is not Kind.SOFT for word in run.words) or tag is not None
        if "title" in run.tags or "own" in run.tags:
            return not self._is_body(run) or tag is not None
        if self._is_eponym(run):
            return False
        if tag is not None and tag.score >= SURE:
            return any(word.kind is not Kind.STOP for word in run.words) or len(run.names) > 1 or run.cued
        if not any(word.kind in (Kind.NAME, Kind.UNKNOWN) for word in run.words):
            return False
        if tag is not None and (len(run.names) > 1 or not run.words[0].capitals) and not self._is_body(run):
            return True
        return (run.cued and self._fits_cue(run)) or self._has_common_names(run)

    def _are_initials(self, run: Run) -> bool:
        if len(run.words) > 1 and "".join(run.initials) in self._lexicon.ordinary | self._lexicon.companies:
            return False
        sure = run.tag is not None and run.tag.score >= SURE
        dotted = len(run.words) > 1 and self._reading.text[run.words[0].end] == "."
        if run.tags & {"title", "nouns"} and run.cued:
            return sure or dotted or "title" in run.tags
        return sure and dotted

    def _has_number(self, run: Run) -> bool:
        """Whether a personal number follows at once. A lawyer's number also gives the role."""
        for start in range(run.end, run.end + 12):
            if label := self._numbers.get(start):
                between = self._reading.cues_within(run.end, start)
                if len(self._reading.words_in(between[-1].end if between else run.end, start)) > bool(between):
                    return False
                run.role = run.role or ("lawyer" if label == "OAB" else None)
                return not self._is_body(run) and len(run.names) > 1
        return False

    def _fits_cue(self, run: Run) -> bool:
        """A cue is also followed by companies, acronyms and, in capitals, by the rest of the sentence."""
        if self._is_body(run):
            return False
        solid = [word for word in run.words if word.kind in (Kind.NAME, Kind.UNKNOWN)]
        has_name = any(word.kind is Kind.NAME for word in solid)
        if thing := self._reading.thing_at(solid[0].start):
            is_party = "heading" in run.tags and len(run.names) > 1 and thing.end <= run.end + 1
            return is_party or (has_name and thing.label == "ORGANIZATION" and "nouns" in run.tags)
        if not solid[0].capitals or has_name:
            return (
                bool(run.tags & {"nouns", "before"})
                or has_name
                or not self._starts_sentence(solid[0])
                or len(solid) > 1
            )
        return len(solid) > 1 and not self._in_capital_prose(run) or "heading" in run.tags and len(run.names) > 1

    def _has_common_names(self, run: Run) -> bool:
        """A given name and a surname make a person with no other evidence, unless they name a place or a law."""
        words = [word for word in run.words if word.kind is not Kind.SOFT and len(word.key) > 1]
        given = [word for word in words if word.key in self._lexicon.given_names]
        surnames = [word for word in words if word.key in self._lexicon.surnames]
        thing = self._reading.thing_at(run.start)
        if thing and (thing.label != "ORGANIZATION" or self.is_public(thing)):
            return False
        if len(words) == 1:
            return bool(given) and not thing and not words[0].capitals and self._stands_out(run, words[0])
        return bool(given) or (not thing and (len(surnames) > 1 or (bool(surnames) and not self._is_body(run))) and not words[0].capitals)  # fmt: skip

    def _stands_out(self, run: Run, word: Word) -> bool:
        return len(run.words) == 1 and word.key not in self.vocabulary.in_lower_case and not self._is_body(run)

    def _listed(self) -> Iterable[Run]:
        """Names that the tagger missed in a list of people."""
        for left, right in pairwise(self.runs):
            if id(left) in self._found and id(right) not in self._found and self._may_be_listed(right):
                gap = list_gap(self._reading, left, right)
                if gap and ("opens_list" in left.tags or (gap == "&" and not right.words[0].capitals)):
                    right.tags |= {"opens_list"} & left.tags if left.role not in OFFICIALS else set()
                    yield right

    def _may_be_listed(self, run: Run) -> bool:
        solid = sum(word.kind in (Kind.NAME, Kind.UNKNOWN) for word in run.words)
        return solid > 1 and not self._is_body(run) and not self._reading.thing_at(run.start)

    def _is_linked(self, run: Run) -> bool:
        shared = [word for word in run.words if self._is_known(word)]
        if not shared or self._is_statute(run):
            return False
        if any(self._is_rare(word) for word in shared):
            return True
        if self._is_eponym(run):
            return False
        thing = self._reading.thing_at(shared[0].start)
        if thing and thing.label != "CASE_LAW" and (thing.start < run.start or thing.end > run.end + 1):
            return len(shared) > 1 and not self.is_public(thing)
        if len(shared) > 1:
            return True
        word = shared[0]
        is_ordinary = word.kind is Kind.SOFT or word.key in self.vocabulary.in_lower_case
        return not is_ordinary or run.cued or not (self._in_capital_prose(run) or self._is_body(run))

    def _is_known(self, word: Word) -> bool:
        if word.key in self._names:
            return True
        return word.kind is Kind.UNKNOWN and not self._near_names.isdisjoint(_near(word.key))

    def _is_rare(self, word: Word) -> bool:
        """A rare name gives its bearer away wherever it stands, in a company's name too."""
        return word.kind is Kind.UNKNOWN and len(word.key) > 2

    def _trim(self, run: Run) -> None:
        """Drops the ordinary words that stand beside a name only because they are capitalized too."""
        words = run.words
        keeps_all = "heading" in run.tags and not self._in_capital_prose(run)
        while len(words) > 1 and not keeps_all and self._is_bystander(words[-1], run, leads=False):
            words = words[:-1]
        while len(words) > 1 and not keeps_all and self._is_bystander(words[0], run, leads=True):
            words = words[1:]
        if len(words) < len(run.words):
            run.narrow(self._reading, words)

    def _is_bystander(self, word: Word, run: Run, *, leads: bool) -> bool:
        if word.tag or word.key in self._names or word.kind is Kind.NAME or (leads and run.tags & {"title", "nouns"}):
            return False
        if word.kind is Kind.SOFT:
            return word.capitals or (leads and self._starts_sentence(word))
        return word.kind is Kind.UNKNOWN and word.capitals and run.tag is not None and self._in_capital_prose(run)

    def _starts_sentence(self, word: Word) -> bool:
        return bool(_SENTENCE_START.search(self._reading.text, max(word.start - 2, 0), word.start))

    def _in_capital_prose(self, run: Run) -> bool:
        """Whether the words that go on from the run, or lead up to it, are in capitals like it."""
        text = self._reading.text
        after, before = text[run.end : run.end + 8], text[max(run.start - 8, 0) : run.start]
        beside = re.match(r" [A-Z]+\b", after) or (not run.cued and re.search(r"[A-Z] \Z", before))
        return run.words[-1].capitals and bool(beside or sum(word.kind is Kind.SOFT for word in run.words) > 1)

    def _is_body(self, run: Run) -> bool:
        """Whether the word before or after the run makes it a company or a public body."""
        reading, lexicon = self._reading, self._lexicon
        following = _NEXT_WORD.match(reading.lower, run.end)
        after = re.sub(r"\W", "", following[1]) if following else ""
        is_named = following is not None and (
            reading.text[following.start(1)].isupper() or "." in following[1] or len(after) < 5
        )
        suffix = "".join(run.initials[-3:]) if run.words[-1].kind is Kind.INITIAL else ""
        if suffix in lexicon.companies or (after in lexicon.companies and is_named):
            return True
        gap = reading.text[run.end : following.start(1)] if following else ""
        if after in lexicon.public_bodies and gap == " " and is_named and not reading.cues_within(run.end, run.end + 2):
            return True
        before = re.search(
            r"\b([A-Z][A-Za-z]+) (?:(?i:d[aeio]s?|del|of) )?\Z", reading.text[max(run.start - 24, 0) : run.start]
        )
        return before is not None and not run.tags and before[1].lower() in lexicon.companies | lexicon.public_bodies

    def is_public(self, thing: Entity) -> bool:
        return not self._lexicon.public_bodies.isdisjoint(self._reading.words_in(thing.start, thing.end))

    def _is_eponym(self, run: Run) -> bool:
        """Whether the name is given to a law, a saint's town or an institution, as in `Lei Maria da Penha`."""
        reading = self._reading
        cues = reading.cues_within(max(run.start - 30, 0), run.start)
        if not cues or "eponym" not in cues[-1].meaning.tags or reading.text[cues[-1].end : run.start] not in " \n'":
            return False
        return reading.text[cues[-1].start].isupper() or run.tag is None

    def _is_statute(self, run: Run) -> bool:
        thing = self._reading.thing_at(run.start)
        return self._is_eponym(run) and (thing is None or thing.label == "LEGISLATION")


def _near(name: str) -> list[str]:
    """Spellings that a name shares with any word one slip away from it, as OCR or a typist makes them."""
    return [name, *(name[:i] + name[i + 1 :] for i in range(len(name)))] if len(name) >= _MISSPELLED_FROM else []
