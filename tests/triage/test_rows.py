import csv
import io
import json
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pauta.export.rows import csv_lines, json_lines, table_lines

cells = st.text(st.sampled_from('=+-@ \t\r\n",;aç\x1b\x85\u2028'), max_size=8)


@given(st.lists(st.tuples(cells, cells), max_size=4), st.booleans())
def test_csv_keeps_every_cell_and_none_is_a_formula(rows, decimal_comma):
    written = "".join(csv_lines(["a", "b"], rows, decimal_comma))
    read = list(csv.reader(io.StringIO(written, newline=""), delimiter=";" if decimal_comma else ","))[1:]
    assert [tuple(cell.removeprefix("'") for cell in row) for row in read] == rows
    assert not any(cell.lstrip().startswith(("=", "+", "-", "@")) for row in read for cell in row)


@given(st.lists(st.tuples(cells, cells), max_size=4))
def test_a_row_is_one_line_as_json_and_in_a_table(rows):
    lines = "".join(json_lines(["a", "a"], rows)).splitlines()
    assert [tuple(json.loads(line).values()) for line in lines] == rows
    table = "".join(table_lines(["a", "b"], rows))
    assert len(table.splitlines()) == len(rows) + 2
    assert "\x1b" not in table


@pytest.mark.parametrize(
    ("decimal_comma", "line"), [(False, "-1.5,3,,true,2024-01-31"), (True, "-1,5;3;;true;2024-01-31")]
)
def test_numbers_stay_numbers_in_csv(decimal_comma, line):
    row = [-1.5, Decimal(3), None, True, date(2024, 1, 31)]
    assert list(csv_lines("abcde", [row], decimal_comma))[1] == line + "\r\n"


def test_json_holds_only_what_json_allows():
    [line] = json_lines("abcd", [[Decimal(12), Decimal("0.50"), float("nan"), [date(2024, 1, 31)]]])
    assert line == '{"a": 12, "b": 0.5, "c": "nan", "d": ["2024-01-31"]}\n'
