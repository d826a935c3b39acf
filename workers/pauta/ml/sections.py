"""Sections: the trunk's mean state of each sentence, read in both directions by an LSTM."""

import re
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import get_args

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from pauta.ml.card import Card
from pauta.ml.heads import Arrays, Head, load_state, rows
from pauta.ml.tokens import Tokens
from pauta.ml.trunk import States, Trunk
from pauta.ml.weights import read_weights, unpack
from pauta.ml.windows import Excerpt
from pauta.records import Section, SectionLabel

SECTIONS: tuple[SectionLabel, ...] = get_args(SectionLabel)

_WIDTH = 192
_LETTER = re.compile(r"[^\W\d]")


class Projection(nn.Module):
    """It is affine, so projecting pieces and then averaging them is the same as projecting their sentence."""

    centre: Tensor
    spread: Tensor

    def __init__(self, hidden_width: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(hidden_width))
        self.register_buffer("spread", torch.ones(hidden_width))
        self.linear = nn.Sequential(nn.Dropout(0.4), nn.Linear(hidden_width, _WIDTH))

    def forward(self, means: Tensor) -> Tensor:
        projected: Tensor = self.linear((means - self.centre) / self.spread)
        return projected


class Sectioner(nn.Module):
    def __init__(self, hidden_width: int) -> None:
        super().__init__()
        self.projection = Projection(hidden_width)
        self.dropout = nn.Dropout(0.4)
        self.lstm = nn.LSTM(_WIDTH + 3, _WIDTH // 2, bidirectional=True)
        self.classifier = nn.Linear(2 * _WIDTH, len(SECTIONS))

    def forward(self, projected: Tensor, sizes: Tensor) -> Tensor:
        """Log-probabilities for one document's sentences, which have `sizes` tokens."""
        own, ends = self.dropout(functional.gelu(projected)), sizes.cumsum(0)
        place = torch.stack([sizes.log() / 2, 2 * ends / ends[-1], (ends[-1] - ends).log1p() / 3], dim=1) - 1
        context = self.dropout(self.lstm(torch.cat([own, place], dim=1))[0])
        logits: Tensor = self.classifier(torch.cat([own, context], dim=1))
        return logits.log_softmax(-1)


def piece_means(hidden: Tensor, excerpts: Sequence[Excerpt]) -> tuple[Tensor, list[NDArray[np.intp]]]:
    """The mean state of each piece that the windows own, and each window's pieces' sizes."""
    owned, sizes, offset = [], [], 0
    for excerpt in excerpts:
        owns, first = excerpt.window.owns, excerpt.window.tokens.start
        owned.append(np.arange(owns.start, owns.stop) + (offset + 1 - first))
        cuts = np.flatnonzero(excerpt.tokens.begins_piece[owns.start + 1 : owns.stop]) + 1
        sizes.append(np.diff(cuts, prepend=0, append=len(owns)))
        offset += len(excerpt)
    every = np.concatenate(sizes)
    members, starts = (torch.from_numpy(each).to(hidden.device) for each in (np.hstack(owned), every.cumsum() - every))
    return functional.embedding_bag(members, hidden, starts, mode="mean").float(), sizes


def by_sentence(
    pieces: Tensor, sizes: NDArray[np.intp], tokens: Tokens, starts: Sequence[int]
) -> tuple[Tensor, Tensor, list[int]]:
    """The mean, size and start of each sentence that has a token. A piece goes with its last token."""
    owners = np.searchsorted(starts, tokens.ends[sizes.cumsum() - 1] - 1, "right") - 1
    kept, firsts = np.unique(owners, return_index=True)
    weights, offsets = torch.from_numpy(sizes).float(), torch.from_numpy(firsts)
    sums = functional.embedding_bag(torch.arange(len(sizes)), pieces, offsets, mode="sum", per_sample_weights=weights)
    counts = torch.from_numpy(np.add.reduceat(sizes, firsts)).float()
    return sums / counts[:, None], counts, [starts[index] for index in kept.tolist()]


class SectionHead(Head):
    def __init__(self, folder: Path, card: Card, trunk: Trunk) -> None:
        self.card, self.model = card, Sectioner(trunk.encoder.geometry.hidden_width)
        load_state(self.model, unpack(read_weights(folder), {}), folder)
        self.model.projection.to(trunk.runtime.device)

    def read(self, states: States, excerpts: Sequence[Excerpt]) -> list[Arrays]:
        means, sizes = piece_means(states.hidden, excerpts)
        per_window = zip(rows(self.model.projection(means), [len(own) for own in sizes]), sizes, strict=True)
        return [{"pieces": pieces, "piece_sizes": own.astype(np.float32)} for pieces, own in per_window]

    def sections(self, text: str, tokens: Tokens, arrays: Arrays, sentence_starts: Sequence[int]) -> list[Section]:
        """In order, and together covering the text."""
        pieces, sizes = torch.tensor(arrays["pieces"]), arrays["piece_sizes"].astype(np.intp)
        projected, counts, starts = by_sentence(pieces, sizes, tokens, sentence_starts)
        labels = self.model(projected, counts).argmax(1).tolist()
        for index in reversed(range(len(starts) - 1)):
            if not _LETTER.search(text, starts[index], starts[index + 1]):  # A number goes with its paragraph.
                labels[index] = labels[index + 1]
        labelled = zip([0, *starts[1:]], labels, strict=True)
        runs = [next(run) for _, run in groupby(labelled, key=lambda sentence: sentence[1])]
        ends = [*(start for start, _ in runs[1:]), len(text)]
        return [Section(start, end, SECTIONS[label]) for (start, label), end in zip(runs, ends, strict=True)]
