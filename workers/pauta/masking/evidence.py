"""Whether a run is a person's name on its own evidence: the tagger, a cue, a personal number or its very words."""

from collections.abc import Sequence

from pauta.masking.policy import OFFICIALS
from pauta.masking.reading import Finding, Reading
from pauta.masking.runs import CERTAIN, Run
from pauta.masking.surroundings import (
    in_capital_prose,
    is_body,
    is_company,
    is_eponym,
    is_statute,
    is_town,
    starts_sentence,
)
from pauta.masking.words import Vocabulary, Word
from pauta.records import Entity

_PERSONAL_NUMBERS = {"CPF", "RG", "FISCAL_CODE", "OAB", "CNH"}
_NUMBER_REACH = 14


class Evidence:
    def __init__(
        self, reading: Reading, vocabulary: Vocabulary, identifiers: Sequence[Finding], runs: Sequence[Run]
    ) -> None:
        self._reading, self._lexicon, self._vocabulary = reading, reading.lexicon, vocabulary
        personal = (found for found in identifiers if found.label in _PERSONAL_NUMBERS)
        self._numbers = {found.start - distance: found for found in personal for distance in range(_NUMBER_REACH)}
        self._companies = {run for run in runs if run.names and not run.titled and is_company(reading, run)}
        self._company_words = {run.names[0] for run in self._companies}

    def is_company(self, run: Run) -> bool:
        """A company's name or its one-word short form, unless it may be its owner's name."""
        if run.titled or run.described or not self._lexicon.given_names.isdisjoint(run.names):
            return False
        if len(run.names) == 1:
            return run.names[0] in self._company_words and run.role in (None, "party")
        return run in self._companies and not run.is_certain

    def is_person(self, run: Run) -> bool:
        reading = self._reading
        if not run.names:
            return self._are_initials(run)
        if run.titled or run.described or self._has_number(run):
            return run.tag is not None or not is_body(reading, run)
        if self.is_company(run):
            return False
        if run.is_sure:
            return not (self._is_ordinary(run) or is_statute(reading, run) or is_town(reading, run))
        signs = (self._is_hinted, self._fits_cue, self._has_common_names, self._is_unexplained)
        is_named = bool(run.solid) and any(sign(run) for sign in signs)
        return is_named and not (is_eponym(reading, run) or is_statute(reading, run))

    def _is_ordinary(self, run: Run) -> bool:
        """Whether the word lists overrule the tagger: only for a public body, or one ordinary word with no cue."""
        if run.names[0] in self._lexicon.public_bodies:
            return not any(word.kind == "name" for word in run.words)
        if run.solid or run.is_cued or len(run.words) > 1:
            return False
        return run.words[0].kind == "stop" or not run.is_certain

    def _are_initials(self, run: Run) -> bool:
        """Initials still tell neighbours who is meant."""
        letters = "".join(run.initials)
        if len(letters) > 1 and (letters in self._lexicon.ordinary or self._lexicon.names_body(letters)):
            return False
        dotted = len(letters) > 1 and self._reading.text[run.words[0].end] == "."
        return run.titled or (run.introduced + run.is_sure + dotted > 1)

    def _has_number(self, run: Run) -> bool:
        """Whether a personal number follows at once. A lawyer's number also gives the role."""
        number = self._numbers.get(run.end)
        if number is None or len(run.names) < 2 or not run.solid:
            return False
        labels = [cue for cue in self._reading.cues_within(run.end, number.start) if cue.meaning.label]
        if not labels and self._reading.words_in(run.end, number.start):
            return False
        run.role = run.role or ("lawyer" if number.label == "OAB" else None)
        return True

    def _is_hinted(self, run: Run) -> bool:
        """The tagger thought of a person but wasn't sure, and the words look like a name."""
        looks_right = len(run.solid) > 1 or (not run.solid[0].capitals and len(run.solid[0].key) > 2)
        return run.tag is not None and looks_right and not is_body(self._reading, run)

    def _fits_cue(self, run: Run) -> bool:
        """A cue is also followed by companies, acronyms and, in capitals, by the rest of the sentence."""
        if not run.is_cued or is_body(self._reading, run):
            return False
        first, has_name = run.solid[0], any(word.kind == "name" for word in run.solid)
        if thing := self._reading.thing_at(first.start):
            return _outweighs(run, thing) or (has_name and run.introduced and thing.label != "LOCATION")
        if run.role in OFFICIALS and len(run.words) == 1 and not (has_name or run.closes_list):
            return False
        if has_name or run.in_heading:
            return True
        return len(run.solid) > 1 and not in_capital_prose(self._reading, run) if first.capitals else len(first.key) > 2

    def _has_common_names(self, run: Run) -> bool:
        """A common given name or surname makes a person with no other evidence, even in a company's name."""
        common = [word.key for word in run.solid if word.kind == "name"]
        if not common:
            return False
        has_given = not self._lexicon.given_names.isdisjoint(common)
        thing = self._reading.thing_at(run.solid[0].start)
        if has_given and len(run.solid) > 1:
            return thing is None or (thing.label == "ORGANIZATION" and not self._reading.is_public(thing))
        if thing or is_body(self._reading, run):
            return False
        if len(run.solid) > 1:
            return len(common) > 1 or not run.solid[0].capitals
        return has_given and len(run.names) == 1 and common[0] not in self._vocabulary.in_lower_case

    def _is_unexplained(self, run: Run) -> bool:
        """Initials and an unknown word are a name. So are two unknown words, in a text where the tagger saw nobody."""
        reading, first = self._reading, run.solid[0]
        if run.words[0].kind == "initial":
            is_shaped = not first.capitals and not reading.starts_line(run.start, allowing=0)
        else:
            is_shaped = not reading.tagged_people and len(run.solid) - _may_open_sentence(reading, first) > 1
        if not is_shaped or len(run.solid) < len(run.names):
            return False
        is_explained = any(len(word.key) < 3 or reading.thing_at(word.start) for word in run.solid)
        return not (is_explained or is_body(reading, run) or in_capital_prose(reading, run))


def _may_open_sentence(reading: Reading, word: Word) -> bool:
    return not word.capitals and starts_sentence(reading, word)


def _outweighs(run: Run, thing: Entity) -> bool:
    """Whether the cue before a full name beats the tagger's reading of it as a company or a place."""
    is_whole = run.introduced and run.role not in OFFICIALS and len(run.names) > 1 and thing.end <= run.end + 1
    return is_whole and (run.in_heading or run.role != "party" or thing.score < CERTAIN)
