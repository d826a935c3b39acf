"""The trunk's output for training. It is computed once and kept on disk, as far as a budget allows."""

import contextlib
import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file, save
from torch import Tensor
from tqdm import tqdm

from pauta.ml import int8
from pauta.ml.cache import digest
from pauta.ml.trunk import States, Trunk

Ids = NDArray[np.int32]


class StateCache:
    """A file for each window, named by its tokens. Windows past the budget are encoded again whenever asked for."""

    def __init__(self, trunk: Trunk, depth: int, budget_gb: float) -> None:
        self.trunk, self.depth, self.budget = trunk, depth, budget_gb * 1e9
        trunk.reach(depth)
        self.folder = trunk.runtime.cache / "states"
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # Text can be recovered from its states.
        self.prefix = digest(trunk.encoder.folder.name, depth, trunk.runtime.precision, int8.SCHEME)

    def fill(self, windows: Sequence[Ids]) -> None:
        wanted, room = {}, self.budget
        for window in windows:
            file, size = self._file(window), (len(window) + 16) * self.trunk.encoder.geometry.hidden_width * 2
            if file not in wanted and size <= room:
                wanted[file], room = window, room - size
        self._evict(set(wanted), room)
        missing = {file: window for file, window in wanted.items() if not file.exists()}
        with tqdm(
            total=sum(map(len, missing.values())),
            desc="Encoding",
            unit="token",
            unit_scale=True,
            disable=not missing,
            mininterval=2,
        ) as bar:
            for file, tensors in zip(missing, self.trunk.runtime.map(self._encode, missing.values()), strict=True):
                partial = file.with_suffix(f".{os.getpid()}")
                partial.write_bytes(save(tensors))
                partial.replace(file)
                bar.update(len(missing[file]))

    def get(self, windows: Sequence[Ids]) -> States:
        found: dict[int, dict[str, Tensor]] = {}
        for index, window in enumerate(windows):
            with contextlib.suppress(FileNotFoundError):
                found[index] = load_file(self._file(window))
        if missing := [index for index in range(len(windows)) if index not in found]:
            encoded = self.trunk.runtime.map(self._encode, (windows[index] for index in missing))
            found.update(zip(missing, encoded, strict=True))
        hidden, firsts, means = (
            torch.cat([found[index][name] for index in range(len(windows))]).to(self.trunk.runtime.device).float()
            for name in ("hidden", "firsts", "means")
        )
        return States(hidden, [len(window) + 2 for window in windows], firsts, means)

    def _file(self, window: Ids) -> Path:
        return self.folder / f"{self.prefix}-{hashlib.sha256(window.tobytes()).hexdigest()[:32]}"

    def _encode(self, windows: list[Ids]) -> list[dict[str, Tensor]]:
        states = self.trunk.read(windows, [self.depth])[self.depth]
        parts = (
            states.hidden.half().cpu().split(states.lengths),
            states.firsts.cpu().split(1),
            states.means.cpu().split(1),
        )
        return [
            {"hidden": hidden.clone(), "firsts": firsts.clone(), "means": means.clone()}
            for hidden, firsts, means in zip(*parts, strict=True)
        ]

    def _evict(self, wanted: set[Path], room: float) -> None:
        """Other runs' files stay, newest first, in the room that this run leaves."""
        others = [(entry.stat(), entry) for entry in self.folder.iterdir() if entry not in wanted]
        for status, file in sorted(others, key=lambda other: -other[0].st_mtime):
            room -= status.st_size
            if room < 0:
                file.unlink(missing_ok=True)
