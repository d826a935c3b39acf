"""Dates as sheets hold them: in digits or words, day or month first, or as Excel's count of days."""

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from functools import cache
from typing import Any

from pauta.files.text import fold
from pauta.languages import knowledge

_TIME = re.compile(r"(?:t|,?\s+(?:-\s+|as\s+|ore\s+|at\s+)?)\d{1,2}[:h]\d\d.*|\s\d\d\.\d\d(?:\.\d\d)?$")
_YEAR_FIRST = re.compile(r"(\d{4})[-/. ](\d\d?)[-/. ](\d\d?)|((?:19|20)\d\d)([01]\d)([0-3]\d)(?:\d{6})?")
_YEAR_LAST = re.compile(r"(\d\d?) ?[-/. ] ?(\d\d?) ?[-/. ] ?(\d{4}|\d\d)\.?")
_SERIAL = re.compile(r"([1-7]\d{4})(?:[.,]\d+)?")
_EXCEL_EPOCH = date(1899, 12, 30)


class DateReader:
    """Reads the dates of one table: day first, unless one of them can only be month first.

    `guessed` says that some could be read either way and that none settles the order.
    """

    def __init__(self, values: Iterable[Any]) -> None:
        matches = (_YEAR_LAST.fullmatch(_plain(value)) for value in values if isinstance(value, str))
        pairs = {(int(match[1]), int(match[2])) for match in matches if match}
        day_first = any(second <= 12 < first <= 31 for first, second in pairs)
        self._month_first = not day_first and any(first <= 12 < second <= 31 for first, second in pairs)
        self.guessed = not day_first and not self._month_first and any(first != second for first, second in pairs)

    def read(self, value: Any) -> date | None:
        """The date, or None for an empty cell. Raises ValueError, which says what is wrong."""
        if isinstance(value, date):
            return value.date() if isinstance(value, datetime) else value
        if value is None or not (text := _plain(str(value))):
            return None
        if serial := _SERIAL.fullmatch(text):
            return _EXCEL_EPOCH + timedelta(int(serial[1]))
        try:
            year, month, day = self._parts(text)
            return date(_full_year(year), int(month), int(day))
        except ValueError:
            order = "month first, like others in this file" if self._month_first else "day first"
            raise ValueError(f"is not a date ({order}); write it as 2024-12-31") from None

    def _parts(self, text: str) -> tuple[str, str | int, str]:
        if match := _YEAR_FIRST.fullmatch(text):
            year, month, day = filter(None, match.groups())
            return year, month, day
        if match := _YEAR_LAST.fullmatch(text):
            return (match[3], match[1], match[2]) if self._month_first else (match[3], match[2], match[1])
        return _worded(text)


def _plain(text: str) -> str:
    return _TIME.sub("", " ".join(fold(text[:100]).split())).lstrip("'")


def _worded(text: str) -> tuple[str, int, str]:
    first, second = re.findall(r"\d+", text)
    # The last one, since an Italian `mar` before it is a Tuesday.
    *_, month = (_months()[word] for word in re.findall(r"[a-z]+", text) if word in _months())
    return (first, month, second) if len(first) == 4 else (second, month, first)


def _full_year(written: str) -> int:
    """Courts record the past, so two digits mean the last such year."""
    if len(written) == 2:
        this_year = date.today().year
        return this_year - (this_year - int(written)) % 100
    if not 1800 < int(written) < 2200:
        raise ValueError
    return int(written)


@cache
def _months() -> dict[str, int]:
    names = [enumerate(map(fold, language["months"]), 1) for language in knowledge("dates").values()]
    return {name[:length]: number for months in names for number, name in months for length in (3, 4, None)}
