"""The entity tagger: layers of its own on the frozen trunk, and a tag and a role for each word."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from pauta.ml.encoder import Encoder
from pauta.ml.labels import ROLES, tag_names
from pauta.ml.layers import Selection
from pauta.ml.tokens import N_SHAPES
from pauta.ml.windows import Excerpt


def select_words(excerpts: Sequence[Excerpt], device: torch.device) -> Selection:
    rows = [excerpt.word_rows for excerpt in excerpts]
    offsets = np.cumsum([0, *map(len, excerpts)])
    packed = np.concatenate([own + offset for own, offset in zip(rows, offsets, strict=False)])
    return Selection(torch.from_numpy(packed).to(device), [len(own) for own in rows])


class Tagger(nn.Module):
    """Its layers start as the encoder's own from above the branch point. The last one runs only for words' first
    tokens."""

    def __init__(self, encoder: Encoder, depth: int, n_layers: int, labels: list[str]) -> None:
        super().__init__()
        width = encoder.geometry.hidden_width
        self.labels = labels
        self.shapes = nn.Parameter(torch.zeros(N_SHAPES, width))
        self.layers = nn.ModuleList(encoder.layer(depth + index) for index in range(n_layers))
        self.tags = nn.Linear(width, len(tag_names(labels)))
        self.roles = nn.Linear(width, len(ROLES))

    def pretrained(self) -> dict[str, Tensor]:
        """Before any weights are loaded: the encoder's own, from which the stored ones are measured."""
        return self.layers.state_dict(prefix="layers.")

    def forward(self, hidden: Tensor, excerpts: Sequence[Excerpt]) -> tuple[Tensor, Tensor]:
        """Log-probabilities of tags and of roles, a row for each word that the excerpts own."""
        lengths = [len(excerpt) for excerpt in excerpts]
        shapes = torch.from_numpy(np.concatenate([excerpt.shapes for excerpt in excerpts])).to(hidden.device).long()
        hidden = hidden + self.shapes.to(hidden.dtype).index_select(0, shapes)
        *lower, last = self.layers
        for layer in lower:
            hidden = layer(hidden, lengths)
        words = last(hidden, lengths, select_words(excerpts, hidden.device)).float()
        return self.tags(words).log_softmax(-1), self.roles(words).log_softmax(-1)
