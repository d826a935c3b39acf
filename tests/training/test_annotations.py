import json

import pytest

from pauta.errors import InputError
from pauta.evaluation.annotations import read_annotated
from pauta.ml.entity_scores import entity_scores
from pauta.records import Entity

TEXT = "Odete Quintais mora em Maceió "
SPANS = [(0, 14, "PESSOA"), (23, 29, "LOC")]


def marked(file):
    (document,) = read_annotated(file)
    return [(document.text[mark.start : mark.end], *mark.labels, mark.role) for mark in document.marks]


@pytest.mark.parametrize(
    "annotations",
    [
        {"label": SPANS},
        {"entities": [{"start_offset": start, "end_offset": end, "label": label} for start, end, label in SPANS]},
        {"spans": [{"start": start, "end": end, "label": label} for start, end, label in SPANS]},
    ],
)
def test_each_jsonl_layout_gives_the_same_marks(tmp_path, annotations):
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": TEXT} | annotations))
    assert marked(tmp_path / "a.jsonl") == [("Odete Quintais", "PERSON", None), ("Maceió", "LOCATION", None)]


@pytest.mark.parametrize("tags", [("B", "I", "B"), ("I", "I", "I"), ("B", "E", "S")])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_conll_is_read_in_any_tagging_scheme(tmp_path, tags, newline):
    lines = "-DOCSTART- O\n\nOdete N {}-JUDGE\nQuintais\t{}-JUDGE\nmora O\n\nMaceió {}-LOC\n".format(*tags)
    (tmp_path / "a.conll").write_text(lines, newline=newline)
    assert marked(tmp_path / "a.conll") == [("Odete Quintais", "PERSON", "judge"), ("Maceió", "LOCATION", None)]


def test_a_span_outside_its_text_names_the_line(tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": TEXT, "label": [[0, 99, "PER"]]}))
    with pytest.raises(InputError, match="line 1"):
        read_annotated(tmp_path / "a.jsonl")


def test_entities_count_only_when_exact_but_words_count_one_by_one(tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": TEXT, "label": SPANS}))
    found = [Entity(0, 5, "PERSON"), Entity(6, 14, "PERSON", 0.3), Entity(15, 19, "DATE"), Entity(23, 29, "LOCATION")]
    scores = entity_scores(read_annotated(tmp_path / "a.jsonl"), [found])
    assert scores == {"entity_f1": 0.5, "person_f1": 0, "person_words_found": 0.5}
