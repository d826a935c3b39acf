"""The frozen lower layers of an encoder, made ready for the device at hand."""

import logging
import platform
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

from pauta.ml import int8
from pauta.ml.cache import digest, made_once
from pauta.ml.encoder import Encoder
from pauta.ml.layers import Layer
from pauta.ml.runtime import Runtime
from pauta.ml.windows import excerpts

N_SUMMARIZED = 3  # uBERT's window vector takes the last four layers: these, and its own.
_LEAST_COSINE = 0.99

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class States:
    """Packed windows after some layer. `firsts` and `means` are each window's first and mean token, for that layer
    and the two below it."""

    hidden: Tensor
    lengths: list[int]
    firsts: Tensor
    means: Tensor


class Trunk:
    def __init__(self, encoder: Encoder, runtime: Runtime) -> None:
        self.encoder, self.runtime = encoder, runtime
        self.layers: list[Layer] = []
        encoder.place(runtime.device)

    def reach(self, depth: int) -> None:
        """Loads the layers that a head at `depth` sits on."""
        loaded = len(self.layers)
        self.layers += self.ready([self.encoder.layer(index) for index in range(loaded, depth)], above=loaded)

    def read(self, windows: Sequence[NDArray[np.int32]], depths: Collection[int]) -> dict[int, States]:
        """The states at each of `depths`, from one pass."""
        lengths = [len(window) + 2 for window in windows]
        hidden = self.encoder.embed(windows).to(self.runtime.dtype)
        recent, states = [hidden] * N_SUMMARIZED, {}
        for depth, layer in enumerate(self.layers[: max(depths)], start=1):
            recent = [*recent[1:], layer(recent[-1], lengths)]
            if depth in depths:
                states[depth] = States(recent[-1], lengths, *_summaries(recent, lengths))
        return states

    def ready(self, layers: Sequence[Layer], above: int, version: str = "") -> list[Layer]:
        """`layers`, which sit on the first `above` of the encoder, on the device and in its precision."""
        if self.runtime.precision != "int8":
            return [layer.to(self.runtime.device, self.runtime.dtype) for layer in layers]
        below = self._int8_folder(above, "") if above else None
        for depth, layer in enumerate(layers, start=above + 1):
            below = made_once(self._int8_folder(depth, version), partial(self._quantize, layer, below))
            if (below / "layer.safetensors").exists():
                int8.install(layer, load_file(below / "layer.safetensors"))
        return list(layers)

    def _int8_folder(self, depth: int, version: str) -> Path:
        machine = platform.machine(), torch.backends.cpu.get_cpu_capability(), str(torch.__version__)
        return self.runtime.cache / "int8" / digest(int8.SCHEME, self.encoder.folder.name, depth, version, machine)

    @cached_property
    def _sample(self) -> list[NDArray[np.int32]]:
        tokens = self.encoder.splitter.split((Path(__file__).parent / "sample.txt").read_text(encoding="utf-8"))
        return [excerpt.ids for excerpt in excerpts(tokens, self.encoder.geometry.window_size, overlap=0)]

    @torch.no_grad()
    def _quantize(self, layer: Layer, below: Path | None, folder: Path) -> None:
        """Keeps the 8-bit form only if it agrees with fp32 on this processor."""
        lengths = [len(window) + 2 for window in self._sample]
        inputs = load_file(below / "sample.safetensors")["states"] if below else self.encoder.embed(self._sample)
        tensors, expected = int8.quantize(layer, lambda: layer(inputs, lengths))
        save_file({"states": expected}, folder / "sample.safetensors")
        trial = self.encoder.layer(0)
        trial.load_state_dict(layer.state_dict(), assign=True)
        try:
            cosine = float(functional.cosine_similarity(int8.install(trial, tensors)(inputs, lengths), expected).mean())
        except (AttributeError, RuntimeError):  # This build of torch has no oneDNN kernels.
            cosine = 0
        if cosine >= _LEAST_COSINE:
            save_file(tensors, folder / "layer.safetensors")
        else:
            log.warning("A layer stays in fp32, which is slower: its 8-bit form has a cosine of %.3f here.", cosine)


def _summaries(layers: list[Tensor], lengths: list[int]) -> tuple[Tensor, Tensor]:
    counts = torch.tensor(lengths, device=layers[0].device)
    firsts = torch.cat([hidden[counts.cumsum(0) - counts] for hidden in layers], dim=1)
    if len(lengths) == 1:
        return firsts.float(), torch.cat([hidden.float().mean(0) for hidden in layers])[None]
    means = [torch.segment_reduce(hidden.float(), "mean", lengths=counts, unsafe=True) for hidden in layers]
    return firsts.float(), torch.cat(means, dim=1)
