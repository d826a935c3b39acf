"""Removing what court systems print over a page: signatures, access codes, watermarks and line numbers."""

import re

from pauta.convert.characters import normalize, tidy
from pauta.convert.patterns import any_of

# Tika gives text that runs up a margin as a column of one to three characters a line.
_COLUMN = re.compile(r"(?:^.{1,3}\n){8,}+", re.MULTILINE)
_LINE_NUMBERS = re.compile(r"^ *1 *\n(?: *\d\d? *\n){19,}+", re.MULTILINE)
_MAX_MARGIN_NOTE = 700
_GONE = "\0"
_GAP = re.compile(rf"^(?: ?{_GONE} ?)+(?:\n|\Z)", re.MULTILINE)


def split_stamps(page: str) -> tuple[str, str]:
    """A page in plain characters and without its stamps, and the stamps."""
    stamps = []

    def take(found: re.Match[str]) -> str:
        stamps.append(found[0])
        return _GONE

    def turn(column: re.Match[str]) -> str:
        line = _upright(column[0])
        if _is_margin_stamp(line):
            stamps.append(line)
            return ""
        return line

    page = _LINE_NUMBERS.sub(_unless_counting, normalize(page) + "\n")
    page = any_of("stamps").sub(take, tidy(_COLUMN.sub(turn, page)))
    page = any_of("stamp_lines", rf"(?:^|(?<={_GONE}))[ ]?{{}}").sub(take, page)
    return tidy(_GAP.sub("", page).replace(_GONE, " ")), "\n".join(stamps)


def _unless_counting(run: re.Match[str]) -> str:
    numbers = run[0].split()
    counted = next((index for index, number in enumerate(numbers) if int(number) != index + 1), len(numbers))
    return "".join(f"{number}\n" for number in numbers[counted:]) if counted >= 20 else run[0]


def _upright(column: str) -> str:
    line = column.replace("\n", "")
    return f"{line}\n" if sum(map(str.isalpha, line)) > 0.4 * len(line) else column


def _is_margin_stamp(sideways: str) -> bool:
    """A margin note that speaks of signatures or copies is a stamp, whatever its wording."""
    return len(sideways) < _MAX_MARGIN_NOTE and bool(any_of("margin_cues").search(sideways))
