"""Fills a language's templates, keeping track of where each entity lands."""

import random
import re
import string
from typing import Any

from tools.court_text.names import Person, faker, invent_person, surname, written

Piece = tuple[str, str | None, str | None]  # Text, label, role.

_CHOICE = re.compile(r"(?<!\\)\(((?:[^()\\]|\\.)*)\)")
_SLOT = re.compile(r"\[([A-Z_]+) ([^\]]+)\]|\{(\w+)(?:\.(\w+))?(!?)\}")
_THINGS = {"org": "ORGANIZATION", "court": "COURT", "law": "LEGISLATION", "precedent": "CASE_LAW"}
_ROLES = {"party", "witness", "expert", "lawyer", "judge", "prosecutor", "clerk", "other"}


class Writer:
    """Writes one document. `{party}` may be someone already named in it; `{party!}` is someone new."""

    def __init__(self, style: dict[str, Any]) -> None:
        self.style = style
        self.cast: dict[str, list[Person]] = {}
        self.capitals = random.choice([0.05, 0.05, 0.3, 0.8])

    def document(self) -> list[Piece]:
        text = self.style["text"]
        pieces: list[Piece] = []
        for part, most, gap in (("headings", 7, "\n"), ("sentences", 9, " "), ("closings", 1, "\n")):
            for template in random.sample(text[part], random.randint(most // 3, most)):
                filled = self.fill(template)
                if random.random() < (0.4 if part == "headings" else 0.04):
                    filled = [(words.upper(), label, role) for words, label, role in filled]
                pieces += [*filled, (gap, None, None)]
            pieces.append(("\n", None, None))
        return pieces

    def fill(self, template: str) -> list[Piece]:
        while choice := _CHOICE.search(template):
            template = template[: choice.start()] + random.choice(choice[1].split("|")) + template[choice.end() :]
        template = re.sub("#", lambda _: random.choice(string.digits), template.replace("\\", ""))
        pieces: list[Piece] = []
        position = 0
        for slot in _SLOT.finditer(template):
            pieces += [(template[position : slot.start()], None, None), self._slot(*slot.groups(""))]
            position = slot.end()
        return [*pieces, (template[position:], None, None)]

    def _plain(self, template: str) -> str:
        return "".join(words for words, _, _ in self.fill(template))

    def _slot(self, label: str, inner: str, name: str, form: str, new: str) -> Piece:
        if label:
            return self._plain(inner), label, None
        if name in _ROLES:
            person = self._person(name, bool(new))
            return written(person, form, self.style, random.random() < self.capitals), "PERSON", name
        if name in _THINGS:
            words = self._plain(random.choice(self.style["things"][_THINGS[name]]))
            return words, _THINGS[name].replace("COURT", "ORGANIZATION"), None
        labelled = {"city": ("{town}", "LOCATION"), "year_entity": ("{year}", "DATE")}
        labelled["date"] = (random.choice([self.style["long_date"], "{day}/0#/{year}", "{day}.#.{year}"]), "DATE")
        if name in labelled:
            return self._plain(labelled[name][0]), labelled[name][1], None
        return self._filler(name), None, None

    def _person(self, role: str, new: bool) -> Person:
        known = self.cast.setdefault(role, [])
        if new or not known or random.random() < 0.4:
            known.append(invent_person(self.style))
            return known[-1]
        return random.choice(known)

    def _filler(self, name: str) -> str:
        fake = faker(self.style["locale"])
        towns = self.style["towns"].split(", ")
        return {
            "surname": lambda: surname(self.style),
            "street": lambda: random.choice([f"{fake.first_name()} {surname(self.style)}", random.choice(towns)]),
            "town": lambda: random.choice(towns),
            "day": lambda: str(random.randint(1, 28)),
            "month": lambda: random.choice(self.style["months"].split()),
            "year": lambda: str(random.randint(1950, 2026)),
            "code": lambda: fake.bothify("??????##?##?###?").upper(),
        }[name]()


def as_row(pieces: list[Piece], complete: list[str]) -> dict[str, Any]:
    """A training row, with lines broken at a random width, as on a page."""
    text, spans = "", []
    for words, label, role in pieces:
        if label:
            spans.append({"start": len(text), "end": len(text) + len(words), "label": label, "role": role})
        text += words
    if random.random() < 0.6:
        text = re.sub(rf"([^\n]{{{random.randint(45, 95)},}}?) ", "\\1\n", text)
    return {"text": text, "spans": spans, "complete": complete}
