import json
import math

import pytest
import torch

from pauta.errors import InputError
from pauta.evaluation.questions import read_answered, read_questions
from pauta.evaluation.tasks import evaluate_tasks, label_scores, term_scores
from pauta.ml.card import read_card
from pauta.ml.judge import Question
from pauta.pipeline.analyse import Analyser
from pauta.store import courts
from tests.findings.conftest import answered
from tools.tiny_models import write_rows

QUESTIONS = [Question("articles", "multi-label"), Question("months", "regression")]


def test_tasks_are_learned_together_each_after_those_it_reads(small_heads, pauta, tmp_path):
    card = read_card(small_heads.tasks_model)
    assert card.head["questions"][0]["name"] == "fault"
    assert sorted(card.head["validated"]) == ["articles", "fault", "months"]
    result = pauta("tasks", "--jsonl", write_rows(tmp_path / "new.jsonl", answered(2, seed=5)), settings=small_heads)
    light, grave = ({each["task"]: each for each in json.loads(row)["judgments"]} for row in result.stdout.splitlines())
    assert (light["fault"]["labels"], grave["fault"]["labels"], grave["articles"]["labels"]) == (
        ["leve"],
        ["grave"],
        ["5", "7"],
    )
    assert light["months"]["value"] < 6 and 15 < grave["months"]["value"] <= 24


def test_a_model_is_tested_only_on_cases_it_has_not_seen_beside_the_baselines(small_heads, tmp_path):
    model, analyser = small_heads.tasks_model, Analyser(small_heads)
    file = model.parent / "cases.jsonl"
    scores = evaluate_tasks(file, analyser, model)
    distance = read_card(model).scores["test"]["months log_distance"]
    assert scores["months log_distance"] == pytest.approx(distance, abs=1e-4)
    assert scores["fault tfidf_micro_f1"] > 0.9 > 0.7 > scores["fault commonest_micro_f1"]


def test_answers_land_in_a_view_unless_the_court_has_prediction_off(desk):
    with desk.engine.begin() as connection:
        courts.configure(connection, "TJXX", prediction=False)
    light, grave = (row["text"].rpartition(". ")[0][:220] for row in answered(2))
    desk.add(grave, language="pt")
    desk.add(light, language="pt", court="TJXX", case_number="10/2024")
    desk.add(f"{light} ", language="it")
    desk.work()
    assert desk.rows("SELECT labels, model_validated FROM analytics.judgments WHERE task = 'fault'") == [
        (["grave"], True)
    ]
    assert desk.column("SELECT count(*) FROM judgments") == [3]
    desk.rows("UPDATE releases SET withheld = 'review'")
    assert desk.rows("SELECT * FROM analytics.judgments") == []


@pytest.mark.parametrize(
    ("declared", "complaint"),
    [
        ("", "must declare a task"),
        ("[a", "not TOML"),
        ('[a]\nkind = "binary"', "a.kind"),
        ('[a]\nkind = "regression"\nafter = ["b"]', "'b', which is not declared"),
        ('[a]\nkind = "regression"\nafter = ["a"]', "circle"),
    ],
)
def test_a_wrong_declaration_is_explained(tmp_path, declared, complaint):
    (tmp_path / "tasks.toml").write_text(declared)
    with pytest.raises(InputError, match=complaint):
        read_questions(tmp_path / "tasks.toml")


def test_a_sheet_reads_as_the_same_rows_in_json(tmp_path):
    rows = [{"text": "Um.", "articles": [7, 5], "months": 1.5}, {"text": "Dois.", "articles": ["5"], "months": None}]
    (tmp_path / "a.csv").write_text('Texto,Articles,MONTHS\nUm.,5; 7,"1,5"\n\nDois.,5,\n')
    assert read_answered(tmp_path / "a.csv", QUESTIONS) == read_answered(
        write_rows(tmp_path / "a.jsonl", rows), QUESTIONS
    )


@pytest.mark.parametrize(("months", "complaint"), [("1.500", "thousands"), (-1, "zero or more"), ("life", "number")])
def test_a_doubtful_number_is_refused_with_its_place(tmp_path, months, complaint):
    with pytest.raises(InputError, match=f"line 1.*{complaint}"):
        read_answered(write_rows(tmp_path / "a.jsonl", [{"text": "Um.", "articles": [], "months": months}]), QUESTIONS)


def test_focal_loss_discounts_what_is_already_right():
    plain, focal = (Question("a", "multi-class", focus=focus, labels=["x", "y"]) for focus in (0, 2))
    outputs = torch.tensor([[math.log(9), 0]])
    assert float(plain.loss(outputs, [("x",)])) == pytest.approx(-math.log(0.9), rel=1e-4)
    assert float(focal.loss(outputs, [("x",)])) == pytest.approx(-0.01 * math.log(0.9), rel=1e-4)


def test_the_measures_of_terms_and_of_labels():
    distance = (math.log(13 / 11) + math.log(3)) / 3
    expected = {"log_distance": distance, "exact_match": 1 / 3, "tolerant_accuracy": 2 / 3}
    assert term_scores([10, 6, 0], [12, 6, 2]) == pytest.approx(expected)
    expected = {"micro_f1": 0.8, "macro_f1": 0.5, "exact_match": 0.5}
    assert label_scores([("a", "b"), ("a",)], [("a",), ("a",)]) == pytest.approx(expected)
