import json
from dataclasses import replace

import pytest
import torch

from pauta.errors import InputError
from pauta.evaluation.datasets import Columns, load_splits
from pauta.evaluation.splits import split
from pauta.ml import fit
from pauta.ml.card import WEIGHTS, read_card
from pauta.ml.train_reversal import calibrate
from pauta.ml.weights import pack, unpack
from pauta.pipeline.analyse import Analyser
from pauta.records import Text
from pauta.settings import Settings
from pauta.training.base import Plan
from pauta.training.reversal import Recipe, make_reversal
from pauta.training.tagger import make_tagger
from tools.tiny_models import labelled_decisions, write_rows


@pytest.fixture(scope="module")
def tiny(tiny_models, tmp_path_factory):
    return Settings(cache=tmp_path_factory.mktemp("cache"), threads=1, **tiny_models.settings)


@pytest.fixture(scope="module")
def splits(tmp_path_factory):
    return load_splits(
        write_rows(tmp_path_factory.mktemp("data") / "appeals.jsonl", labelled_decisions(240)), Columns()
    )


def trained(splits, settings, out, recipe=None, **plan):
    few = replace(splits, train=splits.train[:40], dev=splits.dev[:16], test=splits.test[:4])
    make_reversal(few, recipe or Recipe("ubert"), Plan(out, "test", epochs=2, **plan), settings)
    return (out / WEIGHTS).read_bytes()


def test_a_model_that_beats_the_base_rate_is_validated_and_serves_its_tested_scores(splits, tiny, tmp_path):
    card = make_reversal(splits, Recipe(), Plan(tmp_path, "test", epochs=1), tiny)
    served = Analyser(tiny.model_copy(update={"reversal_model": tmp_path})).predict([each.text for each in splits.test])
    errors = [(each.probability - example.label) ** 2 for each, example in zip(served, splits.test, strict=True)]
    assert card.validated
    assert card.pass_key == read_card(tiny.reversal_model).pass_key
    assert sum(errors) / len(errors) == pytest.approx(card.scores["test"]["brier"]["value"], abs=0.01)


def test_a_model_with_no_skill_is_not_validated(splits, tiny, tmp_path):
    every = sorted([*splits.train, *splits.dev, *splits.test], key=lambda example: len(example.text.content))[:120]
    noise = split([replace(example, label=index % 2) for index, example in enumerate(every)])
    assert not make_reversal(noise, Recipe(), Plan(tmp_path, "test", epochs=1), tiny).validated


def test_the_same_seed_gives_the_same_weights_with_or_without_the_cache(splits, tiny, tmp_path):
    streamed = tiny.model_copy(update={"cache": tmp_path / "cache"})
    assert trained(splits, tiny, tmp_path / "a") == trained(splits, streamed, tmp_path / "b", cache_gb=0.0002)
    assert 0 < sum(file.stat().st_size for file in (tmp_path / "cache" / "states").iterdir()) <= 200_000
    assert trained(splits, tiny, tmp_path / "c", seed=1) != (tmp_path / "a" / WEIGHTS).read_bytes()


def test_an_interrupted_run_resumes_and_ends_as_an_unbroken_one(splits, tiny, tmp_path, monkeypatch):
    unbroken, steps, learn = trained(splits, tiny, tmp_path / "a"), [], fit._Run.learn

    def learn_then_fail_once(run, loss):
        steps.append(run.step)
        if len(steps) == 5:
            raise KeyboardInterrupt
        learn(run, loss)

    monkeypatch.setattr(fit, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(fit._Run, "learn", learn_then_fail_once)
    with pytest.raises(KeyboardInterrupt):
        trained(splits, tiny, tmp_path / "b")
    assert trained(splits, tiny, tmp_path / "b") == unbroken
    assert steps == [0, 1, 2, 3, 4, 4, 5]


@pytest.mark.parametrize(("system", "windows"), [("bert-lstm", 15), ("first-window", 1)])
def test_the_papers_baselines_truncate(splits, tiny, tmp_path, system, windows):
    trained(splits, tiny, tmp_path, Recipe(system))
    long = Text("O processo seguiu seu curso regular. " * 900, "pt")
    assert Analyser(tiny.model_copy(update={"reversal_model": tmp_path})).predict([long])[0].windows == windows


def test_training_does_not_write_into_a_folder_of_other_files(splits, tiny, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="other than a model"):
        trained(splits, tiny, tmp_path)


def test_calibration_never_turns_a_ranking_over():
    labels = [0, 1] * 50
    blend = calibrate({"backwards": -torch.tensor(labels).float().numpy()}, labels)
    assert 0 < blend["backwards"] < 0.01
    assert abs(blend["intercept"]) < 0.01


def test_stored_weights_are_within_one_step_of_the_trained_ones():
    torch.manual_seed(0)
    pretrained = {"matrix": torch.randn(300, 300)}
    state = {"matrix": pretrained["matrix"] + 0.01 * torch.randn(300, 300), "bias": torch.randn(300)}
    packed = pack(state, pretrained)
    assert packed["matrix"].dtype == torch.int8
    torch.testing.assert_close(unpack(packed, pretrained), state, atol=3e-4, rtol=0)


def test_fine_tuning_on_doccano_rows_teaches_the_tagger_a_new_kind_of_name(tiny, tmp_path):
    text = "O laudo cita o pedido de zuzu e nada mais."
    data = tmp_path / "doccano.jsonl"
    data.write_text((json.dumps({"text": text, "label": [[25, 29, "PER"]]}) + "\n") * 300)

    def names(settings):
        return [text[each.start : each.end] for each in Analyser(settings).tag([Text(text, "pt")])[0]]

    card = make_tagger([data], Plan(tmp_path / "m", "test", learning_rate=3e-3), tiny, n_layers=2, from_scratch=False)
    assert card.training["fine_tuned_from"]
    assert names(tiny) != ["zuzu"] == names(tiny.model_copy(update={"tagger": str(tmp_path / "m")}))
