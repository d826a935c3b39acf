"""The hub baseline, on a tiny Big Bird with real sparse attention."""

import json

import pytest
import torch
from transformers import BertTokenizer, BigBirdConfig, BigBirdModel

from pauta.ml import hub_classifier
from tools.tiny_models import write_rows

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "autos", "nulidade", "regular"]


@pytest.fixture
def big_bird(tmp_path):
    BertTokenizer(vocab={word: index for index, word in enumerate(WORDS)}).save_pretrained(tmp_path / "bird")
    shape = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 16}
    sparse = {"max_position_embeddings": 642, "block_size": 32, "num_random_blocks": 1, "sep_token_id": 3}
    torch.manual_seed(0)
    BigBirdModel(BigBirdConfig(vocab_size=len(WORDS), **shape, **sparse)).save_pretrained(tmp_path / "bird")
    return tmp_path / "bird"


def test_learns_from_words_past_the_512th(command, big_bird, tmp_path, monkeypatch):
    monkeypatch.setattr(hub_classifier, "LEARNING_RATE", 2e-2)  # Random weights need more than fine-tuning's rate.
    monkeypatch.setattr(hub_classifier, "EPOCHS", 8)
    rows = [
        {"text": "autos " * (520 + n) + f"{word} " * 200, "label": label, "language": "pt"}
        for n in range(15)
        for label, word in enumerate(["regular", "nulidade"])
    ]
    file = write_rows(tmp_path / "long.jsonl", rows)
    report = json.loads(command("evaluate", "baselines", file, "--long-context", big_bird, "--json"))
    assert report["systems"]["bird (long context)"]["metrics"]["all"]["mcc"]["value"] == 1
