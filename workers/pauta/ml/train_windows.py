"""What training any window reader needs: its documents' window vectors, from the trunk's cached output."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.utils.checkpoint import checkpoint

from pauta.ml.states import Ids, StateCache
from pauta.ml.ubert import WindowReader
from pauta.ml.windows import Coverage, covered, excerpts

BATCH_DOCUMENTS = 16

_WINDOWS_AT_ONCE = 64
_WINDOWS_FOR_STATISTICS = 1024


def windows_of(text: str, states: StateCache, overlap: int, coverage: Coverage = "whole") -> list[Ids]:
    encoder = states.trunk.encoder
    every = excerpts(encoder.splitter.split(text if text.strip() else "."), encoder.geometry.window_size, overlap)
    return [every[index].ids for index in covered(len(every), coverage)]


def document_vectors(reader: WindowReader, documents: Sequence[list[Ids]], states: StateCache) -> Sequence[Tensor]:
    """With many windows, each group's states are dropped and read again for the gradient, to bound memory."""
    windows = [window for own in documents for window in own]

    def group(first: int) -> Tensor:
        return reader.window_vectors(states.get(windows[first : first + _WINDOWS_AT_ONCE]))[0]

    firsts = range(0, len(windows), _WINDOWS_AT_ONCE)
    if len(firsts) <= 4 or not torch.is_grad_enabled():
        vectors = [group(first) for first in firsts]
    else:
        vectors = [checkpoint(group, first, use_reentrant=False) for first in firsts]
    by_document: Sequence[Tensor] = torch.cat(vectors).split([len(own) for own in documents])
    return by_document


@torch.no_grad()
def standardize(reader: WindowReader, documents: Sequence[list[Ids]], states: StateCache) -> None:
    windows = [window for own in documents for window in own]
    sample = windows[:: max(len(windows) // _WINDOWS_FOR_STATISTICS, 1)]
    (vectors,) = document_vectors(reader.to(states.trunk.runtime.device).eval(), [sample], states)
    spread = vectors.std(0)
    # Training moves the last layer's output by far more than it varies at first, so it is not blown up.
    spread[-len(reader.layer.output_norm.weight) :].clamp_(min=0.3)
    reader.centre, reader.spread = vectors.mean(0), spread.clamp(min=1e-3)
