"""CSV files and workbooks: grids of cells whose header may stand under a title."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO, TYPE_CHECKING, Any, cast

from pauta.errors import InputError
from pauta.files.table import Namer, Row, name_columns
from pauta.files.text import whole_text

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_SEPARATORS = ",;\t|"
_HEADER_DEPTH = 30
_SAMPLE_CHARS = 1 << 20
_LONGEST_CELL = 2**31 - 1

Line = tuple[int, list[Any]]
_Range = tuple[tuple[int, int], tuple[int, int]]


@dataclass(frozen=True, slots=True)
class _Header:
    number: int
    cells: list[Any]
    known: int


def csv_rows(stream: IO[bytes], name: str, namer: Namer) -> Iterator[Row]:
    text = whole_text(stream, name)
    sample = text.read(_SAMPLE_CHARS)
    text.seek(0)
    csv.field_size_limit(_LONGEST_CELL)  # A cell may hold a whole decision.
    separator = max(_SEPARATORS, key=lambda candidate: _fit(sample, candidate, namer))
    header, lines = _find_header(_csv_lines(text, separator, name, strict=True), namer)
    return _rows(header, lines, f"{name}, line", namer)


def workbook_rows(stream: IO[bytes], name: str, namer: Namer) -> Iterator[Row]:
    """The rows of every visible sheet with headings that the caller knows, or else of the first."""
    sheets = [(title, *_find_header(lines, namer)) for title, lines in _sheets(stream, name)]
    enough = min(2, max((header.known for _, header, _ in sheets), default=0))
    wanted = [sheet for sheet in sheets if sheet[1].cells and sheet[1].known >= enough]
    for title, header, lines in wanted if enough else wanted[:1]:
        yield from _rows(header, lines, f"{name}, sheet '{title}', row", namer)


def _sheets(stream: IO[bytes], name: str) -> Iterator[tuple[str, Iterator[Line]]]:
    import python_calamine as calamine

    try:
        book = calamine.CalamineWorkbook.from_filelike(stream)
        for sheet in book.sheets_metadata:
            if sheet.visible == calamine.SheetVisibleEnum.Visible and sheet.typ == calamine.SheetTypeEnum.WorkSheet:
                try:
                    cells = book.get_sheet_by_name(sheet.name, load_merged_cells=True)
                    merged = cells.merged_cell_ranges
                except calamine.MergedCellsNotSupported:
                    cells, merged = book.get_sheet_by_name(sheet.name, load_merged_cells=False), []
                yield sheet.name, _filled(_sheet_lines(cells, merged))
    except calamine.PasswordError:
        raise InputError(f"{name} has a password. Save a copy without one.") from None
    except calamine.CalamineError:
        raise InputError(f"{name} is damaged or is not a workbook. Open it and save it again as XLSX.") from None


def _sheet_lines(sheet: CalamineSheet, merged: list[_Range]) -> Iterator[Line]:
    """A cell merged down over several rows, such as a case's number beside its files, holds for each of them."""
    if sheet.start is None:
        return
    starting: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for (top, left), (bottom, _) in merged:
        starting[top].append((left - sheet.start[1], bottom))
    carried: dict[int, tuple[Any, int]] = {}
    for index, cells in enumerate(cast(Iterator[list[Any]], sheet.iter_rows(preserve_errors=True))):
        carried |= {at: (cells[at], bottom) for at, bottom in starting.pop(index, ()) if 0 <= at < len(cells)}
        if cells.count("") < len(cells):
            for at, (value, bottom) in carried.items():
                cells[at] = value if index <= bottom else cells[at]
            yield index + 1, [getattr(cell, "value", cell) for cell in cells]  # An error keeps its text: #REF!


def _csv_lines(text: IO[str], separator: str, name: str, *, strict: bool) -> Iterator[Line]:
    # Strictly, since a quote left open would swallow the rows after it without a word.
    reader = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=strict)
    number = 1
    try:
        for cells in reader:
            yield from _filled([(number, cells)])
            number = reader.line_num + 1
    except csv.Error:
        raise InputError(f"{name}, line {number}: a quoted cell doesn't end at a closing quote.") from None


def _filled(lines: Iterable[tuple[int, Sequence[Any]]]) -> Iterator[Line]:
    for number, raw in lines:
        cells = [_cell(value) for value in raw]
        if cells.count(None) < len(cells):
            yield number, cells


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        value = value.strip()
        if value.startswith('="') and (formula := re.fullmatch(r'="([^"]*)"', value)):
            value = formula[1]  # How exports keep Excel from reading a long number as a number.
        return value or None
    exact = isinstance(value, float) and value.is_integer() and abs(value) < 1e15
    return int(value) if exact else value


def _fit(sample: str, separator: str, namer: Namer) -> tuple[int, int, int]:
    """How well a separator explains a file: by known headings, then by lines as wide as the header."""
    lines = _csv_lines(io.StringIO(sample, newline=""), separator, "", strict=False)
    header, lines = _find_header(islice(lines, 2 * _HEADER_DEPTH), namer)
    width = len(header.cells)
    return header.known, sum(len(cells) == width > 1 for _, cells in lines), width


def _find_header(lines: Iterator[Line], namer: Namer) -> tuple[_Header, Iterator[Line]]:
    """The line with most known headings, or else the first that is about as full as the fullest, and those below."""
    head = list(islice(lines, _HEADER_DEPTH))
    if not head:
        return _Header(0, [], 0), lines
    known = [len({namer(cell) for cell in cells if isinstance(cell, str)} - {None}) for _, cells in head]
    filled = [len(cells) - cells.count(None) for _, cells in head]
    at = max(range(len(head)), key=lambda i: (known[i], 2 * filled[i] > max(filled)))
    return _Header(*head[at], known[at]), chain(head[at + 1 :], lines)


def _rows(header: _Header, lines: Iterable[Line], place: str, namer: Namer) -> Iterator[Row]:
    headings = ("" if cell is None else str(cell) for cell in header.cells)
    names = name_columns(headings, namer, f"{place} {header.number}")
    for number, cells in lines:
        if any(cells[len(names) :]):
            raise InputError(f"{place} {number}: more cells than headings. Quote the cell that holds the separator.")
        if cells != header.cells:  # Printed reports repeat the header on every page.
            cells += [None] * (len(names) - len(cells))
            yield Row(((name, cell) for name, cell in zip(names, cells, strict=False) if name), f"{place} {number}")
