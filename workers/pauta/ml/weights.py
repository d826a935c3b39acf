"""A head's weights on disk: each matrix as 8-bit steps away from where the pretrained encoder had it."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor

from pauta.errors import InputError
from pauta.ml.card import WEIGHTS

_SMALLEST_PACKED = 50_000


def pack(state: Mapping[str, Tensor], pretrained: Mapping[str, Tensor]) -> dict[str, Tensor]:
    packed = {}
    for name, tensor in state.items():
        tensor = tensor.detach().cpu().contiguous()
        if tensor.ndim == 2 and tensor.numel() >= _SMALLEST_PACKED:
            change = tensor - pretrained.get(name, 0)
            packed[f"{name}:step"] = step = change.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
            tensor = (change / step).round().to(torch.int8)
        packed[name] = tensor
    return packed


def unpack(packed: Mapping[str, Tensor], pretrained: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {
        name: (tensor * packed[f"{name}:step"]).add_(pretrained.get(name, 0)) if f"{name}:step" in packed else tensor
        for name, tensor in packed.items()
        if not name.endswith(":step")
    }


def write_weights(folder: Path, packed: dict[str, Tensor]) -> str:
    """Returns a short hash of them, for the model's version."""
    data = save(packed)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "card.json").unlink(missing_ok=True)  # Until its own card is written, the folder is no model.
    (folder / WEIGHTS).unlink(missing_ok=True)  # A running worker may have the old file mapped.
    (folder / WEIGHTS).write_bytes(data)
    return hashlib.sha256(data).hexdigest()[:10]


def read_weights(folder: Path) -> dict[str, Tensor]:
    try:
        return load_file(folder / WEIGHTS)
    except SafetensorError:
        raise InputError(f"{folder / WEIGHTS} is damaged. Copy or train the model again.") from None
