"""Copies a Hugging Face encoder into the layout of `layers`. It runs once for each encoder and machine."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file
from torch import Tensor
from transformers import AutoModel, AutoTokenizer

from pauta.errors import InputError
from pauta.ml.layers import Geometry

_BERT = (
    "encoder.layer",
    {
        "projection": ["attention.self.query", "attention.self.key", "attention.self.value"],
        "merge": ["attention.output.dense"],
        "attention_norm": ["attention.output.LayerNorm"],
        "feed_forward.up": ["intermediate.dense"],
        "feed_forward.down": ["output.dense"],
        "output_norm": ["output.LayerNorm"],
    },
)
_DISTILBERT = (
    "transformer.layer",
    {
        "projection": ["attention.q_lin", "attention.k_lin", "attention.v_lin"],
        "merge": ["attention.out_lin"],
        "attention_norm": ["sa_layer_norm"],
        "feed_forward.up": ["ffn.lin1"],
        "feed_forward.down": ["ffn.lin2"],
        "output_norm": ["output_layer_norm"],
    },
)
_LAYOUTS = {"bert": _BERT, "roberta": _BERT, "xlm-roberta": _BERT, "camembert": _BERT, "distilbert": _DISTILBERT}


def convert_encoder(source: Path, name: str, folder: Path) -> None:
    model = AutoModel.from_pretrained(source, dtype=torch.float32)
    config = model.config
    activation = getattr(config, "hidden_act", None) or getattr(config, "activation", None)
    if config.model_type not in _LAYOUTS or activation != "gelu":
        raise InputError(f"{name} can't be a trunk: choose a model of type {', '.join(_LAYOUTS)}, with GELU.")
    weights = _embeddings(model.embeddings) | _layers(model.state_dict(), config)
    geometry = Geometry(
        hidden_width=config.hidden_size,
        inner_width=len(weights["0.feed_forward.up.bias"]),
        n_heads=config.num_attention_heads,
        n_layers=config.num_hidden_layers,
        norm_epsilon=model.embeddings.LayerNorm.eps,
        window_size=len(weights["positions"]) - 2,
    )
    save_file({key: tensor.detach().contiguous() for key, tensor in weights.items()}, folder / "weights.safetensors")
    (folder / "geometry.json").write_text(json.dumps(asdict(geometry)))
    AutoTokenizer.from_pretrained(source).backend_tokenizer.save(str(folder / "tokenizer.json"))


def _embeddings(embeddings: Any) -> dict[str, Tensor]:
    first = getattr(embeddings, "padding_idx", -1) + 1  # RoBERTa counts positions from after its padding id.
    positions = embeddings.position_embeddings.weight[first : first + 512]
    if hasattr(embeddings, "token_type_embeddings"):
        positions = positions + embeddings.token_type_embeddings.weight[0]
    norm = embeddings.LayerNorm
    return {"words": embeddings.word_embeddings.weight, "positions": positions, "gain": norm.weight, "bias": norm.bias}


def _layers(state: dict[str, Tensor], config: Any) -> dict[str, Tensor]:
    prefix, parts = _LAYOUTS[config.model_type]
    return {
        f"{index}.{part}.{kind}": torch.cat([state[f"{prefix}.{index}.{source}.{kind}"] for source in sources])
        for index in range(config.num_hidden_layers)
        for part, sources in parts.items()
        for kind in ("weight", "bias")
    }
