"""The layers in JAX."""

from collections.abc import Callable, Sequence
from typing import Any

import jax

from .in_numpy import NumpyLayers
from .layers import Builder, Layer, Tensor, Window


class JaxLayers(NumpyLayers):
    xp = jax.numpy

    def conv(self, kernel: Tensor, bias: Tensor, window: Window, depthwise: bool) -> Layer:
        groups = kernel.shape[2] if depthwise else 1
        if depthwise:
            kernel = kernel.reshape(window.size, window.size, 1, groups)
        options = {"dimension_numbers": ("NHWC", "HWIO", "NHWC"), "feature_group_count": groups}
        strides, padding = [window.stride] * 2, [window.padding] * 2
        return lambda x: jax.lax.conv_general_dilated(x, kernel, strides, padding, **options) + bias

    def sigmoid(self, x: Tensor) -> Tensor:
        return jax.nn.sigmoid(x)

    def scan(self, step: Any, state: Any, xs: Tensor) -> Tensor:
        return jax.lax.scan(step, state, xs)[1]

    def max_pool(self, x: Tensor, window: Window) -> Tensor:
        size, strides = (1, window.size, window.size, 1), (1, window.stride, window.stride, 1)
        padding = [(0, 0), window.padding, window.padding, (0, 0)]
        return jax.lax.reduce_window(x, -jax.numpy.inf, jax.lax.max, size, strides, padding)

    def gelu(self, x: Tensor) -> Tensor:
        return jax.nn.gelu(x, approximate=False)


def jax_function(build: Builder, tf32: bool) -> Callable[[Sequence[Tensor], Sequence[Tensor]], list[Tensor]]:
    """A compiled function of the inputs and the weights."""

    def compute(inputs: Sequence[Tensor], weights: Sequence[Tensor]) -> list[Tensor]:
        remaining = iter(weights)
        apply, _ = build(JaxLayers(lambda _: next(remaining)))
        with jax.default_matmul_precision("tensorfloat32" if tf32 else "highest"):
            return apply(*inputs)

    function: Callable[..., list[Tensor]] = jax.jit(compute)
    return function
