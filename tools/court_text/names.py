"""Invented people, and the ways that courts write their names."""

import random
import unicodedata
from dataclasses import dataclass
from functools import cache
from typing import Any

from faker import Faker


@cache
def faker(locale: str) -> Faker:
    fake = Faker(locale, use_weighting=False)
    fake.seed_instance(0)
    return fake


def start_from(seed: int) -> None:
    """The same text follows, whatever was invented before."""
    random.seed(seed)
    faker.cache_clear()


@dataclass(frozen=True)
class Person:
    given: str
    family: str
    nickname: str


def invent_word(style: dict[str, Any]) -> str:
    stem = "".join(random.choices(style["syllables"].split(), k=random.choice([1, 2, 2])))
    return (stem + random.choice(style["endings"].split())).capitalize()


def _part(style: dict[str, Any], usual: str) -> str:
    """Faker's lists are short, so some names are made up, and some are ordinary words."""
    return random.choices([usual, invent_word(style), random.choice(style["word_names"].split())], [70, 17, 13])[0]


def surname(style: dict[str, Any], locale: str | None = None) -> str:
    name = _part(style, faker(locale or style["locale"]).last_name())
    if " " in name or random.random() > 0.14:
        return name
    particle = random.choice(style["particles"])
    return particle + name if particle[-1] in "'-c" else f"{particle} {name}"


def invent_person(style: dict[str, Any]) -> Person:
    locale = random.choice(style["foreign"]) if random.random() < 0.2 else style["locale"]
    given = [_part(style, faker(locale).first_name()) for _ in range(random.choices([1, 2], [3, 1])[0])]
    weights = [3, 5, 2] if locale == "pt_BR" else [8, 1, 0]
    family = [
        surname(style, random.choice([locale, style["locale"]])) for _ in range(random.choices([1, 2, 3], weights)[0])
    ]
    if style["suffixes"] and random.random() < 0.06:
        family.append(random.choice(style["suffixes"]))
    nickname = random.choice([invent_word(style), random.choice(style["word_names"].split())])
    return Person(" ".join(given), " ".join(family), nickname)


def written(person: Person, form: str, style: dict[str, Any], capitals: bool) -> str:
    forms = {"first": person.given, "last": person.family, "nick": person.nickname}
    name = forms.get(form) or _full(person, style)
    if random.random() < 0.08:
        name = "".join(letter for letter in unicodedata.normalize("NFD", name) if not unicodedata.combining(letter))
    if form == "" and random.random() < 0.015:
        return name.lower()
    return name.upper() if capitals else name[0].upper() + name[1:]


def _full(person: Person, style: dict[str, Any]) -> str:
    family = person.family.upper() if random.random() < 0.1 else person.family
    if random.random() < style.get("surname_first", 0.02):
        return f"{family} {person.given}"
    return f"{person.given[0]}. {family}" if random.random() < 0.05 else f"{person.given} {family}"
