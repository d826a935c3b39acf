"""Reading labelled decisions, and splitting them."""

import csv
import datetime
import json

import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pauta.errors import InputError
from pauta.evaluation import held_out
from pauta.evaluation.datasets import Columns, load_splits, read_examples
from pauta.evaluation.seen import fingerprint, read_seen, write_seen
from pauta.evaluation.splits import Example, split
from pauta.records import Text

START = datetime.date(2020, 1, 13)
ROWS = [
    {
        "text": f"O autor não recebeu a parcela de número {n}, que é devida; por isso, propôs a ação.",
        "label": ("affirmed", "reversed")[n % 2],
        "date": START + datetime.timedelta(n),
    }
    for n in range(40)
]
EXAMPLES = [Example(Text(row["text"], "pt"), n % 2, None, row["date"]) for n, row in enumerate(ROWS)]


def jsonl(file, rows):
    file.write_text("".join(json.dumps(row, default=str) + "\n" for row in rows))
    return file


def test_reads_a_sheet_as_brazilian_excel_saves_it(tmp_path):
    with (tmp_path / "recursos.csv").open("w", encoding="cp1252", newline="") as file:
        sheet = csv.writer(file, delimiter=";")
        sheet.writerows([["Recursos julgados"], [], ["TEXTO", "Resultado", "Data do Julgamento"]])
        for n, row in enumerate(ROWS):
            sheet.writerow([row["text"], ("Não provido", "Parcialmente provido")[n % 2], f"{row['date']:%d/%m/%Y}"])
    assert read_examples(tmp_path / "recursos.csv", Columns()) == (EXAMPLES, 0)


def test_reads_the_layout_of_brcad5(tmp_path):
    for name, part in {"train_en": ROWS[:20], "valid_en": ROWS[20:30], "test_en": ROWS[30:]}.items():
        table = {
            "preprocessed_full_text_first_instance_court_ruling": [row["text"] for row in part],
            "label": ["PROVIMENTO" if row["label"] == "reversed" else "NÃO PROVIMENTO" for row in part],
            "date_appeal_panel_ruling": [datetime.datetime.combine(row["date"], datetime.time()) for row in part],
        }
        pyarrow.parquet.write_table(pyarrow.table(table), tmp_path / f"{name}.parquet")
    found = load_splits(tmp_path, Columns())
    assert (found.train, found.dev, found.test, found.method) == (
        EXAMPLES[:20],
        EXAMPLES[20:30],
        EXAMPLES[30:],
        "given",
    )


def test_chosen_columns_win_over_the_usual_ones(tmp_path):
    rows = [
        {"text": "x", "label": "?", "body": row["text"], "y": n % 2, "on": row["date"]} for n, row in enumerate(ROWS)
    ]
    assert read_examples(jsonl(tmp_path / "a.jsonl", rows), Columns("body", "y", "on"))[0] == EXAMPLES


def test_counts_changes_as_reversed_and_leaves_out_rows_with_no_merits_or_no_text(tmp_path):
    labels = ["partly_reversed", "annulled", "affirmed", "inadmissible", "withdrawn", "unknown", None]
    rows = [ROWS[0] | {"label": label} for label in labels] + [ROWS[0] | {"text": " "}]
    examples, left_out = read_examples(jsonl(tmp_path / "a.jsonl", rows), Columns())
    assert ([example.label for example in examples], left_out) == ([1, 1, 0], 5)


@pytest.mark.parametrize(
    ("rows", "columns", "message"),
    [
        (ROWS, Columns(text="body"), "no column 'body'.*--text-column"),
        ([{"text": "a", "class": 1}], Columns(), "no column 'label'.*--label-column"),
        ([ROWS[0], ROWS[1] | {"label": 2}], Columns(), "line 2: the label is not the result of an appeal"),
        ([ROWS[0] | {"date": "soon"}], Columns(), "line 1: the date is not a date"),
        ([], Columns(), "no row with both"),
        (ROWS[::2], Columns(), "needs both affirmed and reversed"),
    ],
)
def test_says_what_is_wrong_with_a_file(tmp_path, rows, columns, message):
    with pytest.raises(InputError, match=message):
        load_splits(jsonl(tmp_path / "a.jsonl", rows), columns)


def test_a_folder_with_no_dev_file_gives_up_the_latest_of_train(tmp_path):
    jsonl(tmp_path / "train.jsonl", ROWS[:20]), jsonl(tmp_path / "test.jsonl", ROWS[20:])
    found = load_splits(tmp_path, Columns())
    assert (set(found.dev), found.test) == (set(EXAMPLES[17:20]), EXAMPLES[20:])


@settings(max_examples=40)
@given(st.lists(st.integers(0, 400), min_size=20, max_size=60), st.sampled_from(["time", "random"]), st.integers(0, 9))
def test_a_split_keeps_every_example_and_each_case_whole(days, method, seed):
    examples = [
        Example(Text(f"{case} {label}", "pt"), label, str(case), START + datetime.timedelta(day))
        for case, day in enumerate(days)
        for label in (0, 1)
    ]
    found = split(examples, method, seed)
    parts = found.train, found.dev, found.test
    assert sorted(id(example) for part in parts for example in part) == sorted(map(id, examples))
    assert sum(len({example.case for example in part}) for part in parts) == len(days)
    assert found == split(examples, method, seed)
    if method == "time":
        dates = [date for part in parts for date in sorted(example.date for example in part)]
        assert dates == sorted(dates)


def test_without_dates_it_splits_at_random_in_proportion_and_keeps_copies_together():
    examples = [Example(Text(str(n), "pt"), int(n < 20)) for n in range(100)] * 2
    found = split(examples)
    assert (found.method, len(found.test), sum(example.label for example in found.test)) == ("random", 30, 6)
    assert not set(found.train) & set(found.test)


def test_a_model_is_tested_only_on_what_it_never_saw(tmp_path):
    write_seen(tmp_path, EXAMPLES[:30])
    found = held_out.from_files(jsonl(tmp_path / "a.jsonl", ROWS), Columns(), read_seen(tmp_path))
    assert (set(found.train + found.dev), found.test) == (set(EXAMPLES[:30]), EXAMPLES[30:])
    with pytest.raises(InputError, match="learned from every one"):
        held_out.from_examples(EXAMPLES[:30], 0, read_seen(tmp_path))


def test_a_case_that_a_model_saw_is_known_under_another_text(tmp_path):
    write_seen(tmp_path, [Example(Text("Primeira leitura.", "pt"), 1, "123")])
    again, other = (Example(Text("Segunda leitura.", "pt"), 1, case) for case in ("123", "456"))
    assert held_out.from_examples([again, other], 0, read_seen(tmp_path)).test == [other]


def test_stored_fingerprints_stay_valid():
    assert fingerprint(Example(Text("O autor\npagou.", "pt"), 1, "123")).hex() == "ecedeb277d9f035c"
