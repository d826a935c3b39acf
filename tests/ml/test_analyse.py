import json
import random
import shutil
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pauta.errors import InputError
from pauta.masking import MaskedOffsets, apply_spans
from pauta.ml.card import read_card, write_card
from pauta.ml.trunk import Trunk
from pauta.pipeline import analyse
from pauta.pipeline.analyse import Analyser
from pauta.pipeline.passages import in_original
from pauta.records import Passage, Span, Text
from pauta.rulings.sentences import split_sentences
from tools.tiny_models import TELLTALES, labelled_decisions

TEXTS = [Text(row["text"], "pt") for row in labelled_decisions(12, seed=1)]
LONG = Text(" ".join(text.content for text in TEXTS), "pt")


def edited(tiny_models, tiny_settings, folder, **changes):
    shutil.copytree(tiny_models.reversal, folder / "model")
    write_card(folder / "model", replace(read_card(folder / "model"), **changes))
    return Analyser(tiny_settings.model_copy(update={"reversal_model": folder / "model"}))


def count_trunk_windows(monkeypatch):
    windows, read = [], Trunk.read
    monkeypatch.setattr(Trunk, "read", lambda self, own, depths: windows.extend(own) or read(self, own, depths))
    return windows


def test_a_result_does_not_depend_on_its_neighbours_or_on_threads(analyser, tiny_settings):
    threaded = Analyser(tiny_settings.model_copy(update={"threads": 3}))
    assert threaded.infer([*TEXTS, LONG]) == [analyser.infer([text])[0] for text in (*TEXTS, LONG)]


def test_tagging_and_scoring_alone_agree_with_the_shared_pass(analyser):
    (both,) = analyser.infer([LONG])
    assert (both.entities, both.prediction) == (analyser.tag([LONG])[0], analyser.predict([LONG])[0])


def test_both_heads_share_one_pass(analyser, monkeypatch):
    windows = count_trunk_windows(monkeypatch)
    (inference,) = analyser.infer([LONG])
    assert len(windows) == inference.prediction.windows > 3


def test_a_model_with_another_overlap_gets_its_own_pass(analyser, tiny_models, tiny_settings, tmp_path, monkeypatch):
    (shared,) = analyser.infer([LONG])
    windows = count_trunk_windows(monkeypatch)
    (separate,) = edited(tiny_models, tiny_settings, tmp_path, overlap=500).infer([LONG])
    assert separate.entities == shared.entities
    assert len(windows) == shared.prediction.windows + separate.prediction.windows


@pytest.mark.parametrize("characters", [3000, 300])
def test_slices_read_in_any_order_give_the_whole_result(analyser, monkeypatch, characters):
    monkeypatch.setattr(analyse, "_SLICE_CHARACTERS", characters)
    payloads = [analyser.read_slice(LONG, index) for index in reversed(range(analyser.slice_count(LONG)))]
    assert len(payloads) > 2
    assert analyser.join_slices(LONG, payloads[::-1]) == analyser.infer([LONG])[0]


def test_the_end_of_a_long_text_moves_its_score(analyser):
    body = "O processo seguiu seu curso regular. " * 900
    affirmed, reversed_ = analyser.predict([Text(body + telltale, "pt") for telltale in TELLTALES])
    assert affirmed.windows > 15
    assert reversed_.probability > affirmed.probability


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (Text("", None), "fewer than 20 words"),
        (Text("palavra " * 19, "pt"), "fewer than 20 words"),
        (Text("parola " * 40, "it"), "no reversal model for the language 'it'"),
        (Text("12 " * 40, None), "language is unknown"),
        (Text("\u200b " * 40, "pt"), "can read none"),
    ],
)
def test_an_unscored_text_has_no_probability_and_says_why(analyser, text, reason):
    for prediction in (analyser.predict([text])[0], analyser.infer([text])[0].prediction):
        assert (prediction.probability, prediction.label, prediction.model_version) == (None, None, None)
        assert reason in prediction.note


def test_only_a_validated_model_scores_without_a_warning(analyser, tiny_models, tiny_settings, tmp_path):
    text = Text("palavra " * 20, "pt")
    assert "not validated" in analyser.predict([text])[0].note
    assert edited(tiny_models, tiny_settings, tmp_path, validated=True).predict([text])[0].note is None


def test_removing_the_passages_moves_a_score_more_than_removing_random_sentences(analyser):
    def moved(text, prediction, start, end):
        (after,) = analyser.predict([Text(text.content[:start] + text.content[end:], "pt")])
        return abs((after.probability or prediction.probability) - prediction.probability)

    chance, by_passage, by_chance = random.Random(0), 0, 0
    for text, prediction in zip(TEXTS, analyser.predict(TEXTS), strict=True):
        by_passage += moved(text, prediction, prediction.passages[0].start, prediction.passages[0].end)
        by_chance += moved(text, prediction, *chance.choice(list(split_sentences(text))))
    assert by_passage > 2 * by_chance


def test_a_model_trained_on_masked_text_is_served_masked_text(analyser, tiny_models, tiny_settings, tmp_path):
    text = Text(f"Portador do CPF 314.159.265-90. {TEXTS[0].content}", "pt")
    masked = Text(analyse.masked_for_model(text, analyser.tag([text])[0], "omissis").text, "pt")
    (served,) = edited(tiny_models, tiny_settings, tmp_path, masking="omissis").predict([text])
    of_masked, of_raw = analyser.predict([masked, text])
    assert served.probability == of_masked.probability != of_raw.probability


@given(st.lists(st.integers(0, 60), unique=True, min_size=2).map(sorted), st.data())
def test_a_passage_of_masked_text_maps_back_to_the_original(cuts, data):
    spans = [Span(start, end, "PERSON", None, "[MASK]") for start, end in zip(cuts[::2], cuts[1::2], strict=False)]
    start = data.draw(st.integers(0, 59))
    offsets = MaskedOffsets(spans)
    masked = offsets.before(start), offsets.after(data.draw(st.integers(start + 1, 60)))
    original = in_original(Passage(*masked, 1), spans)
    assert (offsets.before(original.start), offsets.after(original.end)) == masked
    assert masked[1] <= len(apply_spans("x" * 60, spans))


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("card.json", "{", "damaged"),
        ("card.json", json.dumps({"format": 99}), "later version"),
        ("weights.safetensors", "nothing", "damaged"),
    ],
)
def test_a_damaged_model_is_refused(tiny_models, tiny_settings, tmp_path, file, content, message):
    shutil.copytree(tiny_models.reversal, tmp_path / "model")
    (tmp_path / "model" / file).write_text(content)
    with pytest.raises(InputError, match=message):
        Analyser(tiny_settings.model_copy(update={"reversal_model": tmp_path / "model"})).load()


def test_a_tagger_is_not_taken_for_a_reversal_model(tiny_models, tiny_settings):
    with pytest.raises(InputError, match="reversal model is needed"):
        Analyser(tiny_settings.model_copy(update={"reversal_model": tiny_models.tagger}))


def test_an_encoder_with_no_trained_labels_is_refused_as_a_tagger(tiny_models, tiny_settings):
    with pytest.raises(InputError, match="trained labels for people"):
        Analyser(tiny_settings.model_copy(update={"tagger": str(tiny_models.encoder)})).load()


def test_a_hub_model_plugs_in_as_the_tagger(tiny_settings):
    text = "The claim was dismissed. " * 110 + "Then TOBIAS WRENFIELD appealed from London."
    (entities,) = Analyser(tiny_settings.model_copy(update={"tagger": "dslim/bert-base-NER"})).tag([Text(text, "en")])
    found = [(text[each.start : each.end], each.label) for each in entities if each.score >= 0.5]
    assert found == [("TOBIAS WRENFIELD", "PERSON"), ("London", "LOCATION")]
