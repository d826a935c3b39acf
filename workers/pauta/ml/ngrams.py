"""A linear model on hashed n-grams. It holds no vocabulary, so no word of the training text is stored."""

import re
import unicodedata
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_BUCKETS = 2**18
_LONGEST = 3
_STEM = re.compile(r"(\w[\w\u0300-\u036f]*)|[.;]")
_STEM_LETTERS = 6
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, slots=True)
class Ngrams:
    """`emphasis` scales each bucket by how far its frequency differs between the outcomes, as in NB-SVM."""

    emphasis: Floats
    weights: Floats

    def influence(self, text: str) -> tuple[NDArray[np.int64], Floats]:
        """Where each n-gram starts, and its share of the log-odds. Repeats of one n-gram divide its share."""
        starts, buckets = _hashed(text)
        counts = np.bincount(buckets, minlength=_BUCKETS)[buckets]
        norm = np.sqrt((self.emphasis[buckets].astype(float) ** 2 / counts).sum()) or 1.0
        return starts, (self.emphasis[buckets] * self.weights[buckets] / counts / norm).astype(np.float32)


def train_ngrams(texts: Sequence[str], labels: Sequence[int]) -> Ngrams:
    from scipy.sparse import csr_matrix
    from sklearn.linear_model import LogisticRegression
    from sklearn.preprocessing import normalize

    rows = [np.unique(_hashed(text)[1]).astype(np.int32) for text in texts]
    counts = np.ones((2, _BUCKETS))
    for row, label in zip(rows, labels, strict=True):
        counts[label, row] += 1
    seen_twice = counts.sum(0) >= 4
    shares = counts / counts[:, seen_twice].sum(1, keepdims=True).clip(min=1)
    emphasis = ((np.abs(np.log(shares[1] / shares[0])) + 0.25) * seen_twice).astype(np.float32)
    buckets = np.concatenate(rows)
    features = csr_matrix((emphasis[buckets], buckets, np.cumsum([0, *map(len, rows)])), (len(rows), _BUCKETS))
    model = LogisticRegression(alpha=0.1, class_weight="balanced", max_iter=1000)
    return Ngrams(emphasis, model.fit(normalize(features), labels).coef_[0].astype(np.float32))


def _hashed(text: str) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Stored models depend on these buckets, so they must never change."""
    found = np.fromiter(((match.start(), _stem_hash(match[0])) for match in _STEM.finditer(text)), (np.int64, 2))
    starts, stems = found[:, 0], found[:, 1].astype(np.uint64)
    grams = [stems * _MIXER]
    for length in range(1, _LONGEST):
        grams.append((grams[-1][:-1] + stems[length:]) * _MIXER)
    buckets = np.concatenate(grams) >> np.uint64(64 - _BUCKETS.bit_length() + 1)
    return np.concatenate([starts[: len(gram)] for gram in grams]), buckets.astype(np.int64)


def _stem_hash(word: str) -> int:
    return zlib.crc32(unicodedata.normalize("NFKC", word).lower()[:_STEM_LETTERS].encode())
