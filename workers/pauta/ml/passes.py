"""One pass of an encoder over some documents' windows, for all the heads that can share it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import islice

import numpy as np

from pauta.ml.heads import Arrays, Head
from pauta.ml.runtime import Runtime
from pauta.ml.tokens import Splitter, Tokens
from pauta.ml.trunk import Trunk
from pauta.ml.windows import Excerpt, excerpts, window_starts

Part = tuple[int, int]  # This one, of so many.
WHOLE: Part = 0, 1


class Pass(ABC):
    def __init__(self, splitter: Splitter, window_size: int, overlap: int, runtime: Runtime) -> None:
        self.window_size, self.overlap, self.runtime = window_size, overlap, runtime
        self.split = lru_cache(maxsize=2)(splitter.split)  # A long document comes back for each of its slices.

    @abstractmethod
    def _read(self, heads: Sequence[Head], batch: list[Excerpt]) -> list[Arrays]: ...

    def count_windows(self, tokens: Tokens) -> int:
        return len(window_starts(len(tokens), self.window_size, self.overlap))

    def read(self, texts: Sequence[str], heads: Sequence[Head], part: Part = WHOLE) -> Iterator[tuple[Tokens, Arrays]]:
        """Each text's tokens and arrays. Batches run across texts, and go on while the caller handles a result."""
        cut: list[tuple[Tokens, int]] = []

        def windows() -> Iterator[Excerpt]:
            for tokens in self.runtime.beside(self.split, texts):
                every = excerpts(tokens, self.window_size, self.overlap)
                own = every[len(every) * part[0] // part[1] : len(every) * (part[0] + 1) // part[1]]
                cut.append((tokens, len(own)))
                yield from own

        results = self.runtime.map(partial(self._read, heads), windows())
        ahead: list[Arrays] = []
        for index in range(len(texts)):
            if index == len(cut):  # Drawing a result is what makes the next text be cut.
                ahead += islice(results, 1)
            tokens, count = cut[index]
            ahead += islice(results, max(count - len(ahead), 0))
            yield tokens, joined(ahead[:count])
            del ahead[:count]


class SharedPass(Pass):
    def __init__(self, trunk: Trunk, overlap: int) -> None:
        super().__init__(trunk.encoder.splitter, trunk.encoder.geometry.window_size, overlap, trunk.runtime)
        self.trunk = trunk

    def _read(self, heads: Sequence[Head], batch: list[Excerpt]) -> list[Arrays]:
        states = self.trunk.read([excerpt.ids for excerpt in batch], {head.card.depth for head in heads})
        by_head = [head.read(states[head.card.depth], batch) for head in heads]
        return [{name: array for own in window for name, array in own.items()} for window in zip(*by_head, strict=True)]


def joined(parts: Sequence[Arrays]) -> Arrays:
    names = {name for part in parts for name in part}
    return {name: np.concatenate([part[name] for part in parts if name in part]) for name in names}
