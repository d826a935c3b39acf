import csv
import gzip
import io
import json
from datetime import date

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pauta.errors import InputError
from pauta.files import read_rows, read_text

ROWS = [{"id": "1", "text": "Decisão; com, vírgula"}, {"id": "2", "text": "Niccolò"}]
JSONL = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)
CSV = 'id;text\n1;"Decisão; com, vírgula"\n2;Niccolò\n'


def read(folder, name, data, columns=("id", "text")):
    (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return list(read_rows(folder / name, columns))


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv", CSV),
        ("a.csv", CSV.encode("cp1252")),
        ("a.csv", CSV.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.txt", "id\ttext\n1\tDecisão; com, vírgula\n2\tNiccolò\n".encode("utf-16")),
        ("a.csv", "sep=;\nRelatório, março, 2024, final;\n;\n" + CSV + ";\n\n"),
        ("a.csv", CSV.replace("id;text", " ID ; Text ")),
        ("a.csv", CSV.replace("\n2", '\nid;text\n="2"')),
        ("really-csv.xls", CSV),
        ("a.csv.gz", gzip.compress(CSV.encode())),
        ("a.jsonl", JSONL),
        ("a.JSONL", "\n" + JSONL.replace("\n", "\r\n\r\n").replace('"id"', '"ID"')),
        ("a.jsonl", JSONL.encode("utf-8-sig")),
        ("a.jsonl", JSONL.encode("utf-16")),
        ("a.jsonl", JSONL.encode("cp1252")),
        ("a.jsonl.gz", gzip.compress(JSONL.encode())),
        ("a.json", JSONL),
        ("a.json", json.dumps(ROWS, indent=2)),
        ("a.jsonl", json.dumps(ROWS)),
        (
            "a.xlsx",
            workbook(Capa=[["Relatório"]], Dados=[["Título"], [], ["id", "text"], *map(list, map(dict.values, ROWS))]),
        ),
    ],
    ids=range(19),
)
def test_every_way_of_saving_a_table_gives_the_same_rows(tmp_path, name, data):
    assert read(tmp_path, name, data) == ROWS


def test_parquet_is_read(tmp_path):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(ROWS), tmp_path / "a.parquet")
    assert list(read_rows(tmp_path / "a.parquet")) == ROWS


def test_the_header_is_found_under_a_title_with_no_columns_named(tmp_path):
    assert read(tmp_path, "a.csv", "Relatório de março;\n\n" + CSV, columns=()) == ROWS


def test_other_spellings_take_the_callers_name_and_other_columns_keep_theirs(tmp_path):
    rows = read(tmp_path, "a.csv", "NÚMERO_ÚNICO,Obs\n7,\n", {"number": ["numero unico"]})
    assert rows == [{"number": "7", "Obs": None}]


def test_a_row_knows_its_line_after_a_cell_of_several_lines(tmp_path):
    rows = read(tmp_path, "a.csv", 'Title\n\nid,text\n1,"a\nb"\n2,c\n')
    assert [row.where.rpartition(", ")[2] for row in rows] == ["line 4", "line 6"]


def test_every_sheet_with_the_columns_is_read_and_cells_keep_their_types(tmp_path):
    book = workbook(A=[["id", "text"], [1, date(2024, 3, 1)]], B=[["text", "id"], [True, 2.5]])
    assert read(tmp_path, "a.xlsx", book) == [{"id": 1, "text": date(2024, 3, 1)}, {"id": 2.5, "text": True}]


def test_a_cell_merged_over_rows_holds_for_each_and_an_error_keeps_its_text(tmp_path):
    book = openpyxl.Workbook()
    cells = {"B3": "id", "C3": "text", "B4": "a", "C4": "same", "B5": "b", "B6": "c", "C6": "#REF!", "B7": "d"}
    for place, value in cells.items():
        book.active[place] = value
    book.active.merge_cells("C4:C5")
    book.save(tmp_path / "a.xlsx")
    rows = list(read_rows(tmp_path / "a.xlsx"))
    assert [row["text"] for row in rows] == ["same", "same", "#REF!", None]
    assert rows[0].where.endswith("row 4")


def test_a_character_cut_by_the_encoding_sample_is_still_utf8(tmp_path):
    for padding in ("", "x"):
        row = {"text": padding + "ã" * 50_000}
        assert read(tmp_path, "a.jsonl", json.dumps(row, ensure_ascii=False)) == [row]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.csv", 'id,text\n1,"open\n2,b\n', "line 2: a quoted cell"),
        ("a.csv", "id,text\n1,Silva, Ana\n", "line 2: more cells than headings"),
        ("a.csv", "id,text,TEXT\n1,a,b\n", "'TEXT' appears twice"),
        ("a.jsonl", JSONL + '{"id": 3, "te', "line 3: not valid JSON"),
        ("a.jsonl", JSONL + "[1]", "line 3: expected a JSON object"),
        ("a.jsonl", '{"id": 1} {"id": 2}', "More follows"),
        ("a.jsonl", b'{"id": 1}\n' * 8000 + '{"id": "ã"}'.encode("cp1252"), "line 8001: not UTF-8"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.xlsx", workbook(A=[["id"]])[:300], "damaged"),
        ("a.parquet", b"PAR1 and no more", "damaged"),
        ("a.jsonl.gz", gzip.compress(JSONL.encode())[:-12], "damaged"),
    ],
    ids=range(11),
)
def test_a_faulty_file_gets_a_message_with_its_place_and_cause(tmp_path, name, data, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, name, data)


def test_a_sheet_whose_first_accent_comes_late_is_read(tmp_path):
    rows = read(tmp_path, "a.csv", ("id,text\n" + f"1,{'a' * 999}\n" * 100 + "2,João\n").encode("cp1252"))
    assert rows[-1]["text"] == "João"


def test_a_file_too_large_to_hold_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("pauta.files.text._LARGEST_WHOLE", 1 << 20)
    with pytest.raises(InputError, match="over 1 MB"):
        read(tmp_path, "a.csv.gz", gzip.compress(b"a" * (3 << 20)))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv: No such file"):
        list(read_rows(tmp_path / "absent.csv"))


def test_text_is_decoded_without_its_byte_order_mark(tmp_path):
    (tmp_path / "a.txt").write_bytes("Acórdão\r\n".encode("utf-8-sig"))
    assert read_text(tmp_path / "a.txt") == "Acórdão\r\n"


CELL = st.text('abcão é,;|\t"\n', min_size=1, max_size=12).filter(lambda cell: cell == cell.strip())


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(CELL, CELL), min_size=1, max_size=5),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "cp1252"]),
)
def test_whatever_a_spreadsheet_writes_is_read_back(tmp_path_factory, rows, separator, encoding):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("id", "text"), *rows])
    found = read(tmp_path_factory.mktemp("rows"), "a.csv", text.getvalue().encode(encoding))
    assert [(row["id"], row["text"]) for row in found] == rows
