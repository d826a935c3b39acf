"""Training uBERT's last layer, reader and classifier on the trunk's cached output."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from torch import Tensor
from torch.nn import functional
from torch.utils.checkpoint import checkpoint

from pauta.ml.cache import digest
from pauta.ml.fit import Course, fit
from pauta.ml.states import Ids, StateCache
from pauta.ml.ubert import Ubert
from pauta.ml.windows import Coverage, covered, excerpts

_BATCH_DOCUMENTS = 16
_WINDOWS_AT_ONCE = 64
_WINDOWS_FOR_STATISTICS = 1024


@dataclass(frozen=True, slots=True)
class Case:
    windows: list[Ids]
    label: int


def as_case(text: str, label: int, states: StateCache, overlap: int, coverage: Coverage) -> Case:
    encoder = states.trunk.encoder
    every = excerpts(encoder.splitter.split(text if text.strip() else "."), encoder.geometry.window_size, overlap)
    return Case([every[index].ids for index in covered(len(every), coverage)], label)


def train_ubert(
    ubert: Ubert, train: Sequence[Case], dev: Sequence[Case], states: StateCache, epochs: int, rate: float, seed: int
) -> None:
    """Keeps the epoch that ranks the dev split best."""
    device = states.trunk.runtime.device
    _standardize(ubert.to(device), train, states)
    share = np.mean([case.label for case in train])
    balance = torch.tensor((1 - share) / share, device=device)

    def loss(batch: list[Case]) -> Tensor:
        labels = torch.tensor([float(case.label) for case in batch], device=device)
        return functional.binary_cross_entropy_with_logits(_logits(ubert, batch, states), labels, pos_weight=balance)

    def dev_score() -> float:
        return float(roc_auc_score([case.label for case in dev], predict_logits(ubert, dev, states)))

    course = Course(train, lambda _: 1, _BATCH_DOCUMENTS, loss, {"layer": rate, "": 3 * rate}, epochs, seed, dev_score)
    data = [digest(case.label, [window.tobytes() for window in case.windows]) for case in (*train, *dev)]
    fit(ubert, course, states.trunk.runtime, digest(states.prefix, ubert.design, data, epochs, rate, seed))


@torch.no_grad()
def predict_logits(ubert: Ubert, cases: Sequence[Case], states: StateCache) -> NDArray[np.float32]:
    batches = (cases[first : first + _BATCH_DOCUMENTS] for first in range(0, len(cases), _BATCH_DOCUMENTS))
    return torch.cat([_logits(ubert.eval(), batch, states) for batch in batches]).cpu().numpy()


def calibrate(logits: dict[str, NDArray[np.float32]], labels: Sequence[int]) -> dict[str, float]:
    """Platt scaling of one or more models' log-odds. Weights are positive, so the map is strictly increasing, and a
    model with no skill is shrunk until every score is close to the base rate."""
    columns = np.stack(list(logits.values()), axis=1).astype(float)
    spread = columns.std(0).clip(min=1e-6)
    useful = np.ones(len(logits), dtype=bool)
    weights = np.zeros(len(logits))
    while useful.any():
        weights[useful] = LogisticRegression(C=1).fit((columns / spread)[:, useful], labels).coef_[0]
        if (weights[useful] > 0).all():
            break
        useful &= weights > 0
    weights = weights.clip(min=1e-3) / spread
    intercept = _intercept(columns @ weights, float(np.mean(labels)))
    return dict(zip(logits, weights.tolist(), strict=True)) | {"intercept": intercept}


def _intercept(logits: NDArray[np.float64], base_rate: float) -> float:
    from scipy.optimize import brentq
    from scipy.special import expit

    reach = float(np.abs(logits).max()) + 30
    return float(brentq(lambda shift: expit(logits + shift).mean() - base_rate, -reach, reach))


def _logits(ubert: Ubert, cases: Sequence[Case], states: StateCache) -> Tensor:
    vectors = _vectors(ubert, [window for case in cases for window in case.windows], states)
    logits: Tensor = ubert(vectors.split([len(case.windows) for case in cases]))
    return logits.float()


def _vectors(ubert: Ubert, windows: list[Ids], states: StateCache) -> Tensor:
    """With many windows, each group's states are dropped and read again for the gradient, to bound memory."""

    def group(first: int) -> Tensor:
        return ubert.window_vectors(states.get(windows[first : first + _WINDOWS_AT_ONCE]))[0]

    firsts = range(0, len(windows), _WINDOWS_AT_ONCE)
    if len(firsts) <= 4 or not torch.is_grad_enabled():
        return torch.cat([group(first) for first in firsts])
    return torch.cat([checkpoint(group, first, use_reentrant=False) for first in firsts])


@torch.no_grad()
def _standardize(ubert: Ubert, train: Sequence[Case], states: StateCache) -> None:
    windows = [window for case in train for window in case.windows]
    vectors = _vectors(ubert.eval(), windows[:: max(len(windows) // _WINDOWS_FOR_STATISTICS, 1)], states)
    spread = vectors.std(0)
    # Training moves the last layer's output by far more than it varies at first, so it is not blown up.
    spread[-len(ubert.layer.output_norm.weight) :].clamp_(min=0.3)
    ubert.centre, ubert.spread = vectors.mean(0), spread.clamp(min=1e-3)
