import random

import pytest

from pauta.settings import Settings
from pauta.training.base import Plan
from pauta.training.heads import make_sections, make_similarity, make_tasks
from tests.fixtures.ledger import Desk
from tools.tiny_models import TELLTALES, labelled_decisions, write_rows

SENTENCES = {
    "introduction": ["PODER JUDICIÁRIO\n", "Processo distribuído a esta vara.\n"],
    "claims": ["A autora alega que pagou duas vezes. ", "O réu sustenta que nada deve. "],
    "history": ["Houve audiência sem acordo. ", "Os autos vieram conclusos. "],
    "reasons": ["A prova dos autos basta para decidir. ", "A lei não ampara essa cobrança. "],
    "ruling": ["Ante o exposto, julgo procedente o pedido. "],
}
TASKS = """
[months]
kind = "regression"
after = ["fault"]

[fault]
kind = "multi-class"

[articles]
kind = "multi-label"
after = ["fault"]
"""


def divided(seed):
    chance, text, spans = random.Random(seed), "", []
    for label, sentences in SENTENCES.items():
        part = "".join(chance.choices(sentences, k=chance.randint(1, 3 if label == "ruling" else 12)))
        spans.append({"start": len(text), "end": len(text := text + part), "label": label})
    return {"id": seed, "text": text, "spans": spans, "language": "pt"}


def answered(count, seed=0):
    """The answers follow from one sentence, said several times."""
    return [
        {"text": f"{TELLTALES[index % 2] * 6} {row['text'][:120]}", "language": "pt"}
        | (
            {"fault": "grave", "articles": ["5", "7"], "months": 24}
            if index % 2
            else {"fault": "leve", "articles": ["5"], "months": 3}
        )
        for index, row in enumerate(labelled_decisions(count, seed))
    ]


@pytest.fixture(scope="session")
def small_heads(tiny_models, tmp_path_factory):
    """Settings with all three small heads, really trained on the tiny trunk."""
    folder = tmp_path_factory.mktemp("heads")
    settings = Settings(cache=folder / "cache", threads=1, **tiny_models.settings)
    sectioned = write_rows(folder / "sections.jsonl", [divided(seed) for seed in range(60)])
    long = write_rows(folder / "long.jsonl", [{"text": row["text"] * 3} for row in labelled_decisions(40)])
    (folder / "tasks.toml").write_text(TASKS)
    make_sections([sectioned], Plan(folder / "sections", "test", epochs=8, learning_rate=5e-3), settings)
    make_similarity([long], Plan(folder / "similarity", "test"), settings)
    plan = Plan(folder / "tasks", "test", epochs=4, learning_rate=2e-3)
    make_tasks(write_rows(folder / "cases.jsonl", answered(240)), folder / "tasks.toml", plan, settings)
    return settings.model_copy(update={f"{task}_model": folder / task for task in ("sections", "similarity", "tasks")})


@pytest.fixture
def desk(settings, small_heads):
    own = {name: getattr(small_heads, name) for name in small_heads.model_fields_set}
    return Desk(settings.model_copy(update=own))
