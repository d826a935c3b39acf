"""Removing what court systems print over a page: signatures, access codes, watermarks and line numbers."""

import re

from pauta.convert.characters import normalize, tidy
from pauta.convert.patterns import any_of

# Tika gives text that runs up a margin as a column of one to three characters a line. Its first letter may stick
# to the line before.
_COLUMN = re.compile(r"(?:[A-Z]\n(?=[a-z])|^)(?:.{1,3}\n){8,}+", re.MULTILINE)
_MIN_LETTER_SHARE = 0.4
_MAX_MARGIN_NOTE = 700
_LINE_NUMBERS = re.compile(r"^ *1 *\n(?: *\d\d? *\n){19,}+", re.MULTILINE)
_MIN_NUMBERED_LINES = 20
_GONE = "\0"
_GAP = re.compile(rf"^(?: ?{_GONE} ?)++(?:\n|\Z)", re.MULTILINE)


def split_stamps(page: str) -> tuple[str, str]:
    """A page in plain characters and without its stamps, and the stamps."""
    stamps = []

    def take(found: re.Match[str]) -> str:
        stamps.append(found[0])
        return _GONE

    def turn(column: re.Match[str]) -> str:
        kept, stamp = _split_column(column[0])
        stamps.append(stamp)
        return kept if column.start() == 0 or column.string[column.start() - 1] == "\n" else f"\n{kept}"

    page = _LINE_NUMBERS.sub(_unless_counting, normalize(page) + "\n")
    page = any_of("stamps").sub(take, tidy(_COLUMN.sub(turn, page)))
    page = any_of("stamp_lines", rf"(?:^|(?<={_GONE})) ?{{}}").sub(take, page)
    return tidy(_GAP.sub("", page).replace(_GONE, " ")), "\n".join(filter(None, stamps))


def _unless_counting(run: re.Match[str]) -> str:
    """Pleading paper numbers its lines down the margin."""
    numbers = run[0].split()
    counted = next((index for index, number in enumerate(numbers) if int(number) != index + 1), len(numbers))
    return "".join(f"{number}\n" for number in numbers[counted:]) if counted >= _MIN_NUMBERED_LINES else run[0]


def _split_column(column: str) -> tuple[str, str]:
    """What stays of sideways text, and its stamp: a note that speaks of signatures or copies, whatever its wording."""
    line = column.replace("\n", "")
    if sum(map(str.isalpha, line)) < _MIN_LETTER_SHARE * len(line):
        return column, ""
    if len(line) > _MAX_MARGIN_NOTE or not any_of("margin_cues").search(line):
        return f"{line}\n", ""
    # A very short last line of the body looks like the start of the column.
    known = any_of("stamps").search(line) or any_of("stamp_lines").search(line)
    start = known.start() if known and known.start() <= 2 * len(column.partition("\n")[0]) else 0
    return f"{line[:start]}\n".lstrip(), line[start:]
