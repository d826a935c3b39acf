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

from pauta.ml.cache import digest
from pauta.ml.fit import Course, fit
from pauta.ml.states import Ids, StateCache
from pauta.ml.train_windows import BATCH_DOCUMENTS, document_vectors, standardize
from pauta.ml.ubert import Ubert

_LEAST_SPREAD = 0.1  # Of log-odds. Stretching a model that barely moves would magnify its rounding errors.


@dataclass(frozen=True, slots=True)
class Case:
    windows: list[Ids]
    label: int


def train_ubert(
    ubert: Ubert, train: Sequence[Case], dev: Sequence[Case], states: StateCache, epochs: int, rate: float, seed: int
) -> None:
    """Keeps the epoch that ranks the dev split best."""
    device = states.trunk.runtime.device
    standardize(ubert, [case.windows for case in train], states)
    share = np.mean([case.label for case in train])
    balance = torch.tensor((1 - share) / share, device=device)

    def loss(batch: list[Case]) -> Tensor:
        labels = torch.tensor([float(case.label) for case in batch], device=device)
        return functional.binary_cross_entropy_with_logits(_logits(ubert, batch, states), labels, pos_weight=balance)

    def dev_score() -> float:
        return float(roc_auc_score([case.label for case in dev], predict_logits(ubert, dev, states)))

    course = Course(train, lambda _: 1, BATCH_DOCUMENTS, loss, {"layer": rate, "": 3 * rate}, epochs, seed, dev_score)
    data = [digest(case.label, [window.tobytes() for window in case.windows]) for case in (*train, *dev)]
    fit(ubert, course, states.trunk.runtime, digest(states.prefix, ubert.design, data, epochs, rate, seed))


@torch.no_grad()
def predict_logits(ubert: Ubert, cases: Sequence[Case], states: StateCache) -> NDArray[np.float32]:
    batches = (cases[first : first + BATCH_DOCUMENTS] for first in range(0, len(cases), BATCH_DOCUMENTS))
    return torch.cat([_logits(ubert.eval(), batch, states) for batch in batches]).cpu().numpy()


def calibrate(logits: dict[str, NDArray[np.float32]], labels: Sequence[int]) -> dict[str, float]:
    """Platt scaling of one or more models' log-odds. Weights are positive, so the map is strictly increasing, and a
    model with no skill is shrunk until every score is close to the base rate."""
    columns = np.stack(list(logits.values()), axis=1).astype(float)
    spread = columns.std(0).clip(min=_LEAST_SPREAD)
    useful = np.ones(len(logits), dtype=bool)
    weights = np.zeros(len(logits))
    while useful.any():
        weights[useful] = LogisticRegression().fit((columns / spread)[:, useful], labels).coef_[0]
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
    logits: Tensor = ubert(document_vectors(ubert, [case.windows for case in cases], states))
    return logits.float()
