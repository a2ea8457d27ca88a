"""The layers as a TensorFlow user writes them. The CPU benchmark traces these and freezes the result."""

from collections.abc import Sequence

import tensorflow as tf

from .layers import MASK_PENALTY, NORM_EPSILON, Attention, BasicLayers, Layer, Reduction, Shape, Tensor


class TensorFlowLayers(BasicLayers):
    def dense(self, kernel: Tensor, bias: Tensor) -> Layer:
        return lambda x: tf.nn.bias_add(tf.matmul(x, kernel), bias)

    def layer_norm(self, gain: Tensor, shift: Tensor) -> Layer:
        def apply(x: Tensor) -> Tensor:
            mean, variance = tf.nn.moments(x, [-1], keepdims=True)
            return tf.nn.batch_normalization(x, mean, variance, shift, gain, NORM_EPSILON)

        return apply

    def attention(self, mask: Tensor, split: Shape) -> Attention:
        penalty = (1.0 - tf.cast(mask, tf.float32)[:, None, None, :]) * MASK_PENALTY

        def apply(*parts: Tensor) -> Tensor:
            query, key, value = (tf.transpose(tf.reshape(x, split), [0, 2, 1, 3]) for x in parts)
            weights = tf.nn.softmax(tf.matmul(query, key, transpose_b=True) * split[-1] ** -0.5 + penalty)
            return tf.reshape(tf.transpose(tf.matmul(weights, value), [0, 2, 1, 3]), parts[0].shape)

        return apply

    def add(self, x: Tensor, y: Tensor) -> Tensor:
        return x + y

    def square(self, x: Tensor) -> Tensor:
        return x * x

    def relu(self, x: Tensor) -> Tensor:
        return tf.nn.relu(x)

    def gelu(self, x: Tensor) -> Tensor:
        return tf.nn.gelu(x)

    def softmax(self, x: Tensor) -> Tensor:
        return tf.nn.softmax(x)

    def reduce(self, kind: Reduction, x: Tensor, *axes: int) -> Tensor:
        return getattr(tf, f"reduce_{kind}")(x, axes)

    def clip_by_global_norm(self, xs: Sequence[Tensor], limit: float) -> list[Tensor]:
        return list(tf.clip_by_global_norm(xs, limit)[0])

    def row_products(self, x: Tensor) -> Tensor:
        return tf.matmul(x, x, transpose_b=True)

    def gather(self, table: Tensor, ids: Tensor) -> Tensor:
        return tf.gather(table, ids)

    def column(self, ids: Tensor, index: int) -> Tensor:
        return ids[:, index]

    def reshape(self, x: Tensor, *shape: int) -> Tensor:
        return tf.reshape(x, shape)

    def stack(self, xs: Sequence[Tensor], axis: int) -> Tensor:
        return tf.stack(xs, axis)

    def concat(self, xs: Sequence[Tensor], axis: int) -> Tensor:
        return tf.concat(xs, axis)
