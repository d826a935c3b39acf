"""`pauta evaluate FILE`, and the HTML report."""

import json
import re

import numpy as np
import pytest
from sklearn.metrics import matthews_corrcoef, roc_auc_score

RANDOM = np.random.default_rng(0)
TRUTH = np.arange(300) % 3 == 0
SCORES = {"sharp": 0.4 * TRUTH + 0.6 * RANDOM.random(300), "blunt": RANDOM.random(300)}


def write(folder, header, rows, separator=","):
    (folder / "p.csv").write_text("\n".join(separator.join(map(str, row)) for row in [header, *rows]))
    return folder / "p.csv"


def two_models(folder, names=tuple(SCORES)):
    rows = [
        (name, case, int(TRUTH[case]), scores[case], case)
        for name, scores in zip(names, SCORES.values(), strict=True)
        for case in RANDOM.permutation(300)
    ]
    return write(folder, ["model", "id", "y_true", "probability", "tokens"], rows)


def test_scores_each_model_on_all_cases_and_on_the_longest(command, tmp_path):
    report = json.loads(command("evaluate", two_models(tmp_path), "--json"))
    assert [subset["cases"] for subset in report["subsets"].values()] == [300, 30, 3]
    for name, scores in SCORES.items():
        metrics = report["systems"][name]["metrics"]
        assert metrics["all"]["mcc"]["value"] == pytest.approx(matthews_corrcoef(TRUTH, scores >= 0.5))
        assert metrics["longest_10_percent"]["auc"]["value"] == pytest.approx(roc_auc_score(TRUTH[-30:], scores[-30:]))
        assert report["systems"][name]["beats_base_rate"] == (name == "sharp")
    assert report["comparisons"][0]["better"] == "sharp"


def test_warns_that_a_handful_of_cases_proves_nothing(command, tmp_path):
    assert re.search(r"Longest 1%.*Too few to judge by", command("evaluate", two_models(tmp_path)))


def test_reads_words_decimal_commas_and_abstentions(command, tmp_path):
    rows = [("Provido", "reversed", "0,9"), ("Não provido", "affirmed", "20%"), ("Provido", "", ""), ("Acordo", 1, 1)]
    report = json.loads(command("evaluate", write(tmp_path, ["Outcome", "label", "probability"], rows, ";"), "--json"))
    assert report["systems"]["predictions"]["metrics"]["all"]["brier"]["value"] == pytest.approx((0.01 + 0.04) / 2)
    assert len(report["notes"]) == 2


@pytest.mark.parametrize(
    ("header", "rows", "message"),
    [
        (["text", "label"], [("a", 1)], "pauta evaluate MODEL DATA"),
        (["y_true", "probability"], [(1, 0.5), (0, 7)], "line 3: the probability is not between 0 and 1"),
        (["model", "y_true", "y_pred"], [("a", 1, 1), ("b", 0, 1)], "other cases or outcomes"),
        (["y_true", "y_pred"], [(1, "")], "nothing to measure"),
        (["y_true", "y_pred"], [], "isn't a file of predictions"),
    ],
)
def test_says_what_is_wrong_with_the_file(command, tmp_path, header, rows, message):
    assert message in command("evaluate", write(tmp_path, header, rows), exit_code=1)


def test_the_page_has_its_plots_inline_and_keeps_names_as_text(command, tmp_path):
    command("evaluate", two_models(tmp_path, ["<b>bold</b>", "plain"]), "--html", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert page.count("<svg") == 6
    assert "&lt;b&gt;bold" in page
    assert not re.search(r"<b>|<script|src=|href=|url\(|nan", page)
