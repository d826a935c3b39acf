"""Whether a run is a person's name on its own evidence: the tagger, a cue, a personal number or its very words."""

from collections.abc import Sequence

from pauta.masking.policy import OFFICIALS
from pauta.masking.reading import Finding, Reading
from pauta.masking.runs import Run
from pauta.masking.surroundings import in_capital_prose, is_body, is_eponym, is_statute, starts_sentence
from pauta.masking.words import Kind, Vocabulary

_PERSONAL_NUMBERS = {"CPF", "RG", "FISCAL_CODE", "OAB", "CNH"}
_NUMBER_REACH = 14


class Evidence:
    def __init__(self, reading: Reading, vocabulary: Vocabulary, identifiers: Sequence[Finding]) -> None:
        self._reading, self._lexicon, self._vocabulary = reading, reading.lexicon, vocabulary
        personal = (found for found in identifiers if found.label in _PERSONAL_NUMBERS)
        self._numbers = {found.start - distance: found for found in personal for distance in range(_NUMBER_REACH)}

    def is_person(self, run: Run) -> bool:
        reading = self._reading
        if not run.names:
            return self._are_initials(run)
        if run.titled or run.described or self._has_number(run):
            return run.tag is not None or not is_body(reading, run)
        if run.is_sure:
            is_wordy = all(word.kind is Kind.STOP for word in run.words) and len(run.names) == 1 and not run.is_cued
            return not is_wordy and not is_statute(reading, run)
        if not run.solid or is_eponym(reading, run) or is_statute(reading, run):
            return False
        return self._is_hinted(run) or self._fits_cue(run) or self._has_common_names(run) or self._is_unexplained(run)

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
        first, has_name = run.solid[0], any(word.kind is Kind.NAME for word in run.solid)
        fills_heading = run.in_heading and (len(run.names) > 1 or run.role not in OFFICIALS)
        if thing := self._reading.thing_at(first.start):
            return (fills_heading and len(run.names) > 1 and thing.end <= run.end + 1) or (
                has_name and run.introduced and thing.label != "LOCATION"
            )
        if has_name or fills_heading:
            return True
        if first.capitals:
            return len(run.solid) > 1 and not in_capital_prose(self._reading, run)
        return len(first.key) > 2 and (run.introduced or len(run.words) > 1 or self._is_set_off(run))

    def _is_set_off(self, run: Run) -> bool:
        """One word before a cue: `Puttappa S/O`, unlike a sentence's first word, as in `Inconformado, o réu`."""
        return (
            not starts_sentence(self._reading, run.words[0]) or run.words[0].key not in self._vocabulary.in_lower_case
        )

    def _has_common_names(self, run: Run) -> bool:
        """A common given name or surname makes a person with no other evidence, even in a company's name."""
        given = [word for word in run.solid if word.key in self._lexicon.given_names]
        surnames = [word for word in run.solid if word.key in self._lexicon.surnames]
        thing = self._reading.thing_at(run.solid[0].start)
        if thing and (thing.label != "ORGANIZATION" or self._reading.is_public(thing)):
            return False
        if len(run.solid) > 1 and given:
            return True
        if thing or is_body(self._reading, run):
            return False
        if len(run.solid) > 1:
            return len(surnames) > 1 or (bool(surnames) and not run.solid[0].capitals)
        return bool(given) and len(run.names) == 1 and given[0].key not in self._vocabulary.in_lower_case

    def _is_unexplained(self, run: Run) -> bool:
        """Two unknown words, or initials and one, with capitals in running text and no other reading, are a name."""
        unknown = [word for word in run.solid if not word.capitals and len(word.key) > 2]
        has_initial = run.words[0].kind is Kind.INITIAL and not self._reading.starts_line(run.start, allowing=0)
        if len(unknown) < len(run.names) or len(unknown) + has_initial < 2:
            return False
        if starts_sentence(self._reading, run.words[0]) and len(unknown) < 3 and not has_initial:
            return False
        return not is_body(self._reading, run) and not any(self._reading.thing_at(word.start) for word in unknown)
