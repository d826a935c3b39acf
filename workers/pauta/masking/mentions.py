"""The mentions of people: the runs with evidence of their own, and then every other mention of their names."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from pauta.masking.evidence import Evidence
from pauta.masking.leading import read_leading
from pauta.masking.lists import separator, share_roles
from pauta.masking.policy import OFFICIALS
from pauta.masking.reading import Finding, Reading
from pauta.masking.runs import Run, find_runs
from pauta.masking.surroundings import in_capital_prose, is_body, is_eponym, is_statute, starts_sentence
from pauta.masking.trailing import read_trailing
from pauta.masking.words import Vocabulary, Word
from pauta.records import Entity

_WORD_AFTER = re.compile(" [A-Za-z]")
_MISSPELLED = range(7, 30)  # Shorter words are one slip away from too many others.


class Mentions:
    """`people` are the mentions of natural persons, and `others` the remaining runs but for companies, each in order.

    `known` are places where a name known from outside the text stands whole, and `names` are its words.
    """

    def __init__(
        self, reading: Reading, identifiers: Sequence[Finding], known: Sequence[Entity], names: Iterable[str]
    ) -> None:
        self._reading = reading
        self._vocabulary = Vocabulary(reading, identifiers)
        self._names = {name for name in names if len(name) > 1} - reading.lexicon.generations
        self._near_names: set[str] = set()
        self._found: set[Run] = set()
        runs = self._read_runs([*reading.tagged_people, *known])
        evidence = Evidence(reading, self._vocabulary, identifiers, runs)
        self._accept(filter(evidence.is_person, runs))
        self._accept(self._listed(runs))
        self._link(runs)
        self.people = list(self._join_inverted([run for run in runs if run in self._found]))
        self.others = [run for run in runs if run not in self._found and not evidence.is_company(run)]
        share_roles(reading, self.people)

    def _read_runs(self, tags: Sequence[Entity]) -> list[Run]:
        runs = list(find_runs(self._reading, self._vocabulary.words(tags)))
        floor = 0
        for run, after in zip(runs, [*runs[1:], None], strict=False):
            read_leading(self._reading, run, floor)
            floor = read_trailing(self._reading, run, after.start if after else None)
        return runs

    def _accept(self, runs: Iterable[Run]) -> None:
        for run in runs:
            self._trim(run)
            self._found.add(run)
            fresh = {word.key for word in run.words if self._is_distinctive(word, run)} - self._names
            self._names |= fresh
            self._near_names.update(variant for name in fresh for variant in _near(name))

    def _is_distinctive(self, word: Word, run: Run) -> bool:
        """Whether finding this word elsewhere means finding the person."""
        if len(word.key) < 2 or word.key in self._reading.lexicon.generations:
            return False
        if not (word.sure or run.is_cued) and self._reading.thing_at(word.start):
            return False
        return word.kind != "soft" or word.sure or run.in_heading or (run.is_cued and not word.capitals)

    def _listed(self, runs: list[Run]) -> Iterator[Run]:
        """Names that were missed in a list of people, and the other half of `TAL, Fulano`."""
        pairs = list(pairwise(runs))
        for left, right in pairs:
            if left in self._found and right not in self._found and self._is_listed(right, left, left.opens_list):
                right.opens_list = left.opens_list
                yield right
        for left, right in reversed(pairs):
            if right in self._found and left not in self._found and self._is_listed(left, right, right.closes_list):
                left.closes_list = right.closes_list
                yield left

    def _is_listed(self, run: Run, person: Run, list_has_cue: bool) -> bool:
        reading = self._reading
        if not run.solid or len(run.solid[0].key) < 3 or reading.thing_at(run.solid[0].start):
            return False
        left, right = sorted((run, person), key=lambda each: each.start)
        between = separator(reading, left, right)
        if between is None or is_body(reading, run):
            return False
        if self._is_inverted(left, right):
            return True
        if len(run.solid) > 1:
            return list_has_cue or (between == "and" and not run.solid[0].capitals)
        return between != "line" and list_has_cue and len(run.names) == 1 and not run.solid[0].capitals

    def _is_inverted(self, surname: Run, given: Run) -> bool:
        is_one_word = len(set(surname.names) - self._reading.lexicon.generations) == 1
        if not is_one_word or given.is_cued or self._reading.text[surname.end : given.start] != ", ":
            return False
        changes_case = surname.words[0].capitals and not (given.names and given.words[0].capitals)
        is_alone = surname.in_heading or (changes_case and given in self._found and not surname.introduced)
        return is_alone and surname.role not in OFFICIALS

    def _join_inverted(self, people: list[Run]) -> Iterator[Run]:
        joined = None
        for run, following in zip(people, [*people[1:], None], strict=False):
            if run is joined:
                continue
            if following and self._is_inverted(run, following):
                joined = following
                run.narrow(self._reading, [*run.words, *following.words])
            yield run

    def _link(self, runs: list[Run]) -> None:
        """Twice at most, since a relative found through a surname has a given name to look for in turn."""
        for _ in range(2):
            names = len(self._names)
            self._accept([run for run in runs if run not in self._found and self._is_linked(run)])
            if len(self._names) == names:
                return

    def _is_linked(self, run: Run) -> bool:
        reading, shared = self._reading, [word for word in run.words if self._is_known(word)]
        if not shared or is_statute(reading, run):
            return False
        if any(word.kind == "unknown" and len(word.key) > 2 for word in shared):
            return True  # A rare name gives its bearer away wherever it stands, in a company's name too.
        if is_eponym(reading, run):
            return False
        thing = reading.thing_at(shared[0].start)
        if thing and thing.label != "CASE_LAW" and (thing.start < run.start or thing.end > run.end + 1):
            return len(shared) > 1 and not reading.is_public(thing)
        is_ordinary = shared[0].kind == "soft" or shared[0].key in self._vocabulary.in_lower_case
        return len(shared) > 1 or not is_ordinary or run.is_cued or not self._reads_as_ordinary(run)

    def _reads_as_ordinary(self, run: Run) -> bool:
        among_capitals = run.words[0].capitals and len(run.names) > 1
        return among_capitals or in_capital_prose(self._reading, run) or is_body(self._reading, run)

    def _is_known(self, word: Word) -> bool:
        return word.key in self._names or (word.kind == "unknown" and not self._near_names.isdisjoint(_near(word.key)))

    def _trim(self, run: Run) -> None:
        """Drops the ordinary words that stand beside a name only because they are capitalized too."""
        if len(run.words) == 1 or (run.in_heading and not _WORD_AFTER.match(self._reading.text, run.end)):
            return
        words = run.words
        while len(words) > 1 and self._is_bystander(words[-1], run, leads=False):
            words = words[:-1]
        while len(words) > 1 and not (run.titled or run.introduced) and self._is_bystander(words[0], run, leads=True):
            words = words[1:]
        if len(words) < len(run.words):
            run.narrow(self._reading, words)

    def _is_bystander(self, word: Word, run: Run, *, leads: bool) -> bool:
        if word.tag or word.key in self._names or word.kind == "name":
            return False
        if word.kind == "initial":
            return not leads and not self._reading.text.startswith(".", word.end)
        if word.capitals:
            return word.kind == "soft" or (run.is_sure and in_capital_prose(self._reading, run))
        whole_name_follows = sum(each.sure for each in run.words) > 1
        is_ordinary = word.key in self._vocabulary.in_lower_case or word.kind == "soft" or whole_name_follows
        return leads and is_ordinary and starts_sentence(self._reading, word)


def _near(name: str) -> list[str]:
    """Spellings that a name shares with any word one slip away from it, as OCR or a typist makes them."""
    return [name, *(name[:i] + name[i + 1 :] for i in range(len(name)))] if len(name) in _MISSPELLED else []
