"""Reads metadata files whole, so that a fault in any row stops the import before it changes anything."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path
from typing import Any

from pauta.errors import InputError
from pauta.files import DateReader, Row, read_table
from pauta.files.remote import public_url
from pauta.identifiers import has_wrong_check_digits
from pauta.intake import cells, datajud, vocabulary
from pauta.intake.facts import DATES, Description, Facts
from pauta.intake.names import common_folder

_FLAGS = ("priority", "secret", "suspended")
_ABSOLUTE = re.compile(r"[/\\]|[A-Za-z]:[/\\]")


class RowError(InputError):
    """A row that can't be used. `anonymous` says so without quoting it, for logs and stored reasons."""

    def __init__(self, message: str, anonymous: str | None = None) -> None:
        super().__init__(message)
        self.anonymous = anonymous or message


@dataclass(slots=True)
class Metadata:
    descriptions: list[Description] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read_metadata(paths: Iterable[str | os.PathLike[str]]) -> Metadata:
    metadata = Metadata()
    for given in paths:
        path = os.fspath(given)
        rows = list(datajud.flatten(read_table(path, lambda heading: heading if vocabulary.column(heading) else None)))
        headings = list(dict.fromkeys(heading for row in rows for heading in row))
        _check_headings(public_url(path), headings, bool(rows))
        dates = dates_of(rows)
        described = _localized(_describe_all(rows, dates))
        metadata.descriptions += described
        metadata.notes += [f"{public_url(path)}: {note}" for note in _notes(headings, dates, described)]
    return metadata


def dates_of(rows: Iterable[Row]) -> DateReader:
    return DateReader(value for row in rows for heading, value in row.items() if _field(heading) in DATES)


def describe(row: Row, dates: DateReader) -> Description:
    """What one row says. Where several columns give a field, the most exact heading wins, but any yes is a yes."""
    values: dict[str, list[Any]] = defaultdict(list)
    filled = ((known, heading) for heading in row if (known := vocabulary.column(heading)) and cells.text(row[heading]))
    for (name, _), heading in sorted(filled):
        try:
            values[name].append(_value(name, row[heading], dates))
        except ValueError as error:
            place = f"{row.where}, column '{heading}'"
            raise RowError(f"{place}: {str(row[heading])[:60]!r} {error}.", f"{place}: the value {error}.") from None
    appellants = [name for names in values.pop("appellant", ()) for name in names]
    parties = [name for names in values.pop("parties", ()) for name in names] + appellants
    stated: dict[str, Any] = {name: any(given) if name in _FLAGS else given[0] for name, given in values.items()}
    file, number = stated.pop("file", None), stated.pop("case_number", None)
    facts = Facts(**stated, parties=tuple(dict.fromkeys(parties)), appellant="; ".join(appellants) or None)
    return Description(row.where, file, number, facts)


def _value(name: str, cell: Any, dates: DateReader) -> Any:
    if name in DATES:
        day = dates.read(cell)
        if name == "birth_date" and day and day > date.today():
            raise ValueError("is in the future; write the year with four digits")
        return day
    if name in _FLAGS:
        return cells.flag(name, str(cells.text(cell)))
    if name == "outcome":
        return cells.outcome(str(cell))
    readers = {
        "file": cells.text,
        "case_number": cells.case_number,
        "parties": cells.parties,
        "appellant": cells.parties,
    }
    return readers.get(name, cells.label)(cell)


def _field(heading: str) -> str | None:
    return known[0] if (known := vocabulary.column(heading)) else None


def _check_headings(path: str, headings: list[str], has_rows: bool) -> None:
    if not has_rows:
        raise InputError(f"{path} has no rows below a header. Its columns are listed in docs/ingest.md.")
    if {"file", "case_number"}.isdisjoint(map(_field, headings)):
        raise InputError(
            f"{path} has no column for the file or the case number. Head one 'file' or 'case_number' "
            "(or Arquivo, Número do processo, Nome file, Numero di ruolo)."
        )


def _describe_all(rows: list[Row], dates: DateReader) -> list[Description]:
    described, faults = [], []
    for row in filter(_is_data, rows):
        try:
            description = describe(row, dates)
            if not description.file and not description.case_number and description.says_anything:
                raise RowError(f"{row.where}: the row has neither a file nor a case number. Fill one in.")
            if description.file or description.case_number:
                described.append(description)
        except RowError as fault:
            faults.append(fault.with_traceback(None))
    if faults:
        rest = (f" Rows with faults: {len(faults)}." if len(faults) > 1 else "") + " Nothing was imported."
        raise RowError(f"{faults[0]}{rest}", faults[0].anonymous + rest)
    return described


def _is_data(row: Row) -> bool:
    """Reports end with lines such as `Total: 12` and `Gerado em 01/02/2024`."""
    first = next((str(value) for value in row.values() if value is not None), "")
    if re.search(r"\.[a-z]\w{2,3}$", first, re.IGNORECASE):
        return True
    return not first.startswith(("# ", "```")) and not vocabulary.pattern("footers").match(vocabulary.words(first))


def _localized(described: list[Description]) -> list[Description]:
    """Full paths from another machine lose the folder that they share, which can't match anything here."""
    files = {row.file: row.file.replace("\\", "/") for row in described if row.file and _ABSOLUTE.match(row.file)}
    if not files or any(Path(file).parent.is_dir() for file in files.values() if file.count("/") > 1):
        return described
    shared = common_folder([file.rpartition("/")[0] for file in files.values()])
    return [replace(row, file=files[row.file].removeprefix(shared)) if row.file in files else row for row in described]


def _notes(headings: list[str], dates: DateReader, described: list[Description]) -> Iterator[str]:
    if ignored := [heading for heading in headings if not _field(heading)]:
        yield f"columns not read: {', '.join(ignored)}."
    if dates.guessed:
        yield "dates such as 03/04/2024 were read day first."
    if wrong := [row.where for row in described if row.case_number and has_wrong_check_digits(row.case_number)]:
        first = wrong[0].rpartition(", ")[2]
        yield f"CNJ numbers with wrong check digits, kept as written: {len(wrong)}, the first in {first}."
