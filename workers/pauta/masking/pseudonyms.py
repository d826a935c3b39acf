"""What stands in place of each masked person and value."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from pauta.masking.lexicon import Lexicon
from pauta.masking.reading import Finding
from pauta.records import PERSON, Role, Strategy

_CARRIED_ROLES: dict[str, Role] = {"PARTY": "party", "WITNESS": "witness", "EXPERT": "expert"}
_PSEUDONYM = re.compile(r"(.*)_(\d+)")


class Pseudonyms:
    """Numbers people and values by first appearance, going on from what the case has given out.

    `given` is stored with the case, so its form must last: `PERSON:maria silva` or `CPF:12345678909`, to `PARTY_1`.
    """

    def __init__(self, strategy: Strategy, given: Mapping[str, str], lexicon: Lexicon) -> None:
        self._strategy, self._lexicon = strategy, lexicon
        self.given = dict(given)
        self._highest: Counter[str] = Counter()
        self._earlier: dict[str, list[tuple[frozenset[str], str]]] = defaultdict(list)
        for key, pseudonym in given.items():
            self._remember(key, pseudonym)

    def replacement(self, finding: Finding) -> str:
        tag = finding.role.upper() if finding.role and finding.role != "other" else finding.label
        if self._strategy != "pseudonyms":
            return "OMISSIS" if self._strategy == "omissis" else f"[{tag}]"
        key = f"{finding.label}:{finding.key}"
        if key not in self.given:
            self.given[key] = (finding.label == PERSON and self._met_before(finding.key)) or self._next(tag)
        return f"[{self.given[key]}]"

    def _remember(self, key: str, pseudonym: str) -> None:
        if numbered := _PSEUDONYM.fullmatch(pseudonym):
            self._highest[numbered[1]] = max(self._highest[numbered[1]], int(numbered[2]))
        label, _, name = key.partition(":")
        for word in name.split() if label == PERSON else ():
            self._earlier[word].append((frozenset(name.split()), pseudonym))

    def _next(self, tag: str) -> str:
        self._highest[tag] += 1
        return f"{tag}_{self._highest[tag]}"

    def _met_before(self, name: str) -> str | None:
        """The pseudonym of the one person in the case's other documents whose name is this one, fuller or shorter."""
        words = frozenset(name.split())
        earlier = {entry for word in words for entry in self._earlier.get(word, ())}
        same = {pseudonym for other, pseudonym in earlier if other == words}
        same = same or {pseudonym for other, pseudonym in earlier if self._is_variant(words, other)}
        return same.pop() if len(same) == 1 else None

    def _is_variant(self, words: frozenset[str], other: frozenset[str]) -> bool:
        same_generation = len(words) == 1 or self._lexicon.same_generation(words, other)
        return same_generation and (words < other or (other < words and len(other) > 1))


def people_of_case(given: Mapping[str, str]) -> Iterator[tuple[str, Role]]:
    """The full names of the parties, witnesses and experts that the case's other documents have shown."""
    for key, pseudonym in given.items():
        label, _, name = key.partition(":")
        role = _CARRIED_ROLES.get(pseudonym.rpartition("_")[0])
        if label == PERSON and role and sum(len(word) > 1 for word in name.split()) > 1:
            yield name, role
