"""Overlapping windows, as in "No Argument Left Behind: Overlapping Chunks for Faster Processing of Arbitrarily Long
Legal Texts"."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from pauta.ml.tokens import Tokens

Coverage = Literal["whole", "ends", "first"]

PAPER_OVERLAP = 205


@dataclass(frozen=True, slots=True)
class Window:
    """A run of tokens. It tags the ones it `owns`: each token has one owner, the window that sees most around it."""

    tokens: range
    owns: range


@dataclass(frozen=True, slots=True)
class Excerpt:
    """One window of a document."""

    tokens: Tokens
    window: Window

    def __len__(self) -> int:
        return len(self.window.tokens) + 2

    @property
    def ids(self) -> NDArray[np.int32]:
        return self.tokens.ids[self.window.tokens.start : self.window.tokens.stop]

    @property
    def shapes(self) -> NDArray[np.int8]:
        shapes = np.zeros(len(self), dtype=np.int8)
        shapes[1:-1] = self.tokens.shapes[self.window.tokens.start : self.window.tokens.stop]
        return shapes

    @property
    def word_rows(self) -> NDArray[np.intp]:
        """Where the words it owns begin, counting the special token in front."""
        owns = self.window.owns
        return (
            np.flatnonzero(self.tokens.begins_word[owns.start : owns.stop]) + owns.start - self.window.tokens.start + 1
        )


def window_starts(n_tokens: int, size: int, overlap: int) -> range:
    """Where each window begins. Neighbours share `overlap // 2` tokens."""
    shared = overlap // 2
    return range(0, max(n_tokens - shared, 1) if n_tokens else 0, size - shared)


def cut_windows(n_tokens: int, size: int, overlap: int) -> list[Window]:
    starts = window_starts(n_tokens, size, overlap)
    borders = [0, *(start + overlap // 4 for start in starts[1:]), n_tokens]
    return [
        Window(range(start, min(start + size, n_tokens)), range(borders[index], borders[index + 1]))
        for index, start in enumerate(starts)
    ]


def excerpts(tokens: Tokens, size: int, overlap: int) -> list[Excerpt]:
    return [Excerpt(tokens, window) for window in cut_windows(len(tokens), size, overlap)]


def covered(n_windows: int, coverage: Coverage) -> list[int]:
    """The windows a model reads: all for uBERT, the first 7 and last 8 for BERT+LSTM, or the first alone."""
    every = list(range(n_windows))
    if coverage == "first":
        return every[:1]
    return every[:7] + every[7:][-8:] if coverage == "ends" else every
