"""`pauta anonymize`, `predict` and `train`, and the Python API, as users call them."""

import json
import subprocess
import sys

import pytest

import pauta as api
from pauta.demo import ARCHIVE
from pauta.ml.card import BUNDLED, BUNDLED_TAGGER, bundled_reversal, read_card
from pauta.store import status
from pauta.store.engine import database
from tools.tiny_models import labelled_decisions, write_rows

# All the people here are invented. No rule knows these names or these places in a sentence: only the tagger does.
UNCUED = {
    "pt": ("Naquela tarde Odivânia Quintaes saiu de casa sem avisar.", ["Odivânia", "Quintaes"]),
    "it": ("Quel giorno VERZOLINI TEBALDO non si presentò.", ["VERZOLINI", "TEBALDO"]),
    "en": ("That evening Tobias Wrenfield left the house.", ["Tobias", "Wrenfield"]),
}
FILLER = "O benefício exige carência e qualidade de segurado, nos termos da legislação de regência. "


def rows_of(result):
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize("language", UNCUED)
def test_the_bundled_tagger_finds_a_name_with_no_cue(language):
    text, names = UNCUED[language]
    result = api.anonymize(text, language)
    assert [text[span.start : span.end] for span in result.spans if span.masked] == [" ".join(names)]


def test_the_starter_says_that_it_is_not_validated():
    prediction = api.predict(FILLER * 3)
    assert 0 < prediction.probability < 1
    assert not prediction.validated
    assert "not validated" in prediction.note


def test_the_starters_are_small_and_share_a_pass():
    assert sum(file.stat().st_size for file in BUNDLED.rglob("*")) < 30e6
    assert {file.name for file in BUNDLED.glob("*/*")} == {"card.json", "weights.safetensors"}
    assert read_card(bundled_reversal()["pt"]).pass_key == read_card(BUNDLED_TAGGER).pass_key


def test_the_api_reads_a_file_or_its_bytes_alike(tiny_models):
    file = min(ARCHIVE.glob("*.pdf"))
    by_path, by_bytes = api.anonymize([file, file.read_bytes()], strategy="omissis", **tiny_models.settings)
    assert by_path == by_bytes
    assert "OMISSIS" in by_path.text


def test_the_api_ingests_files_and_texts(settings):
    report = api.ingest(min(ARCHIVE.glob("*.pdf")), texts=[{"text": FILLER}], **settings.model_dump())
    with database(settings).connect() as connection:
        assert report.new == status.count(connection).pending == 2


def test_anonymize_gives_spans_in_code_points_of_the_input(pauta, tiny_models):
    text = "😀 \ud800 Apelante: Ildefonso Taquaral, CPF 314.159.265-90"
    rows = json.dumps({"id": "a", "text": text, "language": "pt-BR"}) + '\n{"id": 7, "text": ""}\n'
    first, empty = rows_of(pauta("anonymize", "--jsonl", "-", input=rows, env=tiny_models.env))
    masked = {text[span["start"] : span["end"]]: span["label"] for span in first["spans"] if span["masked"]}
    assert masked == {"Ildefonso Taquaral": "PERSON", "314.159.265-90": "CPF"}
    assert first["text"].endswith("Apelante: [PARTY_1], CPF [CPF_1]")
    assert (first["id"], empty["id"], empty["text"]) == ("a", 7, "")


def test_a_broken_file_is_reported_without_its_name_and_the_rest_are_read(pauta, tiny_models, tmp_path):
    (tmp_path / "taquaral.pdf").write_bytes(b"")
    (tmp_path / "good.txt").write_text(FILLER * 3)
    result = pauta("predict", tmp_path / "taquaral.pdf", tmp_path / "good.txt", env=tiny_models.env)
    assert (result.returncode, json.loads(result.stdout)["id"]) == (3, 2)
    assert "file 1" in result.stderr
    assert "taquaral" not in result.stderr


def test_a_row_with_no_text_is_one_clear_line(pauta, tiny_models):
    result = pauta("predict", "--jsonl", "-", input='{"id": 1, "body": "x"}\n', env=tiny_models.env)
    assert result.returncode == 1
    assert result.stderr.splitlines() == ['Error: standard input, line 1: the row needs a "text" that is a string.']


def test_a_trained_model_scores_its_own_language_and_no_other(pauta, tiny_models, tmp_path):
    data, out = write_rows(tmp_path / "appeals.jsonl", labelled_decisions(40)), tmp_path / "model"
    trained = pauta("train", "reversal", data, "--out", out, "--epochs", "1", env=tiny_models.env)
    assert "too few cases" in trained.stdout, trained.stderr
    assert read_card(out).training["command"] == "pauta train reversal appeals.jsonl --out model --epochs 1"
    rows = write_rows(tmp_path / "rows.jsonl", [{"text": FILLER * 3, "language": code} for code in ("pt", "it")])
    scored, unscored = rows_of(pauta("predict", "--jsonl", rows, "--model", out, env=tiny_models.env))
    assert (scored["model_version"], scored["windows"]) == (read_card(out).version, 1)
    assert (unscored["probability"], unscored["label"]) == (None, None)


def test_help_imports_nothing_heavy():
    traced = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "pauta", "--help"], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in traced.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"torch", "numpy", "sqlalchemy", "celery", "pydantic"}
