"""uBERT's trained part: the encoder's last layer, a reader of window vectors, and a classifier."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_sequence

from pauta.ml.encoder import Encoder
from pauta.ml.trunk import N_SUMMARIZED, States
from pauta.ml.windows import Coverage

Pooling = Literal["first", "mean"]
Reader = Literal["lstm", "attention"]

READER_WIDTH = 128


@dataclass(frozen=True, slots=True)
class Design:
    """The defaults are the paper's uBERT. `pooling` says which token of the frozen layers stands for a window."""

    pooling: Pooling = "first"
    reader: Reader = "lstm"
    coverage: Coverage = "whole"


class WindowReader(nn.Module):
    """From a document's windows to one state, for a subclass to classify."""

    centre: Tensor
    spread: Tensor

    def __init__(self, encoder: Encoder, depth: int, design: Design) -> None:
        super().__init__()
        width = (N_SUMMARIZED + 1) * encoder.geometry.hidden_width
        self.design = design
        self.layer = encoder.layer(depth)
        # A few of BERT's channels are a hundred times the rest, and would saturate the LSTM's gates.
        self.register_buffer("centre", torch.zeros(width))
        self.register_buffer("spread", torch.ones(width))
        self.dropout = nn.Dropout(0.3)
        self.reader = _Lstm(width) if design.reader == "lstm" else _Attention(width)

    def pretrained(self) -> dict[str, Tensor]:
        """Before any weights are loaded: the encoder's own, from which the stored ones are measured."""
        return self.layer.state_dict(prefix="layer.")

    def read_windows_on(self, device: torch.device) -> None:
        """The reader stays on the CPU: a document's few steps take less there than waiting for a GPU."""
        self.layer.to(device)
        self.centre, self.spread = self.centre.to(device), self.spread.to(device)

    def window_vectors(self, states: States) -> tuple[Tensor, Tensor]:
        """Each window's last four layers side by side, and the attention that its last layer paid to each token."""
        last, attention = self.layer.first_tokens(states.hidden, states.lengths)
        frozen = states.firsts if self.design.pooling == "first" else states.means
        return (torch.cat([frozen, last], dim=1) - self.centre) / self.spread, attention

    def summarize(self, documents: Sequence[Tensor]) -> Tensor:
        states: Tensor = self.reader([self.dropout(vectors) for vectors in documents])
        return states


class Ubert(WindowReader):
    def __init__(self, encoder: Encoder, depth: int, design: Design) -> None:
        super().__init__(encoder, depth, design)
        self.classifier = nn.Sequential(nn.Linear(READER_WIDTH, 64), nn.GELU(), nn.Dropout(0.1), nn.Linear(64, 1))

    def forward(self, documents: Sequence[Tensor]) -> Tensor:
        """The log-odds of reversal, from each document's window vectors."""
        logits: Tensor = self.classifier(self.summarize(documents))
        return logits[:, 0]


class _Lstm(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, READER_WIDTH)
        self.scale = (READER_WIDTH / width) ** 0.5  # Torch sizes an LSTM's weights for inputs as wide as its state.

    def forward(self, documents: list[Tensor]) -> Tensor:
        _, (last, _) = self.lstm(pack_sequence([vectors * self.scale for vectors in documents], enforce_sorted=False))
        state: Tensor = last[0]
        return state


class _Attention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.Linear(width, READER_WIDTH), nn.Tanh())
        self.weigh = nn.Linear(READER_WIDTH, 1)

    def forward(self, documents: list[Tensor]) -> Tensor:
        projected = self.project(torch.cat(documents)).split([len(vectors) for vectors in documents])
        return torch.stack([(self.weigh(windows).softmax(0) * windows).sum(0) for windows in projected])
