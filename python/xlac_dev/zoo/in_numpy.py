"""The layers in NumPy, which in f64 are the reference. JAX shares those that it would write the same way."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from .layers import MASK_PENALTY, NORM_EPSILON, Attention, Layer, Layers, Reduction, Shape, Tensor, Window


def taps(x: Tensor, window: Window) -> Iterator[tuple[tuple[int, int], Tensor]]:
    """Each place in the window, and the pixels that it passes over."""
    x = np.pad(x, [(0, 0), window.padding, window.padding, (0, 0)])
    rows, columns = (side - window.size + 1 for side in x.shape[1:3])
    for i in range(window.size):
        for j in range(window.size):
            yield (i, j), x[:, i : i + rows : window.stride, j : j + columns : window.stride]


class NumpyLayers(Layers):
    xp: Any = np

    def dense(self, kernel: Tensor, bias: Tensor) -> Layer:
        return lambda x: x @ kernel + bias

    def conv(self, kernel: Tensor, bias: Tensor, window: Window, depthwise: bool) -> Layer:
        if depthwise:
            return lambda x: sum(pixels * kernel[place][:, 0] for place, pixels in taps(x, window)) + bias
        return lambda x: sum(np.tensordot(pixels, kernel[place], 1) for place, pixels in taps(x, window)) + bias

    def layer_norm(self, gain: Tensor, shift: Tensor) -> Layer:
        def apply(x: Tensor) -> Tensor:
            deviation = self.xp.sqrt(x.var(-1, keepdims=True) + NORM_EPSILON)
            return (x - x.mean(-1, keepdims=True)) / deviation * gain + shift

        return apply

    def sigmoid(self, x: Tensor) -> Tensor:
        return 1 / (1 + np.exp(-x))

    def scan(self, step: Any, state: Any, xs: Tensor) -> Tensor:
        """Stacks the outputs of `step`, which maps a state and an element to the next state and an output."""
        outputs = []
        for x in xs:
            state, output = step(state, x)
            outputs.append(output)
        return np.stack(outputs)

    def lstm(self, kernel: Tensor, recurrent: Tensor, bias: Tensor, shape: Shape, units: int, sequences: bool) -> Layer:
        xp = self.xp

        def step(state: tuple[Tensor, Tensor], x: Tensor) -> tuple[tuple[Tensor, Tensor], Tensor]:
            h, c = state
            admit, keep, candidate, emit = xp.split(x @ kernel + h @ recurrent + bias, 4, 1)
            c = self.sigmoid(keep) * c + self.sigmoid(admit) * xp.tanh(candidate)
            h = self.sigmoid(emit) * xp.tanh(c)
            return (h, c), h

        def apply(x: Tensor) -> Tensor:
            zeros = xp.zeros((shape[0], units), x.dtype)
            outputs = self.scan(step, (zeros, zeros), x.swapaxes(0, 1))
            return outputs.swapaxes(0, 1) if sequences else outputs[-1]

        return apply

    def attention(self, mask: Tensor, split: Shape) -> Attention:
        penalty = (1 - mask[:, None, None, :]) * MASK_PENALTY

        def apply(*parts: Tensor) -> Tensor:
            query, key, value = (x.reshape(split).swapaxes(1, 2) for x in parts)
            shares = self.softmax(query @ key.swapaxes(2, 3) * split[-1] ** -0.5 + penalty)
            return (shares @ value).swapaxes(1, 2).reshape(parts[0].shape)

        return apply

    def max_pool(self, x: Tensor, window: Window) -> Tensor:
        return np.max([pixels for _, pixels in taps(x, window)], 0)

    def add(self, x: Tensor, y: Tensor) -> Tensor:
        return x + y

    def square(self, x: Tensor) -> Tensor:
        return x * x

    def relu(self, x: Tensor) -> Tensor:
        return self.xp.maximum(x, 0)

    def relu6(self, x: Tensor) -> Tensor:
        return self.xp.clip(x, 0, 6)

    def gelu(self, x: Tensor) -> Tensor:
        return x / 2 * np.vectorize(math.erfc)(-x / math.sqrt(2))

    def softmax(self, x: Tensor) -> Tensor:
        powers = self.xp.exp(x - x.max(-1, keepdims=True))
        return powers / powers.sum(-1, keepdims=True)

    def reduce(self, kind: Reduction, x: Tensor, *axes: int) -> Tensor:
        return getattr(x, kind)(axes)

    def clip_by_global_norm(self, xs: Sequence[Tensor], limit: float) -> list[Tensor]:
        norm = self.xp.sqrt(self.xp.stack([(x * x).sum() for x in xs]).sum())
        scale = self.xp.minimum(limit / norm, 1)
        return [x * scale for x in xs]

    def row_products(self, x: Tensor) -> Tensor:
        return x @ x.swapaxes(1, 2)

    def gather(self, table: Tensor, ids: Tensor) -> Tensor:
        return table[ids]

    def column(self, ids: Tensor, index: int) -> Tensor:
        return ids[:, index]

    def reshape(self, x: Tensor, *shape: int) -> Tensor:
        return x.reshape(shape)

    def stack(self, xs: Sequence[Tensor], axis: int) -> Tensor:
        return self.xp.stack(xs, axis)

    def concat(self, xs: Sequence[Tensor], axis: int) -> Tensor:
        return self.xp.concatenate(xs, axis)
