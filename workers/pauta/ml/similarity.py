"""A vector for each document: the trunk's mean state, in the directions that best tell documents apart."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from pauta.ml.card import Card
from pauta.ml.heads import Arrays, Head, load_state
from pauta.ml.trunk import N_SUMMARIZED, States, Trunk
from pauta.ml.weights import read_weights, unpack
from pauta.ml.windows import Excerpt
from pauta.records import Embedding

DIMENSIONS = 256  # The index in schemas/60_similar.sql has this many.

_SHRINKAGE = 0.2


def window_means(states: States) -> Tensor:
    """Of the lowest layer that the trunk sums up, which keeps most of the words themselves."""
    return states.means.chunk(N_SUMMARIZED, dim=1)[0]


class Whitener(nn.Module):
    """BERT's mean states all point much the same way, so that any two have a cosine near 1."""

    centre: Tensor
    directions: Tensor

    def __init__(self, hidden_width: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(hidden_width))
        self.register_buffer("directions", torch.zeros(DIMENSIONS, hidden_width))

    def forward(self, means: Tensor) -> Tensor:
        return (means - self.centre) @ self.directions.T

    def learn(self, documents: Sequence[Tensor]) -> None:
        """From each document's window means: linear discriminant analysis, with every document a class."""
        every = torch.cat(list(documents)).double()
        within = torch.cat([own - own.mean(0) for own in documents if len(own) > 1]).double().T.cov()
        within += (_SHRINKAGE * within.diagonal().mean() + 1e-6) * torch.eye(len(within))
        whiten = torch.linalg.inv(torch.linalg.cholesky(within))
        variances, axes = torch.linalg.eigh(whiten @ every.T.cov() @ whiten.T)
        # Even spread keeps the few largest directions, such as the language, from deciding every cosine.
        directions = (axes / (variances.clamp(min=0) + 1).sqrt()).T.flip(0)[:DIMENSIONS] @ whiten
        self.centre, self.directions[: len(directions)] = every.mean(0).float(), directions.float()


class SimilarityHead(Head):
    def __init__(self, folder: Path, card: Card, trunk: Trunk) -> None:
        self.card, self.whitener = card, Whitener(trunk.encoder.geometry.hidden_width)
        load_state(self.whitener, unpack(read_weights(folder), {}), folder)
        self.whitener.to(trunk.runtime.device)

    def read(self, states: States, excerpts: Sequence[Excerpt]) -> list[Arrays]:
        per_window = zip(self.whitener(window_means(states)).cpu().numpy(), excerpts, strict=True)
        return [{"sums": mean[None] * len(excerpt.window.owns)} for mean, excerpt in per_window]

    def embedding(self, arrays: Arrays) -> Embedding:
        total = arrays["sums"].sum(0, dtype=np.float64)
        return Embedding(tuple((total / np.linalg.norm(total)).tolist()), self.card.version)
