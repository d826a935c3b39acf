import re

import pytest

from pauta.errors import InputError
from pauta.ml.card import read_card
from pauta.settings import Settings
from pauta.store.examples import released_texts
from pauta.training.base import Plan
from pauta.training.encoder import adapt_encoder, anonymized_rows
from pauta.training.heads import make_similarity
from tests.fixtures.ledger import CPF, SURNAME, decision
from tools.tiny_models import labelled_decisions, write_rows


def test_training_lowers_held_out_perplexity_and_gives_a_trunk(pauta, tiny_models, tmp_path):
    settings = Settings(cache=tmp_path / "cache", threads=1, **tiny_models.settings)
    data = write_rows(tmp_path / "texts.jsonl", [{"text": decision(serial, 8)} for serial in range(24)])
    result = pauta("train", "encoder", data, "--out", tmp_path / "ours", "--learning-rate", 0.01, settings=settings)
    before, after = map(float, re.search(r"([\d.]+) before and ([\d.]+) after", result.stdout).groups())
    assert after < before / 2 and "[MASK]" in result.stdout
    long = write_rows(tmp_path / "long.jsonl", [{"text": row["text"] * 3} for row in labelled_decisions(12)])
    make_similarity([long], Plan(tmp_path / "head", "test", encoder=str(tmp_path / "ours")), settings)
    assert read_card(tmp_path / "head").encoder == str(tmp_path / "ours")
    with pytest.raises(InputError, match="not empty"):
        adapt_encoder([], Plan(tmp_path / "ours", "test"), settings, None)


def test_it_reads_no_name_and_nothing_secret_from_a_file(tiny_models, tmp_path):
    rows = [{"text": decision(1)}, {"text": decision(2, extra="Processo em segredo de justiça.")}]
    (text,) = anonymized_rows(write_rows(tmp_path / "texts.jsonl", rows), Settings(**tiny_models.settings), seed=0)
    assert SURNAME not in text and CPF not in text


def test_it_reads_only_released_text_from_the_database(docket):
    shown = docket.document()
    docket.document(docket.case(secret=True))
    docket.document(flagged=True)
    with docket.engine.connect() as connection:
        assert list(released_texts(connection, seed=0)) == [docket.row(shown).anonymized_text]
