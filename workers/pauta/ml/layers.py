"""A BERT layer over packed windows: their tokens lie end to end, so no work goes into padding."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, groupby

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


class _Loaded(nn.Linear):
    def reset_parameters(self) -> None:
        """Its weights always come from a file. Even on the meta device, drawing random ones slows the start."""


class FeedForward(nn.Module):
    def __init__(self, hidden_width: int, inner_width: int) -> None:
        super().__init__()
        self.up = _Loaded(hidden_width, inner_width)
        self.activation = nn.GELU()
        self.down = _Loaded(inner_width, hidden_width)

    def forward(self, hidden: Tensor) -> Tensor:
        output: Tensor = self.down(self.activation(self.up(hidden)))
        return output


class Layer(nn.Module):
    def __init__(self, geometry: Geometry) -> None:
        super().__init__()
        width = geometry.hidden_width
        self.n_heads = geometry.n_heads
        self.projection: nn.Module = _Loaded(width, 3 * width)  # Queries, keys and values.
        self.merge: nn.Module = _Loaded(width, width)
        self.attention_norm = nn.LayerNorm(width, geometry.norm_epsilon)
        self.feed_forward: nn.Module = FeedForward(width, geometry.inner_width)
        self.output_norm = nn.LayerNorm(width, geometry.norm_epsilon)
        self.dropout = nn.Dropout(0.1)

    def forward(self, hidden: Tensor, lengths: Sequence[int], only: Selection | None = None) -> Tensor:
        """The next states of all the tokens, or `only` of those that something will read."""
        queries, keys, values = self.projection(hidden).unflatten(1, (3, self.n_heads, -1)).unbind(1)
        if only:
            queries, hidden = queries[only.rows], hidden[only.rows]
        return self._finish(hidden, _attend(queries, keys, values, only.counts if only else lengths, lengths))

    def first_tokens(self, hidden: Tensor, lengths: Sequence[int]) -> tuple[Tensor, Tensor]:
        """The next state of each window's first token, and the attention it pays to each token, a row a window.

        With one query a window, the key and value matrices can be applied to the query and to the weighted sum
        rather than to every token. The result is the same, for about a two-hundredth of the work.
        """
        assert isinstance(self.projection, nn.Linear)
        to_query, to_key, to_value = self.projection.weight.unflatten(0, (3, self.n_heads, -1))
        query_bias, _, value_bias = self.projection.bias.unflatten(0, (3, self.n_heads, -1))
        edges = window_edges(tuple(lengths), hidden.device)[:, None]
        rows = edges[:-1] + torch.arange(max(lengths), device=hidden.device)
        windows = functional.embedding(rows.minimum(edges[1:] - 1), hidden).float()
        firsts = windows[:, 0]
        queries = (firsts @ to_query.mT + query_bias[:, None]) / to_query.shape[1] ** 0.5
        scores = (queries @ to_key).transpose(0, 1) @ windows.mT
        attention = scores.masked_fill((rows >= edges[1:])[:, None], -torch.inf).softmax(-1)
        sums = (attention @ windows).transpose(0, 1)
        context = (sums @ to_value.mT + value_bias[:, None]).transpose(0, 1).flatten(1)
        return self._finish(firsts, context), attention.mean(1)

    def _finish(self, hidden: Tensor, context: Tensor) -> Tensor:
        hidden = self.attention_norm(self.dropout(self.merge(context)).add_(hidden))
        output: Tensor = self.output_norm(self.dropout(self.feed_forward(hidden)).add_(hidden))
        return output


@lru_cache(maxsize=32)
def window_edges(lengths: tuple[int, ...], device: torch.device) -> Tensor:
    """The row at which each window starts, and then the end of the last."""
    return torch.tensor([0, *accumulate(lengths)], dtype=torch.int32, device=device)


def _attend(
    queries: Tensor, keys: Tensor, values: Tensor, query_counts: Sequence[int], lengths: Sequence[int]
) -> Tensor:
    """Attention within each window. Only a GPU has one kernel for windows of all lengths."""
    if queries.is_cuda and queries.dtype == torch.bfloat16 and len(queries):
        from torch.nn.attention.varlen import varlen_attn

        query_edges, key_edges = (window_edges(tuple(each), queries.device) for each in (query_counts, lengths))
        context = varlen_attn(queries, keys, values, query_edges, key_edges, max(query_counts), max(lengths))
        assert isinstance(context, Tensor)
        return context.flatten(1)
    runs = list(_attend_by_shape(queries, keys, values, query_counts, lengths))
    return runs[0] if len(runs) == 1 else torch.cat(runs)


def _attend_by_shape(
    queries: Tensor, keys: Tensor, values: Tensor, query_counts: Sequence[int], lengths: Sequence[int]
) -> Iterator[Tensor]:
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
