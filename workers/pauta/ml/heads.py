"""Trained heads, loaded for use. Each turns windows into arrays, and a document's arrays into its result."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from pauta.errors import InputError
from pauta.ml.card import Card
from pauta.ml.decode import decode
from pauta.ml.encoder import Encoder
from pauta.ml.ngrams import Ngrams
from pauta.ml.tagger import Tagger
from pauta.ml.tokens import Tokens
from pauta.ml.trunk import States, Trunk
from pauta.ml.ubert import Design, Ubert
from pauta.ml.weights import read_weights, unpack
from pauta.ml.windows import Excerpt, covered, cut_windows
from pauta.records import Entity

Arrays = dict[str, NDArray[np.float32]]


@dataclass(frozen=True, slots=True)
class Score:
    """`influences` divide the log-odds among the places in the text at `positions`."""

    probability: float
    windows: int
    positions: NDArray[np.int64]
    influences: NDArray[np.float64]


def load_tagger(folder: Path, card: Card, encoder: Encoder) -> Tagger:
    tagger = Tagger(encoder, card.depth, card.head["layers"], card.head["labels"])
    load_state(tagger, unpack(read_weights(folder), tagger.pretrained()), folder)
    return tagger


class Head(ABC):
    card: Card

    @abstractmethod
    def read(self, states: States, excerpts: Sequence[Excerpt]) -> list[Arrays]:
        """Each window's arrays, under names that no other kind of head uses."""


class TaggerHead(Head):
    def __init__(self, folder: Path, card: Card, trunk: Trunk) -> None:
        self.card, self.tagger = card, load_tagger(folder, card, trunk.encoder)
        self.tagger.to(trunk.runtime.device)
        trunk.ready(list(self.tagger.layers), card.depth, card.version)  # type: ignore[arg-type]

    def read(self, states: States, excerpts: Sequence[Excerpt]) -> list[Arrays]:
        tags, roles = self.tagger(states.hidden, excerpts)
        counts = [len(excerpt.word_rows) for excerpt in excerpts]
        return [
            {"tags": own, "roles": their} for own, their in zip(rows(tags, counts), rows(roles, counts), strict=True)
        ]

    def entities(self, text: str, tokens: Tokens, arrays: Arrays) -> list[Entity]:
        return decode(text, tokens, self.tagger.labels, arrays["tags"], arrays["roles"])


class ReversalHead(Head):
    def __init__(self, folder: Path, card: Card, trunk: Trunk) -> None:
        self.card, self.window_size = card, trunk.encoder.geometry.window_size
        self.ubert = Ubert(trunk.encoder, card.depth, Design(**card.head["design"]))
        state = unpack(read_weights(folder), self.ubert.pretrained())
        linear = [state.pop(name).numpy() for name in ("ngrams.emphasis", "ngrams.weights") if name in state]
        self.ngrams = Ngrams(*linear) if linear else None
        load_state(self.ubert, state, folder)
        self.ubert.read_windows_on(trunk.runtime.device)

    def read(self, states: States, excerpts: Sequence[Excerpt]) -> list[Arrays]:
        vectors, attention = self.ubert.window_vectors(states)
        per_window = zip(vectors.cpu().numpy(), attention.cpu().numpy(), states.lengths, strict=True)
        return [{"vectors": vector[None], "attention": paid[1 : length - 1]} for vector, paid, length in per_window]

    def score(self, text: str, tokens: Tokens, arrays: Arrays) -> Score:
        blend = self.card.head["blend"]
        read = covered(len(arrays["vectors"]), self.ubert.design.coverage)
        logit, by_window = self._read_vectors(arrays["vectors"], read)
        positions, by_token = self._spread(tokens, by_window, arrays["attention"])
        total, influences = blend["intercept"] + blend["ubert"] * logit, blend["ubert"] * by_token
        if self.ngrams:
            starts, shares = self.ngrams.influence(text)
            total += blend["ngrams"] * float(shares.sum(dtype=np.float64))
            positions, influences = np.append(positions, starts), np.append(influences, blend["ngrams"] * shares)
        return Score(float(1 / (1 + np.exp(-np.clip(total, -30, 30)))), len(read), positions, influences)

    def _read_vectors(self, vectors: NDArray[np.float32], read: list[int]) -> tuple[float, NDArray[np.float64]]:
        """The log-odds, and each window's part in them: gradient times input, the average window being zero."""
        inputs = torch.tensor(vectors[read], requires_grad=True)
        with torch.enable_grad():
            logit = self.ubert([inputs])[0]
            (gradient,) = torch.autograd.grad(logit, inputs)
        by_window = np.zeros(len(vectors))
        by_window[read] = (gradient * inputs.detach()).sum(1).numpy()
        return float(logit.detach()), by_window

    def _spread(
        self, tokens: Tokens, by_window: NDArray[np.float64], attention: NDArray[np.float32]
    ) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """Divides each window's part among its tokens, by the attention they drew."""
        windows = [window.tokens for window in cut_windows(len(tokens), self.window_size, self.card.overlap)]
        owner = np.repeat(np.arange(len(windows)), [len(window) for window in windows])
        positions = np.concatenate([tokens.starts[window.start : window.stop] for window in windows])
        return positions.astype(np.int64), attention * (by_window / np.bincount(owner, attention).clip(min=1e-9))[owner]


def rows(packed: Tensor, counts: Sequence[int]) -> list[NDArray[np.float32]]:
    """Each window's rows, after a single copy from the device."""
    array = packed.float().cpu().numpy()
    return [array[start:end] for start, end in pairwise([0, *accumulate(counts)])]


def load_state(model: nn.Module, state: dict[str, Tensor], folder: Path) -> None:
    try:
        model.load_state_dict(state, assign=True)
    except RuntimeError:
        raise InputError(f"The weights in {folder} don't match its card. Copy or train the model again.") from None
    model.requires_grad_(False).eval()
