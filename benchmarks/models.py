"""Where the models' time goes on one CPU core: `python benchmarks/models.py [TASKS_MODEL]`.

It reads the demo's Portuguese decisions. The set-ups take turns a document at a time, so a drift in the machine's
speed hits them alike.
"""

import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import torch
from side_by_side import edited

from pauta.convert import Converter
from pauta.demo import ARCHIVE
from pauta.ml import int8
from pauta.ml.card import bundled_reversal, read_card
from pauta.pipeline.analyse import Analyser
from pauta.settings import load_settings

ROUNDS = 3
WIDTH, INNER, WINDOW = 768, 3072, 512


def seconds(work, repeats: int = 20) -> float:
    work()
    started = time.process_time()
    for _ in range(repeats):
        work()
    return (time.process_time() - started) / repeats


def compare(setups: dict[str, Analyser], texts: list) -> None:
    spent, tokens = Counter(), 0
    for analyser in setups.values():
        tokens = sum(each.prediction.tokens for each in analyser.infer(texts))
    for text in texts * ROUNDS:
        for name, analyser in setups.items():
            started = time.process_time()
            analyser.infer([text])
            spent[name] += time.process_time() - started
    for name, total in spent.items():
        share = total / next(iter(spent.values()))
        print(f"{name:<34}{ROUNDS * tokens / total:7.0f} tokens a second, {share:.3f} of the time")


@torch.no_grad()
def one_layer(analyser: Analyser) -> None:
    """The peak is the best rate of a large product alone, in the same kernels."""
    torch.set_num_threads(1)
    (trunk,) = analyser._engine._trunks.values()
    layer, hidden = trunk.layers[3], trunk.read(trunk._sample[:1], [3])[3].hidden
    size = 2048
    weights = {"a.weight": torch.randint(-63, 64, (size, size), dtype=torch.int8), "a.scales": torch.ones(size)}
    product = int8._Product(weights | {"a.bias": torch.zeros(size)}, "a")
    inputs, floats = torch.randint(256, (size, size), dtype=torch.uint8), torch.randn(size, size)
    peaks = [
        2 * size**3 / min(seconds(work, 1) for _ in range(5))
        for work in (lambda: product(inputs), lambda: floats @ floats)
    ]
    floor = 2 * WINDOW * WIDTH * ((4 * WIDTH + 2 * INNER) / peaks[0] + 2 * WINDOW / peaks[1])
    whole = seconds(lambda: layer(hidden, [WINDOW]))
    products = seconds(lambda: (layer.projection(hidden), layer.merge(hidden), layer.feed_forward(hidden)))
    print(f"Peak: {peaks[0] / 1e9:.0f} G operations a second in int8, {peaks[1] / 1e9:.0f} in fp32")
    print(f"A layer: {1000 * whole:.1f} ms a window, {products / whole:.0%} of it in int8 products and GELU")
    print(f"At the peak its products and attention would take {1000 * floor:.1f} ms: {floor / whole:.0%} of that")


def main(scratch: Path) -> None:
    settings = load_settings(threads=1, device="cpu")
    with Converter(settings) as converter:
        texts = [converter.convert(file.read_bytes()).text for file in sorted(ARCHIVE.glob("*.pdf"))]
    deep = edited(bundled_reversal()["pt"], scratch / "deep", depth=11)  # The wrong weights cost the same.
    setups = {"tagger and reversal": Analyser(settings), "with sections and the vector": Analyser(settings)}
    setups["tagger and reversal"].extras = {}
    for model in map(Path, sys.argv[1:2]):
        tasks = edited(model, scratch / "tasks", head=read_card(model).head | {"languages": ["pt"]})
        setups["and a tasks model"] = Analyser(settings.model_copy(update={"tasks_model": tasks}))
    setups["default heads, 11 frozen layers"] = Analyser(settings.model_copy(update={"reversal_model": deep}))
    compare(setups, [text for text in texts if text.language == "pt"][:6])
    one_layer(setups["tagger and reversal"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
