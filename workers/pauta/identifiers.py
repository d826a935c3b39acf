"""Case numbers: finding them in text, and the one spelling under which they are stored and shown."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from stdnum.iso7064 import mod_97_10

Scheme = Literal["cnj", "rg", "ecli"]

# CNJ Resolution 65/2008: sequence, check digits, year, branch of justice, court, origin. Line ends may fall anywhere.
_GAP = r"\s{0,3}[-.‐‑‒–/]?\s{0,3}"
_CNJ = re.compile(
    rf"(?<!\d)(\d{{1,7}}){_GAP}(\d\d){_GAP}((?:19|20)\d\d){_GAP}([1-9]){_GAP}(\d\d){_GAP}(\d{{4}})(?!\d)", re.ASCII
)
_CNJ_LAYOUT = re.compile(r"\d{7}-\d\d\.\d{4}\.\d\.?\d\d\.\d{4}")
_DIGIT_RUN = re.compile(r"[0-9][-.‐‑‒–/\s0-9]{12,}")

_YEAR = r"(?P<year>(?:19|20)\d\d|\d\d)(?![/-]?\d)"
_SERIAL = r"(?P<number>\d{1,3}\.\d{3}|\d{1,7})"
_ROLL = rf"{_SERIAL}\s{{0,3}}(?:/|[-‐‑‒–](?=\s?\d{{4}})|del(?:l['’]anno)?)\s{{0,3}}{_YEAR}"
_ROLL_LABEL = (
    r"(?:\b(?:N\.?\s?)?R\.?\s?G\.?(?:\s?(?:N\.?\s?R|[ANR])\b\.?)?(?![A-Z])|(?i:\b(?:ruolo|registro)\s+generale))"
)
_NUMBER_SIGN = r"(?i:n(?:r|um(?:ero)?)?[.°º]{0,2})"
_ROLL_AFTER_LABEL = re.compile(rf"{_ROLL_LABEL}[\s:]{{0,4}}(?:{_NUMBER_SIGN}[\s:]{{0,4}})?{_ROLL}")
_ROLL_BEFORE_LABEL = re.compile(rf"(?<![\d/]){_ROLL}[\s,]{{0,4}}(?:del\s+)?{_ROLL_LABEL}")
_ROLL_HINT = re.compile(r"[Rr](?:\.?\s?G|uolo|egistro|UOLO|EGISTRO)")
_ROLL_REACH = 64
_BARE_ROLL = re.compile(rf"(?:{_NUMBER_SIGN}\s*)?{_ROLL}")

_ECLI = re.compile(r"\bECLI:[A-Z]{2}:[A-Z][A-Z0-9]{0,6}:\d{4}:[A-Z0-9.]{0,24}[A-Z0-9]", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class CaseNumber:
    """A case number in a text. `value` is its stored spelling; `valid` is false when its check digits fail."""

    start: int
    end: int
    value: str
    scheme: Scheme
    valid: bool = True


def find_case_numbers(text: str) -> list[CaseNumber]:
    """Every CNJ number, labelled Italian roll (R.G.) number and ECLI, in order."""
    return sorted({*_cnj_numbers(text), *_roll_numbers(text), *_eclis(text)}, key=lambda found: found.start)


def normalize_case_number(written: str) -> str:
    """The usual spelling: `0012345-60.2021.4.05.9999`, `1234/2020`, or else capitals with single spaces."""
    plain = " ".join(re.sub("[‐‑‒–]", "-", written).upper().split())
    if found := find_case_numbers(plain):
        return found[0].value
    if re.fullmatch(r"[0-9]{20}", plain) and (cnj := _CNJ.fullmatch(plain)):
        return _cnj(cnj).value
    roll = _BARE_ROLL.fullmatch(plain)
    return _roll(roll).value if roll and "/" in plain else plain


def has_wrong_check_digits(written: str) -> bool:
    """Whether this is a CNJ number that can't be right as written."""
    return any(not found.valid for found in find_case_numbers(normalize_case_number(written)))


def _cnj_numbers(text: str) -> Iterator[CaseNumber]:
    for run in _DIGIT_RUN.finditer(text):
        for match in _CNJ.finditer(text, run.start(), run.end()):
            found = _cnj(match)
            if found.valid or _CNJ_LAYOUT.fullmatch(match[0]):
                yield found


def _cnj(match: re.Match[str]) -> CaseNumber:
    sequence, check, year, branch, court, origin = match.groups()
    value = f"{sequence:0>7}-{check}.{year}.{branch}.{court}.{origin}"
    return CaseNumber(
        *match.span(), value, "cnj", mod_97_10.is_valid(sequence + year + branch + court + origin + check)
    )


def _roll_numbers(text: str) -> Iterator[CaseNumber]:
    for hint in _ROLL_HINT.finditer(text):
        window = max(hint.start() - _ROLL_REACH, 0), hint.end() + _ROLL_REACH
        matches = (*_ROLL_AFTER_LABEL.finditer(text, *window), *_ROLL_BEFORE_LABEL.finditer(text, *window))
        yield from (_roll(match) for match in matches if match.start() <= hint.start() < match.end())


def _roll(match: re.Match[str]) -> CaseNumber:
    year = match["year"]
    century = "" if len(year) == 4 else "19" if year >= "70" else "20"
    value = f"{int(match['number'].replace('.', ''))}/{century}{year}"
    return CaseNumber(match.start("number"), match.end("year"), value, "rg")


def _eclis(text: str) -> Iterator[CaseNumber]:
    return (CaseNumber(*match.span(), match[0].upper(), "ecli") for match in _ECLI.finditer(text))
