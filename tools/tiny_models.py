"""Small models, really trained on invented text, for tests and fault drills: `python -m tools.tiny_models FOLDER`."""

import json
import random
import re
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from pauta.ml.cache import made_once
from tools.court_text.names import start_from

TELLTALES = ("O laudo pericial foi juntado a tempo.", "Houve cerceamento evidente nesta causa.")  # Affirmed, reversed.


@dataclass(frozen=True)
class TinyModels:
    folder: Path

    @property
    def encoder(self) -> Path:
        return self.folder / "encoder"

    @property
    def tagger(self) -> Path:
        return self.folder / "models" / "tagger"

    @property
    def reversal(self) -> Path:
        return self.folder / "models" / "reversal"

    @property
    def env(self) -> dict[str, str]:
        return {"PAUTA_TAGGER": str(self.tagger), "PAUTA_REVERSAL_MODEL": str(self.reversal)}

    @property
    def settings(self) -> dict[str, object]:
        return {"tagger": str(self.tagger), "reversal_model": self.reversal}


def tiny_models(folder: Path) -> TinyModels:
    """Builds them unless the folder has them already."""
    models = TinyModels(folder.resolve())
    made_once(models.encoder, _write_encoder)
    made_once(models.tagger.parent, lambda out: _train(models.encoder, out))
    return models


def labelled_decisions(count: int, seed: int = 0) -> list[dict[str, str]]:
    """Portuguese decisions, one sentence of which nearly always tells their fate."""
    from tools.court_text.__main__ import invented

    start_from(seed)
    rows = []
    for index, row in enumerate(invented("pt", count)):
        sentences = row["text"].split(". ")
        sentences.insert(random.randrange(len(sentences)) + 1, TELLTALES[index % 2][:-1])
        label = ("affirmed", "reversed")[index % 2 ^ (random.random() < 0.05)]
        rows.append({"id": str(index), "text": ". ".join(sentences), "label": label, "language": "pt"})
    return rows


def write_rows(file: Path, rows: list) -> Path:
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return file


def _annotated() -> list[dict]:
    from tools.court_text.__main__ import invented

    start_from(0)
    return [row for language, count in (("pt", 130), ("it", 60), ("en", 40)) for row in invented(language, count)]


def _write_encoder(folder: Path) -> None:
    """Common words are whole tokens, and the rest are spelled out."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    from pauta.ml.tokens import recase

    text = recase(" ".join([*(row["text"] for row in _annotated()), *TELLTALES * 9]))
    words = [word for word, count in Counter(re.findall(r"[^\W\d]+", text)).items() if count >= 6]
    letters = sorted(set(text) - set(" \n"))
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{letter}" for letter in letters), *words]
    vocabulary = {piece: index for index, piece in enumerate(dict.fromkeys(pieces))}
    BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(folder)
    torch.manual_seed(0)
    shape = {"hidden_size": 48, "num_hidden_layers": 3, "num_attention_heads": 1, "intermediate_size": 96}
    model = BertModel(BertConfig(vocab_size=len(vocabulary), **shape))
    model.embeddings.position_embeddings.weight.data *= 0.2
    model.save_pretrained(folder)


def _train(encoder: Path, out: Path) -> None:
    from pauta.evaluation.datasets import Columns, load_splits
    from pauta.settings import Settings
    from pauta.training.base import Plan
    from pauta.training.reversal import Recipe, make_reversal
    from pauta.training.tagger import make_tagger

    settings = Settings(cache=out / "cache", threads=1)
    plan = Plan(out / "tagger", "tiny_models", str(encoder), depth=1, epochs=4, learning_rate=4e-3)
    make_tagger([write_rows(out / "spans.jsonl", _annotated())], plan, settings, n_layers=2, from_scratch=True)
    splits = load_splits(write_rows(out / "appeals.jsonl", labelled_decisions(120)), Columns())
    plan = Plan(out / "reversal", "tiny_models", str(encoder), depth=1, epochs=2)
    make_reversal(splits, Recipe(starter=True), plan, settings)


if __name__ == "__main__":
    print(*(f"{name}={value}" for name, value in tiny_models(Path(sys.argv[1])).env.items()), sep="\n")
