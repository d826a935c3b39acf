"""Checks and times the models on a bare GPU host: `PYTHONPATH=workers python benchmarks/gpu.py [--windows N]`.

It needs only torch, transformers and numpy, and no network: the weights are random, in the shape of BERT-base.
`--device cpu --windows 8` tries the script where there is no GPU.
"""

import argparse
import random
import string
import tempfile
import time
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import torch
from transformers import BertConfig, BertModel, BertTokenizer

from pauta.ml import hub
from pauta.ml.card import Card, write_card
from pauta.ml.encoder import Encoder
from pauta.ml.engine import Engine, Request
from pauta.ml.labels import LABELS
from pauta.ml.runtime import Runtime
from pauta.ml.tagger import Tagger
from pauta.ml.tokens import PREPARATION
from pauta.ml.ubert import Design, Ubert
from pauta.ml.weights import pack, write_weights
from pauta.ml.windows import PAPER_OVERLAP, excerpts

WINDOWS_A_DOCUMENT = 10


def write_models(folder: Path, words: list[str], depth: int) -> tuple[BertModel, Encoder]:
    pieces = dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words])
    BertTokenizer(vocab={piece: index for index, piece in enumerate(pieces)}).save_pretrained(folder / "encoder")
    model = BertModel(BertConfig(vocab_size=119_547)).eval()
    model.save_pretrained(folder / "encoder")
    name = str(folder / "encoder")
    card = Card("tagger", name, hub.revision_of(name), PREPARATION, PAPER_OVERLAP, depth, {}, "random")
    encoder = Encoder.load(name, card.revision, folder)
    tagger, ubert = Tagger(encoder, min(depth, 10), 2, list(LABELS)), Ubert(encoder, depth, Design())
    tagger.tags.bias.data[0] = 12  # Like a trained tagger, it is sure that most words are no entity.
    reversal = {"design": asdict(Design()), "blend": {"ubert": 1, "intercept": 0}}
    for head, own in (
        (tagger, replace(card, depth=min(depth, 10), head={"layers": 2, "labels": LABELS})),
        (ubert, replace(card, task="reversal", head=reversal)),
    ):
        write_weights(folder / own.task, pack(head.state_dict(), head.pretrained()))
        write_card(folder / own.task, own)
    return model, encoder


def check_parity(folder: Path, fast: Engine, texts: list[str], request: Request) -> None:
    exact = Engine(fast.tagger_name, Runtime.choose(folder, "cpu", exact=True))
    gaps = [
        abs(ours.score.probability - theirs.score.probability)
        for ours, theirs in zip(fast.read(texts, request), exact.read(texts, request), strict=True)
    ]
    print(f"largest gap between {fast.runtime.precision} and CPU fp32 probabilities: {max(gaps):.5f}")
    assert max(gaps) < 0.01


@torch.no_grad()
def two_passes(model: BertModel, encoder: Encoder, texts: list[str], depths: list[int], runtime: Runtime) -> None:
    """The tuned baseline: each model on its own, with SDPA, in batches of 128 windows."""
    torch.backends.cuda.enable_cudnn_sdp(True)  # The fastest kernel for batches of one shape.
    layers = model.to(runtime.device, runtime.dtype).encoder.layer
    windows = [each.ids for text in texts for each in excerpts(encoder.splitter.split(text), 510, PAPER_OVERLAP)]
    for first in range(0, len(windows), 128):
        padded = np.stack([np.pad(window, (1, 511 - len(window))) for window in windows[first : first + 128]])
        ids = torch.from_numpy(padded).long().to(runtime.device)
        for depth in depths:
            model.encoder.layer = layers[:depth]
            model(ids).last_hidden_state[..., :13].cpu()
    model.encoder.layer = layers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--windows", type=int, default=10_000)
    parser.add_argument("--depth", type=int, default=6, help="frozen layers: 6 as bundled, 11 for the paper's")
    arguments = parser.parse_args()
    random.seed(0)
    words = ["".join(random.choices(string.ascii_lowercase, k=5)) for _ in range(20_000)]
    n_windows = min(arguments.windows, WINDOWS_A_DOCUMENT)
    texts = [" ".join(random.choices(words, k=102 + 408 * n_windows)) for _ in range(arguments.windows // n_windows)]
    with tempfile.TemporaryDirectory() as scratch:
        folder, depths = Path(scratch), [arguments.depth + 1, min(arguments.depth, 10) + 2]
        model, encoder = write_models(folder, words, arguments.depth)
        runtime = Runtime.choose(folder, arguments.device, exact=arguments.device == "cpu")
        engine, request = Engine(str(folder / "tagger"), runtime), Request(True, folder / "reversal")
        check_parity(folder, engine, [texts[0][:5000], texts[0][:700]], request)
        systems = {
            "pauta": lambda own: list(engine.read(own, request)),
            "tuned": lambda own: two_passes(model, encoder, own, depths, runtime),
        }
        for name, run in systems.items():
            run(texts[: len(texts) // 20])
            start = time.perf_counter()
            run(texts)
            print(f"{name}: {len(texts) * n_windows / (time.perf_counter() - start):.1f} full windows a second")


if __name__ == "__main__":
    main()
