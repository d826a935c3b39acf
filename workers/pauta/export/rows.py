"""Rows as an aligned table, JSON lines or CSV, each written as it comes."""

import csv
import io
import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, time
from decimal import Decimal
from itertools import chain, islice
from typing import Any

Rows = Iterable[Sequence[Any]]

_WIDEST_COLUMN = 60
_MEASURED_ROWS = 1000
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")
_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")


def table_lines(columns: Sequence[str], rows: Rows) -> Iterator[str]:
    """One line a row. Nothing is cut: a long cell pushes the rest of its line along."""
    rows = iter(rows)
    measured = list(islice(rows, _MEASURED_ROWS))
    widths = [
        min(max(len(_shown(cell)) for cell in cells), _WIDEST_COLUMN) for cells in zip(columns, *measured, strict=True)
    ]
    for row in chain([columns, ["-" * width for width in widths]], measured, rows):
        cells = (
            _shown(cell).rjust(width) if _is_number(cell) else _shown(cell).ljust(width)
            for cell, width in zip(row, widths, strict=True)
        )
        yield "  ".join(cells).rstrip() + "\n"


def json_lines(columns: Sequence[str], rows: Rows) -> Iterator[str]:
    keys = _distinct(columns)
    for row in rows:
        line = json.dumps(dict(zip(keys, map(_plain, row), strict=True)), ensure_ascii=False)
        # Readers that split on every Unicode line end would cut the object at these.
        yield line.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029") + "\n"


def csv_lines(columns: Sequence[str], rows: Rows, decimal_comma: bool = False) -> Iterator[str]:
    """With `decimal_comma`, as Brazilian and Italian spreadsheets expect: semicolons between the cells."""
    line = io.StringIO()
    writer = csv.writer(line, delimiter=";" if decimal_comma else ",")
    for row in chain([columns], rows):
        writer.writerow([_spreadsheet_cell(cell, decimal_comma) for cell in row])
        yield line.getvalue()
        line.seek(0)
        line.truncate()


def _spreadsheet_cell(cell: Any, decimal_comma: bool) -> str:
    if _is_number(cell):
        return str(cell).replace(".", ",") if decimal_comma else str(cell)
    text = _text(cell)
    return f"'{text}" if _FORMULA.match(text) else text


def _shown(cell: Any) -> str:
    """Control characters in a document must not drive the terminal."""
    if isinstance(cell, float) and abs(cell) < 1:
        return f"{cell:.4g}"
    return f"{cell:f}" if isinstance(cell, Decimal) else _CONTROLS.sub(" ", _text(cell))


def _text(cell: Any) -> str:
    plain = _plain(cell)
    return "" if plain is None else plain if isinstance(plain, str) else json.dumps(plain, ensure_ascii=False)


def _plain(cell: Any) -> Any:
    """What the database driver returns, in JSON's types."""
    if cell is None or isinstance(cell, str | int | dict):
        return cell
    if isinstance(cell, float | Decimal):
        exact = isinstance(cell, Decimal) and cell.is_finite() and cell.as_tuple().exponent == 0
        return int(cell) if exact else float(cell) if math.isfinite(cell) else str(cell)
    if isinstance(cell, list):
        return [_plain(item) for item in cell]
    if isinstance(cell, memoryview):
        return cell.hex()
    return cell.isoformat() if isinstance(cell, date | time) else str(cell)


def _is_number(cell: Any) -> bool:
    return isinstance(cell, int | float | Decimal) and not isinstance(cell, bool)


def _distinct(columns: Sequence[str]) -> list[str]:
    """SQL lets two columns share a name, where an object would lose one."""
    keys: list[str] = []
    for column in columns:
        candidates = chain([column], (f"{column}_{n}" for n in range(2, len(columns) + 2)))
        keys.append(next(key for key in candidates if key not in keys))
    return keys
