"""A BERT layer over packed windows: their tokens lie end to end, so no work goes into padding."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import torch
from torch import Tensor, nn
from torch.nn import functional


@dataclass(frozen=True, slots=True)
class Geometry:
    hidden_width: int
    inner_width: int
    n_heads: int
    n_layers: int
    norm_epsilon: float
    window_size: int


@dataclass(frozen=True, slots=True)
class Selection:
    """Some of the packed tokens: their rows, and how many each window has."""

    rows: Tensor
    counts: Sequence[int]


class FeedForward(nn.Module):
    def __init__(self, hidden_width: int, inner_width: int) -> None:
        super().__init__()
        self.up = nn.Linear(hidden_width, inner_width)
        self.activation = nn.GELU()
        self.down = nn.Linear(inner_width, hidden_width)

    def forward(self, hidden: Tensor) -> Tensor:
        output: Tensor = self.down(self.activation(self.up(hidden)))
        return output


class Layer(nn.Module):
    def __init__(self, geometry: Geometry) -> None:
        super().__init__()
        width = geometry.hidden_width
        self.n_heads = geometry.n_heads
        self.projection: nn.Module = nn.Linear(width, 3 * width)  # Queries, keys and values.
        self.merge: nn.Module = nn.Linear(width, width)
        self.attention_norm = nn.LayerNorm(width, geometry.norm_epsilon)
        self.feed_forward: nn.Module = FeedForward(width, geometry.inner_width)
        self.output_norm = nn.LayerNorm(width, geometry.norm_epsilon)
        self.dropout = nn.Dropout(0.1)

    def forward(self, hidden: Tensor, lengths: Sequence[int], only: Selection | None = None) -> Tensor:
        """The next states of all the tokens, or `only` of those that something will read."""
        queries, keys, values = self.projection(hidden).unflatten(1, (3, self.n_heads, -1)).unbind(1)
        if only:
            queries, hidden = queries[only.rows], hidden[only.rows]
        runs = list(_attend(queries, keys, values, only.counts if only else lengths, lengths))
        return self._finish(hidden, runs[0] if len(runs) == 1 else torch.cat(runs))

    def first_tokens(self, hidden: Tensor, lengths: Sequence[int]) -> tuple[Tensor, list[Tensor]]:
        """The next state of each window's first token, and the attention it pays to each token.

        With one query a window, the key and value matrices can be applied to the query and to the weighted sum
        rather than to every token. The result is the same, for about a two-hundredth of the work.
        """
        assert isinstance(self.projection, nn.Linear)
        to_query, to_key, to_value = self.projection.weight.unflatten(0, (3, self.n_heads, -1))
        query_bias, _, value_bias = self.projection.bias.unflatten(0, (3, self.n_heads, -1))
        windows = hidden.split(list(lengths))
        firsts = torch.stack([window[0] for window in windows])
        queries = (firsts @ to_query.mT + query_bias[:, None]) / to_query.shape[1] ** 0.5
        probes = (queries @ to_key).unbind(1)
        attention = [(probe @ window.T).softmax(-1) for probe, window in zip(probes, windows, strict=True)]
        sums = torch.stack([weights @ window for weights, window in zip(attention, windows, strict=True)], dim=1)
        context = (sums @ to_value.mT + value_bias[:, None]).transpose(0, 1).flatten(1)
        return self._finish(firsts, context), [weights.mean(0) for weights in attention]

    def _finish(self, hidden: Tensor, context: Tensor) -> Tensor:
        hidden = self.attention_norm(self.dropout(self.merge(context)).add_(hidden))
        output: Tensor = self.output_norm(self.dropout(self.feed_forward(hidden)).add_(hidden))
        return output


def _attend(
    queries: Tensor, keys: Tensor, values: Tensor, query_counts: Sequence[int], lengths: Sequence[int]
) -> Iterator[Tensor]:
    """Attention within each window: one kernel call for each run of windows of the same shape."""
    query_row = key_row = 0
    for (n_queries, n_keys), run in groupby(zip(query_counts, lengths, strict=True)):
        n_windows = len(list(run))
        query, key, value = (
            rows[start : start + n_windows * count].unflatten(0, (n_windows, count)).transpose(1, 2)
            for rows, start, count in (
                (queries, query_row, n_queries),
                (keys, key_row, n_keys),
                (values, key_row, n_keys),
            )
        )
        yield functional.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2).flatten(0, 1)
        query_row += n_windows * n_queries
        key_row += n_windows * n_keys
