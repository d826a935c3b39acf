import csv
import json

import jsonschema
import pyarrow.parquet as pq
import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pauta.export.pdf import build_pdf
from pauta.resources import data_folder

NUMBER, HASH = "7654321-00.2020.8.99.0002", "ab" * 32


def pdf_pages(data):
    with pypdfium2.PdfDocument(data) as pdf:
        return [page.get_textpage().get_text_bounded() for page in pdf]


def read(out):
    if out.suffix == ".parquet":
        return pq.read_table(out).to_pylist()
    if out.suffix:
        with out.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file) if out.suffix == ".csv" else map(json.loads, file))
    texts = {file.stem: file.read_bytes() for file in out.iterdir()}
    return [
        {"document_id": id_, "text": " ".join(pdf_pages(data)) if data.startswith(b"%PDF") else data.decode()}
        for id_, data in texts.items()
    ]


@pytest.mark.parametrize(
    "arguments", [["out.jsonl"], ["out.csv"], ["out.parquet"], ["out"], ["out", "--format", "pdf"]]
)
def test_an_export_withholds_counts_and_carries_nothing_that_identifies(docket, command, tmp_path, arguments):
    text = f"Processo nº {NUMBER}\n{docket.decision}"
    public = docket.scored(docket.case(case_number=NUMBER), 0.777, text=text, sha256=HASH)
    docket.document(docket.case(secret=True))
    docket.document(flagged=True)
    docket.document(status="quarantined")
    out = tmp_path / "published" / arguments[0]
    counts = json.loads(command("export", out, *arguments[1:], "--json").stdout)
    assert counts == {"exported": 1, "secret": 1, "review": 1, "pending": 0, "quarantined": 1, "cancelled": 0}
    [row] = read(out)
    assert int(row["document_id"]) == public
    assert " ".join(docket.row(public).anonymized_text.split("\f")[0].split()) in " ".join(row["text"].split())
    assert not [word for word in ("Zuleica", "7654321", HASH, "0.777") if word in str(row)]
    assert list(out.parent.iterdir()) == [out]


@pytest.mark.parametrize("scores", [[], ["--scores"]])
def test_jsonl_follows_its_schema(docket, command, tmp_path, scores):
    docket.scored(docket.case(subject="Posse"), 0.25)
    docket.document(kind="appellate", outcome="annulled")
    command("export", tmp_path / "out.jsonl", *scores)
    schema = json.loads((data_folder("schemas") / "export.schema.json").read_text())
    rows = read(tmp_path / "out.jsonl")
    for row in rows:
        jsonschema.validate(row, schema)
    assert set(rows[0]) == set(schema["properties"] if scores else schema["required"])
    assert not scores or "not validated for your court" in rows[0]["prediction_note"]


def test_a_court_is_exported_alone_and_its_cells_stay_text(docket, command, tmp_path):
    docket.document(docket.case("Câmara A", subject="@soma"), text="=1+1 é o pedido.")
    docket.document(docket.case("Câmara B"))
    assert "Exported 1 document to" in command("export", tmp_path / "out.csv", "--court", "camara a").stdout
    assert [(row["subject"], row["text"]) for row in read(tmp_path / "out.csv")] == [("'@soma", "'=1+1 é o pedido.")]
    assert "No case names the court" in command("export", tmp_path / "out.csv", "--court", "Z").stderr


def test_an_empty_export_is_a_valid_file(command, tmp_path):
    for name in ("out.jsonl", "out.csv", "out.parquet", "out"):
        assert command("export", tmp_path / name).exit_code == 0
        assert read(tmp_path / name) == []


def test_an_unusable_destination_is_refused(command, tmp_path):
    (tmp_path / "earlier.txt").write_text("kept")
    assert "not an empty folder" in command("export", tmp_path).stderr
    assert "not a file" in command("export", tmp_path, "--format", "csv").stderr
    assert "Can't tell a format" in command("export", tmp_path / "out.xlsx").stderr
    assert "can carry scores" in command("export", tmp_path / "new", "--scores").stderr
    assert (tmp_path / "earlier.txt").read_text() == "kept"


def test_a_failed_export_leaves_the_earlier_file_and_no_entry_in_the_trail(docket, command, tmp_path, monkeypatch):
    def fill_the_disk(columns, rows):
        yield str(next(rows))
        raise OSError("No space left on device")

    docket.document()
    out = tmp_path / "published" / "out.jsonl"
    out.parent.mkdir()
    out.write_text("earlier")
    monkeypatch.setattr("pauta.export.writers.json_lines", fill_the_disk)
    assert "No space left" in command("export", out).stderr
    assert [file.read_text() for file in out.parent.iterdir()] == ["earlier"]
    assert docket.change("SELECT * FROM audit") == []


@settings(max_examples=25)
@given(
    st.lists(
        st.sampled_from(["ação ", "Dvořák ", "(<b>\\ ", "§ º ", "_" * 300, "\n", "\n" * 60, "\f", "[PARTY_1] " * 20])
    )
)
def test_a_pdf_holds_all_of_the_text_within_its_pages(pieces):
    text = "".join(pieces)
    pages = pdf_pages(build_pdf(text, 7, "pt"))
    bodies = [page.rpartition("Cópia anonimizada do documento 7")[0] for page in pages]
    assert "".join("".join(bodies).split()) == "".join(text.split())
    assert len(pages) >= text.count("\f") + 1
