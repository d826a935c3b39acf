"""Layers with 8-bit matrix products, on oneDNN's CPU kernels.

Scales are fixed once, from sample text, so a window's result never depends on any other window. BERT has a few huge
channels that would use up the whole 8-bit range. Inputs are rescaled channel by channel, as in SmoothQuant, and the
few extreme neurons of each feed-forward block stay in floating point, as in LLM.int8().
"""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn import functional

from pauta.ml.layers import Layer

SCHEME = 1  # Part of the cache key: raise it with any change here.
Tensors = dict[str, Tensor]

_WEIGHT_LIMIT = 63  # Seven bits: without VNNI, x86 adds pairs of products in 16 bits, which eight would overflow.
_SMOOTHING = 0.65
_HEADROOM = 1.15
_GELU_ZERO = 6  # The byte that stands for zero, so that GELU's outputs from -0.17 to 7 fit.
_GELU_STEP = 0.17 / _GELU_ZERO
_EXACT_SHARE = 48  # One neuron in this many stays in floating point.
_AS_FLOATS: tuple[object, ...] = (1.0, 0, torch.float32, "none", [], "")
_AS_GELU_BYTES: tuple[object, ...] = (_GELU_STEP, _GELU_ZERO, None, "gelu", [], "none")
_PRODUCTS = ("projection", "merge", "feed_forward.up", "feed_forward.down")


def quantize(layer: Layer, run: Callable[[], Tensor]) -> tuple[Tensors, Tensor]:
    """The layer's 8-bit form, scaled to what it meets during `run`; and the result of `run`."""
    ranges: Tensors = {}

    def record(name: str, _: nn.Module, inputs: tuple[Tensor]) -> None:
        # Half precision hides the last bits, in which processors differ.
        ranges[name] = torch.stack([inputs[0].amin(0), inputs[0].amax(0), inputs[0].mean(0)]).half().float()

    hooks = [layer.get_submodule(name).register_forward_pre_hook(partial(record, name)) for name in _PRODUCTS]
    output = run()
    for hook in hooks:
        hook.remove()
    state = layer.state_dict()
    projection, merge, up, down = ((state[f"{name}.weight"], state[f"{name}.bias"], ranges[name]) for name in _PRODUCTS)
    parts = {"projection": _smoothed(*projection), "merge": _smoothed(*merge)} | _split(_smoothed(*up), *down)
    return {f"{part}.{key}": value.contiguous() for part in parts for key, value in parts[part].items()}, output


def install(layer: Layer, tensors: Tensors) -> Layer:
    """Swaps the layer's matrix products for their 8-bit form."""
    layer.projection = nn.Sequential(_Bytes(tensors, "projection"), _Product(tensors, "projection"))
    layer.merge = nn.Sequential(_Bytes(tensors, "merge"), _Product(tensors, "merge"))
    layer.feed_forward = _FeedForward(tensors)
    return layer


def _rounded(weight: Tensor, bias: Tensor, mean: Tensor, zero: int) -> Tensors:
    """The bias takes back the byte that stands for `zero`, and what rounding does to the `mean` input."""
    scales = weight.abs().amax(1).clamp(min=1e-12) / _WEIGHT_LIMIT
    rounded = (weight / scales[:, None]).round_()
    bias = bias + weight @ mean - scales * (rounded @ (mean + zero))
    return {"weight": rounded.to(torch.int8), "scales": scales, "bias": bias}


def _smoothed(weight: Tensor, bias: Tensor, ranges: Tensor) -> Tensors:
    low, high, mean = ranges
    middle, reach = (low + high) / 2, (high - low) / 2 + 1e-3
    steps = reach**_SMOOTHING / weight.abs().amax(0).clamp(min=1e-6) ** (1 - _SMOOTHING)
    steps *= (reach / steps).max() * _HEADROOM / 127
    product = _rounded(weight * steps, bias + weight @ middle, (mean - middle) / steps, zero=128)
    return product | {"gain": 1 / steps, "offset": 128.5 - middle / steps}  # The half makes the cast to bytes round.


def _split(up: Tensors, weight: Tensor, bias: Tensor, ranges: Tensor) -> dict[str, Tensors]:
    _, highest, mean = ranges
    heaviest = weight.abs().amax(0)
    extremity = torch.maximum(highest / highest.median(), heaviest / heaviest.median())
    order = extremity.argsort(descending=True, stable=True)
    exact, rest = order.tensor_split([max(len(order) // _EXACT_SHARE, 1)])
    by_neuron = ("weight", "scales", "bias")
    return {
        "up": up | {key: up[key][rest] for key in by_neuron},
        "down": _rounded(weight[:, rest] * _GELU_STEP, bias, mean[rest] / _GELU_STEP, _GELU_ZERO),
        "exact_up": {key: up[key][exact] for key in by_neuron},
        "exact_down": {"weight": weight[:, exact].T},
    }


class _Bytes(nn.Module):
    def __init__(self, tensors: Tensors, name: str) -> None:
        super().__init__()
        self.gain, self.offset = tensors[f"{name}.gain"], tensors[f"{name}.offset"]

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.addcmul(self.offset, inputs, self.gain).clamp_(0, 255).to(torch.uint8)


class _Product(nn.Module):
    def __init__(self, tensors: Tensors, name: str, output: tuple[object, ...] = _AS_FLOATS) -> None:
        super().__init__()
        scales = tensors[f"{name}.scales"]
        weight = torch.ops.onednn.qlinear_prepack(tensors[f"{name}.weight"], None)
        self.arguments = (1.0, 0, weight, scales, torch.zeros_like(scales).long(), tensors[f"{name}.bias"], *output)

    def forward(self, inputs: Tensor) -> Tensor:
        result: Tensor = torch.ops.onednn.qlinear_pointwise(inputs, *self.arguments)
        return result


class _FeedForward(nn.Module):
    def __init__(self, tensors: Tensors) -> None:
        super().__init__()
        self.to_bytes = _Bytes(tensors, "up")
        self.up, self.down = _Product(tensors, "up", _AS_GELU_BYTES), _Product(tensors, "down")
        self.exact_up, self.exact_down = _Product(tensors, "exact_up"), tensors["exact_down.weight"]

    def forward(self, hidden: Tensor) -> Tensor:
        inputs = self.to_bytes(hidden)
        output: Tensor = self.down(self.up(inputs))
        return output.addmm_(functional.gelu(self.exact_up(inputs)), self.exact_down)
