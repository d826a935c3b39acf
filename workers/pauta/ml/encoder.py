"""A pretrained encoder, read from a memory-mapped file: only the layers and words in use are ever loaded."""

import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from pauta.errors import InputError
from pauta.ml import hub
from pauta.ml.cache import digest, made_once
from pauta.ml.layers import Geometry, Layer
from pauta.ml.tokens import Splitter


class Encoder:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.geometry = Geometry(**json.loads((folder / "geometry.json").read_text()))
        self._weights = load_file(folder / "weights.safetensors")

    @classmethod
    def load(cls, name: str, revision: str, cache: Path) -> "Encoder":
        def convert(folder: Path) -> None:
            if Path(name).is_dir() and hub.revision_of(name) != revision:
                raise InputError(f"The encoder in {name} has changed since a model was trained on it. Train again.")
            source = hub.model_folder(name, revision)
            hub.quiet_transformers()
            from pauta.ml.convert_encoder import convert_encoder

            convert_encoder(source, name, folder)

        return cls(made_once(cache / "encoders" / digest(name, revision), convert))

    @cached_property
    def splitter(self) -> Splitter:
        return Splitter.load(self.folder / "tokenizer.json")

    def layer(self, index: int) -> Layer:
        """A frozen layer. Its weights are the file's: copy them before training."""
        layer = Layer(self.geometry)
        layer.load_state_dict({key: self._weights[f"{index}.{key}"] for key in layer.state_dict()}, assign=True)
        return layer.requires_grad_(False).eval()

    def place(self, device: torch.device) -> None:
        for key in ("words", "positions", "gain", "bias"):
            self._weights[key] = self._weights[key].to(device)

    def embed(self, windows: Sequence[NDArray[np.int32]]) -> Tensor:
        """The packed input of the first layer. Each window gains its two special tokens here."""
        first, last, weights = [self.splitter.first_id], [self.splitter.last_id], self._weights
        ids = np.concatenate([part for window in windows for part in (first, window, last)])
        positions = np.concatenate([np.arange(len(window) + 2) for window in windows])
        ids_there, positions_there = torch.from_numpy(np.stack([ids, positions])).to(weights["words"].device)
        summed = weights["words"].index_select(0, ids_there).add_(weights["positions"].index_select(0, positions_there))
        return functional.layer_norm(
            summed, summed.shape[1:], weights["gain"], weights["bias"], self.geometry.norm_epsilon
        )
