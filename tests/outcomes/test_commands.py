"""`pauta outcome`, and `pauta evaluate` on really trained models."""

import json
import shutil
from dataclasses import replace

import pytest
from sklearn.metrics import brier_score_loss

from pauta.ml.card import read_card, write_card
from pauta.pipeline.analyse import Analyser
from pauta.records import Text
from pauta.settings import Settings
from tools.tiny_models import labelled_decisions, write_rows


@pytest.fixture(scope="module")
def rows():
    return labelled_decisions(90, seed=7)


@pytest.fixture
def data(rows, tmp_path):
    (tmp_path / "data").mkdir()
    for name, part in {"train": rows[:50], "dev": rows[50:70], "test": rows[70:]}.items():
        write_rows(tmp_path / "data" / f"{name}.jsonl", part)
    return tmp_path / "data"


@pytest.fixture
def evaluate(command, tiny_models):
    return lambda *arguments: json.loads(command("evaluate", *arguments, "--json", env=tiny_models.env))


def test_outcome_prints_a_row_for_each_ruling(command):
    rows = [{"id": "a", "text": "Recurso provido."}, {"id": 2, "text": "We affirm."}, {"id": "c", "text": ""}]
    printed = command("outcome", "--jsonl", "-", input="\n".join(map(json.dumps, rows)))
    assert list(map(json.loads, printed.splitlines())) == [
        {"id": "a", "outcome": "reversed"},
        {"id": 2, "outcome": "affirmed"},
        {"id": "c", "outcome": "unknown"},
    ]


def test_scores_a_model_as_it_is_served_beside_the_baselines(evaluate, tiny_models, data, rows, tmp_path):
    report = evaluate(tiny_models.reversal, data, "--keep-outcome-sentences")
    analyser = Analyser(Settings(cache=tmp_path / "cache", threads=1, **tiny_models.settings))
    served = [each.probability for each in analyser.predict([Text(row["text"], "pt") for row in rows[70:]])]
    expected = brier_score_loss([row["label"] == "reversed" for row in rows[70:]], served)
    assert list(report["systems"]) == ["reversal", "majority", "tf-idf"]
    assert report["systems"]["reversal"]["metrics"]["all"]["brier"]["value"] == pytest.approx(expected)
    assert any("not validated for your court" in note for note in report["notes"])


def test_a_sentence_that_gives_the_outcome_away_helps_only_when_kept(evaluate, tmp_path):
    endings = {"affirmed": "Recurso improvido.", "reversed": "Recurso provido."}
    rows = [
        {"text": f"O autor pagou a parcela de número {n}. {ending}", "label": label, "language": "pt"}
        for n in range(60)
        for label, ending in endings.items()
    ]
    file = write_rows(tmp_path / "leaky.jsonl", rows)
    kept, removed = evaluate("baselines", file, "--keep-outcome-sentences"), evaluate("baselines", file)
    assert kept["systems"]["tf-idf"]["metrics"]["all"]["mcc"]["value"] == 1
    assert removed["systems"]["tf-idf"]["metrics"]["all"]["mcc"]["value"] < 0.3
    assert "Removed 18 sentences that give away the outcome." in removed["notes"]


def test_cases_in_another_language_are_left_out_and_counted(evaluate, tiny_models, rows, tmp_path):
    file = write_rows(tmp_path / "mixed.jsonl", [*rows[70:76], rows[76] | {"language": "it"}])
    report = evaluate(tiny_models.reversal, file)
    assert report["subsets"]["all"]["cases"] == 6
    assert "Left out 1 of 7 cases, on which a system abstained." in report["notes"]


def test_swaps_names_for_models_of_raw_and_of_masked_text(evaluate, tiny_models, rows, tmp_path):
    masked = shutil.copytree(tiny_models.reversal, tmp_path / "masked")
    write_card(masked, replace(read_card(masked), masking="omissis"))
    story = "O contrato previa doze parcelas, e nenhuma delas foi paga no prazo que as partes haviam ajustado entre si."
    names = ["Joaquim Tavares Quintela", "Berenice Valadares Pimenta"]
    named = [row | {"text": f"Autor: {name}\n{story}"} for row, name in zip(rows, names, strict=False)]
    swaps = evaluate(tiny_models.reversal, masked, write_rows(tmp_path / "a.jsonl", named), "--swap-names")["name_swap"]
    assert {name: swap["cases"] for name, swap in swaps.items()} == {"reversal": 2, "masked": 2}
    assert swaps["reversal"]["largest_shift"] > 0
    assert swaps["masked"] != swaps["reversal"]


def test_a_tagger_is_measured_on_spans(evaluate, tmp_path):
    text = "Autor: Joaquim Tavares Quintela, já qualificado nos autos, propôs a ação."
    file = write_rows(tmp_path / "spans.jsonl", [{"text": text, "spans": [{"start": 7, "end": 31, "label": "PESSOA"}]}])
    figures = evaluate("tagger", file)
    assert (figures["person_mentions_found"], figures["person_mentions_found_of"]) == (1, 1)


@pytest.mark.parametrize(
    ("arguments", "exit_code", "message"),
    [
        (["nowhere", "DATA"], 1, "isn't a Pauta model"),
        (["baselines", "nowhere.csv"], 2, "doesn't exist"),
        (["tagger", "DATA", "--swap-names"], 2, "takes only --json"),
        (["baselines", "DATA", "--html", "nowhere/report.html"], 2, "doesn't exist"),
    ],
)
def test_refuses_wrong_arguments_in_one_line(command, data, arguments, exit_code, message):
    assert message in command(
        "evaluate", *(data if each == "DATA" else each for each in arguments), exit_code=exit_code
    )
