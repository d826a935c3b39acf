"""Where the models run, in what precision, and how windows are batched there."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import torch

from pauta.errors import InputError

Precision = Literal["int8", "bf16", "fp32"]

_GPU_BATCH_TOKENS = 65_536


@dataclass
class Runtime:
    """A CPU takes one window at a time on each of its threads: that is as fast as batching, and a result can't
    depend on its neighbours. A GPU takes batches of `batch_tokens`, from two threads so that it never waits."""

    cache: Path
    device: torch.device
    precision: Precision
    threads: int
    batch_tokens: int

    @classmethod
    def choose(cls, cache: Path, device: str = "auto", exact: bool = False, threads: int | None = None) -> "Runtime":
        chosen = _device(device)
        if chosen.type == "cpu":
            cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
            return cls(cache, chosen, "fp32" if exact else "int8", threads or cores, batch_tokens=0)
        fast = not exact and torch.cuda.is_bf16_supported(including_emulation=False)
        return cls(cache, chosen, "bf16" if fast else "fp32", 2, _GPU_BATCH_TOKENS)

    @property
    def dtype(self) -> torch.dtype:
        return torch.bfloat16 if self.precision == "bf16" else torch.float32

    def map[Job: Sized, Result](
        self, read: Callable[[list[Job]], list[Result]], windows: Iterable[Job]
    ) -> Iterator[Result]:
        """A result for each window, in order. `windows` is drawn on only a few batches ahead of the results."""
        with ThreadPoolExecutor(self.threads, initializer=torch.set_num_threads, initargs=(1,)) as pool:
            running: deque[Future[list[Result]]] = deque()
            for batch in self._batches(windows):
                running.append(pool.submit(self._read, read, batch))
                if len(running) > 2 * self.threads:
                    yield from running.popleft().result()
            while running:
                yield from running.popleft().result()

    def _batches[Job: Sized](self, windows: Iterable[Job]) -> Iterator[list[Job]]:
        batch: list[Job] = []
        n_tokens = 0
        for window in windows:
            if batch and n_tokens + len(window) > self.batch_tokens:
                yield batch
                batch, n_tokens = [], 0
            batch.append(window)
            n_tokens += len(window)
        if batch:
            yield batch

    def _read[Job: Sized, Result](self, read: Callable[[list[Job]], list[Result]], batch: list[Job]) -> list[Result]:
        # Windows of one length must lie side by side to share an attention call.
        order = sorted(range(len(batch)), key=lambda index: len(batch[index]))
        try:
            with torch.no_grad():
                results = dict(zip(order, read([batch[index] for index in order]), strict=True))
            return [results[index] for index in range(len(batch))]
        except torch.OutOfMemoryError:
            if len(batch) == 1:
                raise MemoryError("The device has no room for a single window.") from None
        self.batch_tokens = min(self.batch_tokens, sum(map(len, batch)) // 2)
        half = len(batch) // 2
        return self._read(read, batch[:half]) + self._read(read, batch[half:])


def _device(name: str) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    available = ["cpu", *(["cuda"] if torch.cuda.is_available() else [])]
    available += [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    if name not in available:
        raise InputError(f"There is no device {name!r} here. Set PAUTA_DEVICE to auto or {' or '.join(available)}.")
    return torch.device(name)
