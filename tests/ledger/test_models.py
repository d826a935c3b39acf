import shutil
from dataclasses import replace

import pytest

from pauta.errors import InputError
from pauta.ml.card import read_card, write_card
from pauta.pipeline import analyse
from pauta.store import models, redo
from tests.fixtures.ledger import Desk, decision


@pytest.fixture
def make_model(tiny_models, tmp_path):
    def make(version, **changes):
        folder = shutil.copytree(tiny_models.reversal, tmp_path / version)
        write_card(folder, replace(read_card(folder), version=version, **changes))
        return folder

    return make


@pytest.fixture
def desk(desk, make_model, monkeypatch):
    starter = {"pt": make_model("starter")}
    for module in (models, analyse):
        monkeypatch.setattr(module, "bundled_reversal", lambda: starter)
    return Desk(desk.settings.model_copy(update={"reversal_model": None}))


def activate(desk, folder):
    with desk.engine.begin() as connection:
        return models.activate(connection, models.add(connection, folder))


def active(desk):
    with desk.engine.connect() as connection:
        return {model.language: model.version for model in models.list_models(connection) if model.active}


def test_a_running_worker_picks_up_an_activated_model_and_earlier_scores_stay(desk, make_model):
    desk.add(decision(1))
    desk.work()
    activate(desk, folder := make_model("own", validated=True))
    shutil.rmtree(folder)  # Workers on other hosts never had it.
    redo.reprocess(desk.engine, [], "infer", None, urgent=False)
    desk.work("infer", "mask")
    assert desk.rows("SELECT model_version, validated FROM scores ORDER BY created_at") == [
        ("starter", False),
        ("own", True),
    ]
    assert [(row.model_version, row.model_validated) for row in desk.published()] == [("own", True)]


def test_rolling_back_retraces_one_languages_activations(desk, make_model):
    for folder in (make_model("one"), make_model("two"), make_model("uno", language="it")):
        activate(desk, folder)
        activate(desk, folder)
    for language, expected in [("pt", {"pt": "one", "it": "uno"}), (None, {"pt": "one"}), ("pt", {"pt": "starter"})]:
        with desk.engine.begin() as connection:
            models.roll_back(connection, language)
        assert active(desk) == expected
    with pytest.raises(InputError, match="No activation"), desk.engine.begin() as connection:
        models.roll_back(connection, "pt")


def test_the_bundled_model_can_be_activated_by_its_version(desk, make_model):
    activate(desk, make_model("own"))
    with desk.engine.begin() as connection:
        models.activate(connection, "starter")
        assert models.active_folders(connection, desk.settings.home) == {}
    assert active(desk) == {"pt": "starter"}


def test_a_tagger_cannot_be_activated(desk, tiny_models):
    with pytest.raises(InputError, match="tagger"):
        activate(desk, tiny_models.tagger)
