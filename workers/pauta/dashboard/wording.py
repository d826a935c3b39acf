"""The visitor's language: its messages, and its way of writing numbers and dates."""

from datetime import date, datetime
from typing import Any

from flask import request

from pauta.languages import knowledge

COOKIE = "pauta_language"
_NOTHING = "–"


class Wording:
    def __init__(self, language: str) -> None:
        self.language = language
        self._messages: dict[str, Any] = knowledge("dashboard")[language] | knowledge("terms")[language]
        formats = self._messages["formats"]
        self._marks = str.maketrans({",": formats["thousands"], ".": formats["decimal"]})
        self.decimal_comma: bool = formats["decimal"] == ","

    def __call__(self, key: str, **values: object) -> str:
        """The message `section.name`. Whole numbers among the values are written as the language writes them."""
        section, name = key.split(".")
        written = {field: self.number(value) if type(value) is int else value for field, value in values.items()}
        return str(self._messages[section][name].format(**written))

    def code(self, section: str, code: str | None) -> str:
        """What a code from the database means. One that this version doesn't know is shown as it is."""
        return _NOTHING if code is None else str(self._messages[section].get(code, code))

    def number(self, value: float | None, decimals: int = 0) -> str:
        return _NOTHING if value is None else f"{value:,.{decimals}f}".translate(self._marks)

    def percent(self, share: float | None) -> str:
        return _NOTHING if share is None else f"{share:.0%}"

    def chance(self, probability: float) -> str:
        """Rounding must not turn a model's estimate into a certainty."""
        return {"0%": "<1%", "100%": ">99%"}.get(written := self.percent(probability), written)

    def date(self, day: date | None, layout: str = "date") -> str:
        if day is None:
            return _NOTHING
        formats = self._messages["formats"]
        return str(formats[layout].format(day, month=formats["months"][day.month - 1]))

    def moment(self, at: datetime) -> str:
        return f"{self.date(at)} {at:%H:%M} {at:%Z}".removesuffix("+00:00")


def languages() -> dict[str, str]:
    """Each language's own name for itself, by its code."""
    return {code: messages["formats"]["name"] for code, messages in knowledge("dashboard").items()}


def wording() -> Wording:
    """The language just chosen, else the one chosen before, else the browser's."""
    chosen = (request.args.get("lang"), request.cookies.get(COOKIE), *_accepted(), "en")
    return Wording(next(code for code in chosen if code and code in languages()))


def _accepted() -> list[str]:
    return [tag[:2].lower() for tag, quality in request.accept_languages if quality]
