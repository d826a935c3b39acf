"""What the rules know of a language, read from its `masking.toml` and `masking-words.toml`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any, cast

import ahocorasick

from pauta.languages import knowledge
from pauta.masking.page import fold, letters_only
from pauta.records import Role

_CHOICE = re.compile(r"\(([^()]*)\)")
_SIDES = {"nouns": "before after", "weak": "before after", "before": "before", "after": "after", "own": "after"}


@dataclass(slots=True)
class Meaning:
    """What a phrase says: the role of a name that it stands before or after, the identifier it labels, and its tags."""

    before: Role | None = None
    after: Role | None = None
    label: str | None = None
    tags: set[str] = field(default_factory=set)


class Lexicon:
    """One language's words and phrases, or all languages' together when a text's own isn't known."""

    def __init__(self, languages: list[str]) -> None:
        self._files = [knowledge("masking")[code] | knowledge("masking-words")[code] for code in languages]
        self.conjunctions, self.genitives = self._phrase_words("conjunctions"), self._phrase_words("genitives")
        self.articles, self.fillers = self._phrase_words("articles"), self._phrase_words("fillers")
        self.particles, self.generations = self._phrase_words("particles"), self._phrase_words("generations")
        self.months, self.number_words = self._phrase_words("months"), self._phrase_words("number_words")
        self.place_links = self._phrase_words("place_links")
        self.public_bodies, self.legal_forms = self._words("public_bodies"), self._words("legal_forms")
        self.companies = self._words("companies") | self.legal_forms
        self.ordinary, self.ordinary_endings = self._words("ordinary"), tuple(self._words("ordinary_endings"))
        self.shortened = self._words("shortened")
        self.surname_link = next((file["surname_link"] for file in self._files if "surname_link" in file), None)
        self.surnames = self._words("surnames")
        self.given_names = frozenset(
            name for file in knowledge("masking-words").values() for name in fold(file["given_names"]).split()
        )
        self.phone_regions: list[str] = [region for file in self._files for region in file["phone_regions"]]
        self.minor_age, self.report, self.docket = map(self._pattern, ("minor_age", "report", "docket"))
        self.cites_by_name = any("report" in file for file in self._files)
        self.patterns = [item for file in self._files for item in file["patterns"].items()]
        self.meanings = self._meanings()
        self.automaton = ahocorasick.Automaton()
        for phrase, meaning in self.meanings.items():
            self.automaton.add_word(f" {phrase} ", (len(phrase), meaning))
        self.automaton.make_automaton()

    def is_title(self, word: str) -> bool:
        return word in self.meanings and "title" in self.meanings[word].tags

    def names_body(self, word: str) -> bool:
        return word in self.public_bodies or word in self.companies

    def same_generation(self, names: Iterable[str], others: Iterable[str]) -> bool:
        """`João Silva` and `João Silva Filho` are father and son."""
        return self.generations.intersection(names) == self.generations.intersection(others)

    def tagged(self, tag: str) -> list[str]:
        return [phrase for phrase, meaning in self.meanings.items() if tag in meaning.tags]

    def _words(self, key: str) -> frozenset[str]:
        return frozenset(word for file in self._files for word in fold(file[key]).split())

    def _phrase_words(self, key: str) -> frozenset[str]:
        phrases = (phrase for file in self._files for phrase in _phrases(file[key]))
        return frozenset(word for phrase in phrases for word in letters_only(phrase).split())

    def _pattern(self, key: str) -> re.Pattern[str]:
        return re.compile("|".join(file[key] for file in self._files if key in file) or "(?!)")

    def _meanings(self) -> dict[str, Meaning]:
        meanings: dict[str, Meaning] = defaultdict(Meaning)
        for file in self._files:
            for table, name, phrase in _entries(file):
                key = letters_only(phrase).strip()
                _learn(meanings[key], table, name)
                marks = {"abbreviation": "." in phrase, "plural": re.search(file["plural"], key)}
                meanings[key].tags |= {mark for mark, applies in marks.items() if applies}
        return dict(meanings)


@cache
def lexicon_for(language: str | None) -> Lexicon:
    known = knowledge("masking")
    if language is not None and language not in known:
        return lexicon_for(None)
    return Lexicon([language] if language else list(known))


def _entries(file: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
    for table in (*_SIDES, "labels", "signals"):
        for name, listed in file[table].items():
            yield from ((table, name, phrase) for phrase in _phrases(listed))


def _learn(meaning: Meaning, table: str, name: str) -> None:
    meaning.tags.add(name if table == "signals" else table)
    if table == "labels":
        meaning.label = meaning.label or name
    if "before" in _SIDES.get(table, ""):
        meaning.before = meaning.before or cast(Role, name)
    if "after" in _SIDES.get(table, ""):
        meaning.after = meaning.after or cast(Role, name)


def _phrases(listed: str) -> set[str]:
    return {phrase for entry in fold(listed).split(",") for phrase in _spellings(entry.strip())}


def _spellings(entry: str) -> list[str]:
    choice = _CHOICE.search(entry)
    if not choice:
        return [entry]
    head, tail = entry[: choice.start()], entry[choice.end() :]
    return [spelling for option in choice[1].split("|") for spelling in _spellings(head + option + tail)]
