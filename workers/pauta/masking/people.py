"""The people of a document, from its text, its case's metadata and a reviewer's corrections, each masked or kept."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from pauta.masking.mentions import Mentions
from pauta.masking.page import fold, letters_only, squeeze
from pauta.masking.persons import Person, identify
from pauta.masking.policy import Policy
from pauta.masking.precedents import find_precedents, is_short_citation, names_in
from pauta.masking.pseudonyms import people_of_case
from pauta.masking.reading import Finding, Reading
from pauta.masking.runs import Run
from pauta.masking.words import Kind
from pauta.records import PERSON, Entity, MaskContext, Role


class People:
    """`findings` has each mention of each person, and the precedents whose names were told from people's."""

    def __init__(self, reading: Reading, identifiers: Sequence[Finding], policy: Policy, context: MaskContext) -> None:
        self._reading, self._policy = reading, policy
        self._given = _given_names(reading, context)
        self._lifted = {squeeze(fold(value)) for value in policy.allow}
        self._lifted |= {squeeze(fold(fix.value)) for fix in context.corrections if not fix.masked}
        self._forced = {squeeze(fold(fix.value)) for fix in context.corrections if fix.masked}
        known = list(self._known_mentions())
        self.mentions = Mentions(reading, identifiers, known, [word for name in self._given for word in name])
        self._apply_given_roles()
        precedents = list(find_precedents(reading))
        self.persons = identify(reading, self._without_cited(precedents))
        self.masked = [person for person in self.persons if self._is_masked(person)]
        self.findings = [*self._findings(), *self._hidden_mentions(), *precedents]

    def _known_mentions(self) -> Iterator[Entity]:
        spellings = {"".join(name) for name in self._given if len(name) > 1}
        return (Entity(start, end, PERSON) for start, end, _ in self._reading.page.occurrences(spellings))

    def _apply_given_roles(self) -> None:
        """What the case's record says outranks any cue: a party who is a lawyer is a party."""
        particles = self._reading.lexicon.particles
        roles = {frozenset(name) - particles: role for name, role in self._given.items()}
        for run in self.mentions.people:
            names = frozenset(run.names)
            for given, role in roles.items() if len(roles) < 200 else [(names, roles.get(names))]:
                if role and (names == given or (len(names & given) > 1 and (names < given or names > given))):
                    run.role = role
                    run.tags.add("own")

    def _without_cited(self, precedents: Sequence[Finding]) -> list[Run]:
        """A precedent's name stays, unless someone in this case bears it: it may be this case's earlier appeal."""
        if not precedents:
            return self.mentions.people
        starts, cited_names = [found.start for found in precedents], names_in(self._reading, precedents)

        def is_cited(run: Run) -> bool:
            index = bisect_right(starts, run.end - 1) - 1
            return (index >= 0 and run.start < precedents[index].end) or is_short_citation(run, cited_names)

        cited = {id(run) for run in self.mentions.people if is_cited(run)}
        others = [run for run in self.mentions.people if id(run) not in cited]
        own_names = {
            name for person in identify(self._reading, others) if not person.is_official for name in person.names
        }
        own_names -= self._reading.lexicon.given_names
        own_names |= {word for name in self._given for word in name}
        return [run for run in self.mentions.people if id(run) not in cited or not own_names.isdisjoint(run.names)]

    def _is_masked(self, person: Person) -> bool:
        spellings = {squeeze(self._reading.lower[run.start : run.end]) for run in person.mentions}
        if not self._forced.isdisjoint(spellings):
            return True
        return person.role not in self._policy.keep_roles and self._lifted.isdisjoint(spellings)

    def _findings(self) -> Iterator[Finding]:
        masked = set(self.masked)
        for person in self.persons:
            for run in person.mentions:
                yield Finding(run.start, run.end, PERSON, person.key, person.role, person in masked)

    def _hidden_mentions(self) -> Iterator[Finding]:
        """Mentions that capitals don't give away: a name in lower case, run together, or spelled out by OCR."""
        owners = {spelling: person for person in self.masked for spelling in self._spellings(person)}
        for start, end, spelling in self._reading.page.occurrences(owners):
            written = self._reading.text[start:end]
            if not re.search(r"[.,;:()]\s", written):
                yield Finding(start, end, PERSON, owners[spelling].key, owners[spelling].role)

    def _spellings(self, person: Person) -> set[str]:
        rare = {word.key for run in person.mentions for word in run.words if word.kind is Kind.UNKNOWN}
        full = {squeeze(self._reading.lower[run.start : run.end]) for run in person.mentions if len(run.names) > 1}
        return {name for name in rare if len(name) > 5} | full


def _given_names(reading: Reading, context: MaskContext) -> dict[tuple[str, ...], Role]:
    """The words of each name known from outside the text. Companies and public bodies among the parties stay."""
    named: list[tuple[str, Role]] = [*people_of_case(context.pseudonyms)]
    named += [(party, "party") for party in context.parties if not _is_body(reading, party)]
    named += [(fix.value, fix.role or "other") for fix in context.corrections if fix.masked and fix.label == PERSON]
    return {words: role for name, role in named if (words := tuple(letters_only(fold(name)).split()))}


def _is_body(reading: Reading, party: str) -> bool:
    lexicon = reading.lexicon
    words = letters_only(re.sub(r"(?<=\b[a-z])[./](?=[a-z])", "", fold(party))).split()
    bodies = (lexicon.public_bodies | lexicon.companies).intersection(words)
    return bool(bodies) and words[0] not in lexicon.given_names
