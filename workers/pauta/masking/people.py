"""The people of a document, from its text and from what its case knows, each masked or kept."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from pauta.masking.mentions import Mentions
from pauta.masking.overrides import NOT_AN_ENTITY, Overrides
from pauta.masking.page import fold, letters_only, squeeze
from pauta.masking.persons import Person, identify
from pauta.masking.policy import Policy
from pauta.masking.precedents import find_precedents, without_cited
from pauta.masking.pseudonyms import people_of_case
from pauta.masking.reading import Finding, Reading
from pauta.masking.runs import Run
from pauta.masking.surroundings import is_statute
from pauta.records import PERSON, Entity, MaskContext, Role

_RARE_FROM = 6
_Names = dict[tuple[str, ...], Role]


class People:
    """`findings` has each mention of each person, and each precedent. `laws` are names that only laws bear here."""

    def __init__(
        self,
        reading: Reading,
        identifiers: Sequence[Finding],
        policy: Policy,
        context: MaskContext,
        overrides: Overrides,
    ) -> None:
        self._reading, self._policy, self._overrides = reading, policy, overrides
        given = _given_names(reading, context, overrides)
        given_words = {word for name in given for word in name}
        whole = reading.page.occurrences({"".join(name) for name in given if len(name) > 1})
        self.mentions = Mentions(
            reading, identifiers, [Entity(start, end, PERSON) for start, end, _ in whole], given_words
        )
        _apply_given_roles(reading, self.mentions.people, given)
        precedents = list(find_precedents(reading))
        persons = identify(reading, without_cited(reading, self.mentions.people, precedents, given_words))
        decided = {person: self._is_masked(person) for person in persons}
        self.masked = [person for person, masked in decided.items() if masked]
        named = [
            _mention(run, person, masked)
            for person, masked in decided.items()
            if masked is not None
            for run in person.mentions
        ]
        self.laws = [_law(run) for run in self.mentions.others if run.solid and is_statute(reading, run)]
        self.findings = [*named, *self._hidden_mentions([*named, *self.laws]), *precedents]

    def spellings(self, person: Person) -> set[str]:
        """The squeezed spellings that mean this person wherever they stand: full names, and rare words."""
        words = (word for run in person.mentions for word in run.solid)
        rare = {word.key for word in words if word.kind == "unknown" and len(word.key) >= _RARE_FROM}
        return rare | {self._squeezed(run) for run in person.mentions if len(run.names) > 1}

    def _squeezed(self, run: Run) -> str:
        return squeeze(self._reading.lower[run.start : run.end])

    def _is_masked(self, person: Person) -> bool | None:
        """None when a reviewer has said that this is no person."""
        fix = self._overrides.decide([self._squeezed(run) for run in person.mentions])
        if fix is None:
            return person.role not in self._policy.keep_roles
        person.role = fix.role or person.role
        return None if fix.label == NOT_AN_ENTITY else fix.masked

    def _hidden_mentions(self, settled: Sequence[Finding]) -> Iterator[Finding]:
        """Mentions that capitals don't give away: a name in lower case, run together, or spelled out by OCR."""
        owners = {spelling: person for person in reversed(self.masked) for spelling in self.spellings(person)}
        taken = {offset for found in settled for offset in range(found.start, found.end)}
        for start, end, spelling in self._reading.page.occurrences(owners):
            if not (start in taken and end - 1 in taken) and not re.search(r"[,;:()]", self._reading.text[start:end]):
                yield Finding(start, end, PERSON, owners[spelling].key, owners[spelling].role)


def _mention(run: Run, person: Person, masked: bool) -> Finding:
    return Finding(run.start, run.end, PERSON, person.key, person.role, masked, doubtful=masked and run.minor)


def _law(run: Run) -> Finding:
    return Finding(run.start, run.end, "LEGISLATION", "", masked=False)


def _given_names(reading: Reading, context: MaskContext, overrides: Overrides) -> _Names:
    """The words of each name known from outside the text. Companies and public bodies among the parties stay."""
    named: list[tuple[str, Role]] = [*people_of_case(context.pseudonyms)]
    named += [(party, "party") for party in context.parties if not _is_body(reading, party)]
    named += [(fix.value, fix.role or "other") for fix in overrides.people()]
    return {words: role for name, role in named if (words := _name_words(name))}


def _name_words(name: str) -> tuple[str, ...]:
    """Without a remark in brackets, such as `(apelante)`."""
    return tuple(letters_only(re.sub(r"\([^()]*\)", " ", fold(name))).split())


def _is_body(reading: Reading, party: str) -> bool:
    """`Banco Alfa S.A.` is one. `Maria Corte` is not, and neither, for masking, is `João Silva Ltda.`"""
    words = _name_words(re.sub(r"(?<=\b\w)[./](?=\w)", "", party))
    return any(map(reading.lexicon.names_body, words)) and words[0] not in reading.lexicon.given_names


def _apply_given_roles(reading: Reading, mentions: Sequence[Run], given: _Names) -> None:
    """What the case's record says outranks any cue: a party who is a lawyer is a party."""
    roles = {
        frozenset(word for word in name if len(word) > 1) - reading.lexicon.particles: role
        for name, role in given.items()
    }
    by_word = defaultdict(list)
    for name in roles:
        for word in name:
            by_word[word].append(name)
    for run in mentions:
        names = frozenset(run.names)
        for name, shared in Counter(name for word in names for name in by_word[word]).items():
            if name == names or (shared > 1 and shared == len(names)) or (shared == len(name) > 1 and not run.role):
                run.role, run.described = roles[name], True
