import json
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pauta.errors import InputError
from pauta.evaluation.overlap import common_subsequence, overlap_scores
from pauta.evaluation.sections import evaluate_sections, read_divided
from pauta.ml.trunk import Trunk
from pauta.pipeline import analyse
from pauta.pipeline.analyse import Analyser
from pauta.records import Text
from pauta.rulings.sentences import split_sentences
from tests.findings.conftest import divided
from tests.fixtures.ledger import NAME, SURNAME, decision
from tools.tiny_models import write_rows

# An invented decision.
JUDGMENT = """PODER JUDICIÁRIO
2ª VARA CÍVEL
SENTENÇA
Trata-se de ação de cobrança ajuizada por Odivânia Quintaes em face de Construtora Jatobá Ltda.
A autora alega que pagou o sinal e nunca recebeu o imóvel, e requer a devolução do valor.
Citada, a ré apresentou contestação. Houve réplica, e os autos vieram conclusos.
É o relatório. Decido.
O feito comporta julgamento antecipado, nos termos do art. 355, I, do Código de Processo Civil.
O contrato juntado aos autos prova o pagamento, e a ré não demonstrou a entrega do bem.
Assim, o inadimplemento está caracterizado, e a restituição é medida que se impõe.
Ante o exposto, JULGO PROCEDENTE o pedido, para condenar a ré a restituir o sinal, com juros.
"""


@pytest.fixture(scope="module")
def analyser(small_heads):
    return Analyser(small_heads)


def test_the_bundled_model_finds_the_reasons_and_the_ruling(pauta, tmp_path):
    rows = [{"id": "a", "text": JUDGMENT}, {"id": "b", "text": ""}, {"id": "c", "text": JUDGMENT, "language": "fi"}]
    result = pauta("sections", "--jsonl", write_rows(tmp_path / "rows.jsonl", rows))
    found, *others = map(json.loads, result.stdout.splitlines())

    def label_at(words):
        return next(each["label"] for each in found["sections"] if each["end"] > JUDGMENT.index(words))

    assert [*map(label_at, ("VARA", "O contrato", "JULGO"))] == ["introduction", "reasons", "ruling"]
    assert [(row["id"], row["sections"], "languages" in row["note"]) for row in others] == [
        ("b", [], True),
        ("c", [], True),
    ]


def test_a_trained_model_labels_documents_that_it_has_not_seen(analyser, small_heads, tmp_path):
    file = write_rows(tmp_path / "test.jsonl", [divided(seed) for seed in range(100, 120)])
    scores = evaluate_sections(file, analyser, small_heads.sections_model)
    assert min(scores["macro_f1"], scores["mcc"], scores["ruling_found"], scores["reasons_rouge_l"]) > 0.9


@settings(max_examples=40)
@given(st.text(st.sampled_from('Aa bç.!\n\f"1\u0301\x00'), min_size=40, max_size=1500))
def test_sections_cover_any_text_in_order(analyser, small_heads, content):
    (found,) = analyser.findings([Text(content, "pt")], small_heads.sections_model)
    assert all(each.start < each.end for each in found.sections)
    assert all(one.end == other.start and one.label != other.label for one, other in pairwise(found.sections))
    assert all(any(map(str.isalpha, content[each.start : each.end])) for each in found.sections[:-1])
    assert not found.sections or (found.sections[0].start, found.sections[-1].end) == (0, len(content))


def test_all_the_heads_share_one_pass_and_slices_change_nothing(analyser, monkeypatch):
    text, windows, read = Text(divided(1)["text"] * 4, "pt"), [], Trunk.read
    monkeypatch.setattr(Trunk, "read", lambda self, own, depths: windows.extend(own) or read(self, own, depths))
    (whole,) = analyser.infer([text])
    assert len(windows) == whole.prediction.windows > 2
    assert whole.findings.sections and whole.findings.embedding and whole.findings.judgments
    monkeypatch.setattr(analyse, "_SLICE_CHARACTERS", 1500)
    slices = [analyser.read_slice(text, index) for index in range(analyser.slice_count(text))]
    assert analyser.join_slices(text, slices) == whole


def test_stored_sections_index_the_anonymized_text_and_are_withheld_with_it(desk):
    desk.add(f"Autora: {NAME}\n{divided(1)['text']}", decision(2, extra="Processo em segredo de justiça."))
    desk.work()
    shown, secret = desk.published()
    rows = desk.rows("SELECT * FROM analytics.sections ORDER BY start_offset")
    assert secret.withheld == "secret" and {row.document_id for row in rows} == {shown.document_id}
    parts = [shown.anonymized_text[row.start_offset : row.end_offset] for row in rows]
    assert "".join(parts) == shown.anonymized_text and SURNAME not in shown.anonymized_text
    assert parts[-1].rstrip().endswith("procedente o pedido.") and rows[-1].section == "ruling"
    assert all(part.endswith((". ", "\n")) for part in parts[:-1])


def test_the_case_page_heads_each_section(docket, visit):
    id_, ruling = docket.document(), docket.decision.index("Julgo")
    sections = [
        {"start": 0, "end": ruling, "label": "history"},
        {"start": ruling, "end": len(docket.decision), "label": "ruling"},
    ]
    docket.change("UPDATE inferences SET sections = :sections", sections=json.dumps(sections))
    docket.mask(id_)
    page = visit("analyst").page(f"/documents/{id_}")
    assert page.xpath("//h3/text()") == ["History", "Ruling"]
    assert page.xpath("//h3[last()]/following-sibling::p")[0].text_content().startswith("Julgo procedente")


@pytest.mark.parametrize(
    ("content", "count"),
    [
        ("RELATÓRIO\nTrata-se de apelação, nos termos do art. 50. Nada mais.", 3),
        ("A decisão recorrida foi proferida, como se vê, pelo\nTribunal de Justiça.", 1),
        (f"{'the court held so ' * 15}\n{'It was heard in the same term, ' * 2}and dismissed\nSo ordered", 3),
    ],
)
def test_headings_and_paragraphs_end_a_sentence_but_wrapped_lines_do_not(content, count):
    assert len(list(split_sentences(Text(content, "pt"), by_layout=True))) == count


def test_a_file_with_no_known_label_is_refused(tmp_path):
    with pytest.raises(InputError, match="no span labelled"):
        read_divided(write_rows(tmp_path / "rows.jsonl", [{"text": "Sim.", "spans": [[0, 3, "PERSON"]]}]))


def test_overlap_measures():
    expected = {"jaccard": 3 / 5, "rouge_1": 6 / 8, "rouge_2": 2 / 6, "rouge_l": 4 / 8}
    assert overlap_scores("Nego provimento ao recurso", "ao recurso dou provimento") == pytest.approx(expected)


@given(*[st.lists(st.sampled_from("abc"), max_size=12)] * 2)
def test_the_common_subsequence_is_that_of_the_usual_table(first, second):
    row = [0] * (len(second) + 1)
    for word in first:
        above = row.copy()
        for index, other in enumerate(second):
            row[index + 1] = above[index] + 1 if word == other else max(row[index], above[index + 1])
    assert common_subsequence(first, second) == row[-1]
