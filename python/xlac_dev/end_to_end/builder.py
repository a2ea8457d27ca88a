"""What a model of models/ builds its graph with: seeded inputs and weights, and common layers."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
import tensorflow as tf
from numpy.typing import ArrayLike, DTypeLike
from tensorflow.python.framework import op_def_library, op_def_registry

from ..compare import Array

Outputs: TypeAlias = tf.Tensor | list[tf.Tensor]


class Builder:
    def __init__(self, seed: int) -> None:
        # Unlike Generator, RandomState promises the same numbers in every version of numpy.
        self.random = np.random.RandomState(seed)
        self.feeds: dict[str, Array] = {}
        # Replaces the tolerance that the element types imply.
        self.tolerance: float | None = None
        # Whether the model has so much work that it must use all the threads it is given.
        self.parallel = False
        # Whether to record what a default session gives, which rewrites the graph, and not what its kernels give.
        self.optimized = False
        # The values of --precision that change none of its results. A pack for a GPU has it once more for each.
        self.precisions: list[str] = []
        # For --bound.
        self.bound: int | None = None
        # The values of the outputs, for a model that TensorFlow's CPU has no kernels for.
        self.expected: list[Array] = []

    def feed(self, value: ArrayLike, dtype: DTypeLike = None, shape: list[int | None] | None = None) -> tf.Tensor:
        """An input with this value. `shape` is what the graph declares, if not the value's."""
        array = np.asarray(value, dtype)
        placeholder = tf.compat.v1.placeholder(array.dtype, shape or array.shape, name=f"x{len(self.feeds)}")
        self.feeds[placeholder.name] = array
        return placeholder

    def normal(self, *shape: int, scale: float = 1, dtype: DTypeLike = np.float32) -> Array:
        return np.asarray(self.random.standard_normal(shape) * scale, dtype)

    def input(self, *shape: int, dtype: DTypeLike = np.float32) -> tf.Tensor:
        """An input with standard normal values."""
        return self.feed(self.normal(*shape, dtype=dtype))

    def integers(self, low: int, high: int, *shape: int, dtype: DTypeLike = np.int32) -> tf.Tensor:
        """An input with values from `low` up to but not including `high`."""
        return self.feed(self.random.randint(low, high, shape, np.int64), dtype)

    def weights(self, *shape: int, dtype: DTypeLike = np.float32) -> Array:
        """Scaled so that contracting all axes but the last keeps the variance."""
        return self.normal(*shape, scale=math.prod(shape[:-1]) ** -0.5, dtype=dtype)

    def internal_op(self, op: str, inputs: list[tf.Tensor], **attributes: object) -> tf.Tensor:
        """An op of one result that only TensorFlow's optimiser creates, so that Python has no function for it."""
        dtype = inputs[0].dtype
        kinds = {attribute.name: attribute.type for attribute in op_def_registry.get(op).attr}
        values = {
            name: op_def_library.value_to_attr_value(value, kinds[name], name)
            for name, value in {"T": dtype, **attributes}.items()
        }
        return inputs[0].graph.create_op(op, inputs, [dtype], name=op.lstrip("_"), attrs=values).outputs[0]

    def bias(self, x: tf.Tensor) -> tf.Tensor:
        return tf.nn.bias_add(x, self.normal(x.shape[-1], scale=0.3, dtype=x.dtype.name))

    def dense(self, x: tf.Tensor, units: int) -> tf.Tensor:
        return self.bias(tf.matmul(x, self.weights(x.shape[-1], units, dtype=x.dtype.name)))

    def conv(self, x: tf.Tensor, size: int, channels: int, stride: int = 1, padding: str = "SAME") -> tf.Tensor:
        return tf.nn.conv2d(x, self.weights(size, size, x.shape[-1], channels, dtype=x.dtype.name), stride, padding)

    def depthwise(self, x: tf.Tensor, size: int, stride: int = 1, padding: str = "SAME") -> tf.Tensor:
        weights = self.normal(size, size, x.shape[-1], 1, scale=1 / size)
        return tf.nn.depthwise_conv2d(x, weights, [1, stride, stride, 1], padding)

    def statistics(self, channels: int) -> dict[str, Array]:
        """The parameters of a batch norm, under the names that TensorFlow's ops give them."""
        mean, variance, offset, scale = self.normal(4, channels, scale=0.3)
        return {"mean": mean, "variance": np.exp(variance), "offset": offset, "scale": 1 + scale}

    def batch_norm(self, x: tf.Tensor) -> tf.Tensor:
        """As Keras writes it, in element-wise ops."""
        return tf.nn.batch_normalization(x, **self.statistics(x.shape[-1]), variance_epsilon=1e-3)

    def layer_norm(self, x: tf.Tensor) -> tf.Tensor:
        mean, variance = tf.nn.moments(x, [-1], keepdims=True)
        offset, scale = self.normal(2, x.shape[-1], scale=0.1)
        return tf.nn.batch_normalization(x, mean, variance, offset, 1 + scale, 1e-12)


Model = Callable[[Builder], Outputs]
