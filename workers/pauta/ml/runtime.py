"""Where the models run, in what precision, and how windows are batched there."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, Literal

import torch

from pauta.errors import InputError

Precision = Literal["int8", "bf16", "fp32"]

_GPU_BATCH_TOKENS = 65_536
_TEXT_THREADS = 4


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
            _prefer_onednn_on_amd()
            cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
            return cls(cache, chosen, "fp32" if exact else "int8", threads or cores, batch_tokens=0)
        torch.backends.cuda.enable_cudnn_sdp(False)  # It plans anew for each shape, and no two batches have one.
        fast = not exact and torch.cuda.is_bf16_supported(including_emulation=False)
        return cls(cache, chosen, "bf16" if fast else "fp32", 2, _GPU_BATCH_TOKENS)

    @property
    def dtype(self) -> torch.dtype:
        return torch.bfloat16 if self.precision == "bf16" else torch.float32

    def map[Job: Sized, Result](
        self, read: Callable[[list[Job]], list[Result]], windows: Iterable[Job]
    ) -> Iterator[Result]:
        """A result for each window, in order. `windows` is drawn on only a few batches ahead of the results."""
        return chain.from_iterable(_ahead(partial(self._read, read), self._batches(windows), self.threads))

    def beside[Job, Result](self, work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
        """Work on text, in order. It takes threads of its own only where a GPU would otherwise wait for it."""
        return map(work, jobs) if self.device.type == "cpu" else _ahead(work, jobs, _TEXT_THREADS)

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


def _ahead[Job, Result](work: Callable[[Job], Result], jobs: Iterable[Job], threads: int) -> Iterator[Result]:
    with ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,)) as pool:
        running: deque[Future[Result]] = deque()
        for job in jobs:
            running.append(pool.submit(work, job))
            if len(running) > 2 * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def _prefer_onednn_on_amd() -> None:
    """There MKL multiplies floats at half oneDNN's speed. Allowing bf16 is torch's switch between the two; oneDNN
    takes up the offer only with Intel's AMX, so the products stay fp32."""
    processor: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    if "AMD" in processor.get("cpu_name", "") and not processor.get("amx_bf16"):
        torch.backends.mkldnn.matmul.fp32_precision = "bf16"  # type: ignore[attr-defined]


def _device(name: str) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    available = ["cpu", *(["cuda"] if torch.cuda.is_available() else [])]
    available += [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    if name not in available:
        raise InputError(f"There is no device {name!r} here. Set PAUTA_DEVICE to auto or {' or '.join(available)}.")
    return torch.device(name)
