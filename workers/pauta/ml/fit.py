"""The training loop of every head: AdamW on a One Cycle schedule, seeded, and resumable after a kill."""

import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from tqdm import tqdm

from pauta.ml.runtime import Runtime

CHECKPOINT_SECONDS = 120


@dataclass(frozen=True)
class Course[Item]:
    """What to learn. Parameters get the rate of the first prefix in `rates` that their name has. With `dev_score`,
    the epoch that scores highest is kept; without, the last."""

    items: Sequence[Item]
    size_of: Callable[[Item], int]
    batch_size: int
    loss: Callable[[list[Item]], Tensor]
    rates: dict[str, float]
    epochs: int
    seed: int
    dev_score: Callable[[], float] | None = None

    def batches(self, epoch: int) -> list[list[Item]]:
        batches: list[list[Item]] = []
        size = self.batch_size
        for item in random.Random(f"{self.seed} {epoch}").sample(self.items, len(self.items)):
            if size >= self.batch_size:
                batches.append([])
                size = 0
            batches[-1].append(item)
            size += self.size_of(item)
        return batches


def fit[Item](model: nn.Module, course: Course[Item], runtime: Runtime, run_key: str) -> None:
    """Trains `model` in place. A run with the same `run_key` takes up where a killed one stopped."""
    for parameter in model.parameters():
        parameter.data = parameter.data.to(runtime.device, copy=True)
    model.to(runtime.device).requires_grad_(True)
    torch.set_num_threads(runtime.threads)
    epochs = [course.batches(epoch) for epoch in range(course.epochs)]
    steps = [(batch, batch is batches[-1]) for batches in epochs for batch in batches]
    run = _Run(model, course.rates, len(steps), runtime.cache / "checkpoints" / run_key)
    with tqdm(total=len(steps), initial=run.step, desc="Training", unit="step", mininterval=2) as bar:
        for batch, ends_epoch in steps[run.step :]:
            torch.manual_seed(course.seed * 1_000_003 + run.step)
            model.train()
            with torch.autocast(runtime.device.type, torch.bfloat16, enabled=runtime.precision == "bf16"):
                loss = course.loss(batch)
            run.learn(loss)
            if ends_epoch and course.dev_score:
                model.eval()
                with torch.no_grad():
                    bar.set_postfix(dev=run.keep_if_best(course.dev_score()))
            run.save_if_due()
            bar.update()
    run.finish()


class _Run:
    def __init__(self, model: nn.Module, rates: dict[str, float], n_steps: int, file: Path) -> None:
        groups: dict[str, list[nn.Parameter]] = {prefix: [] for prefix in rates}
        for name, parameter in model.named_parameters():
            groups[next(prefix for prefix in rates if name.startswith(prefix))].append(parameter)
        self.model, self.file, self.saved_at = model, file, time.monotonic()
        self.optimizer = torch.optim.AdamW([{"params": group} for group in groups.values()], fused=True)
        self.schedule = torch.optim.lr_scheduler.OneCycleLR(
            self.optimizer, list(rates.values()), total_steps=n_steps + 20, pct_start=0.1, cycle_momentum=False
        )
        self.best: dict[str, Any] = {"score": -float("inf")}
        if file.exists():
            saved = torch.load(file, weights_only=True, map_location="cpu")
            for name, part in self._parts().items():
                part.load_state_dict(saved[name])
            self.best = saved["best"]

    @property
    def step(self) -> int:
        return self.schedule.last_epoch

    def learn(self, loss: Tensor) -> None:
        self.optimizer.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
        self.optimizer.step()
        self.schedule.step()

    def keep_if_best(self, score: float) -> float:
        if score > self.best["score"]:
            self.best = {
                "score": score,
                "state": {key: value.clone() for key, value in self.model.state_dict().items()},
            }
        return score

    def save_if_due(self) -> None:
        if time.monotonic() - self.saved_at >= CHECKPOINT_SECONDS:
            self.file.parent.mkdir(parents=True, exist_ok=True)
            partial = self.file.with_suffix(".partial")
            torch.save({name: part.state_dict() for name, part in self._parts().items()} | {"best": self.best}, partial)
            partial.replace(self.file)
            self.saved_at = time.monotonic()

    def finish(self) -> None:
        if "state" in self.best:
            self.model.load_state_dict(self.best["state"])
        self.model.requires_grad_(False).eval()
        self.file.unlink(missing_ok=True)

    def _parts(self) -> dict[str, Any]:
        return {"model": self.model, "optimizer": self.optimizer, "schedule": self.schedule}
