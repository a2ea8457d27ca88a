"""Layers with seeded random weights, scaled so that activations stay in a normal range."""

from collections.abc import Callable
from typing import TypeAlias

import keras
import numpy as np
import tensorflow as tf
from numpy.typing import DTypeLike

from ...compare import Array

Layer: TypeAlias = Callable[[tf.Tensor], tf.Tensor]
# A function of tensors, and the inputs to call it with.
Model = tuple[Callable[..., object], list[Array]]


class Layers:
    """All draw from one generator, so the order of the calls decides a model's weights."""

    def __init__(self) -> None:
        self.random = np.random.default_rng(0)
        keras.utils.set_random_seed(0)

    def normal(self, *shape: int, scale: float = 1.0, dtype: DTypeLike = np.float32) -> Array:
        return (self.random.standard_normal(shape) * scale).astype(dtype)

    def indices(self, limit: int, *shape: int) -> Array:
        return self.random.integers(0, limit, shape, dtype=np.int32)

    def dense(self, inputs: int, outputs: int, dtype: DTypeLike = np.float32) -> Layer:
        weights = self.normal(inputs, outputs, scale=inputs**-0.5, dtype=dtype)
        bias = self.normal(outputs, scale=0.1, dtype=dtype)
        return lambda x: tf.nn.bias_add(tf.matmul(x, weights), bias)

    def conv(self, x: tf.Tensor, size: int, channels: int, stride: int = 1, groups: int = 1) -> tf.Tensor:
        depth = x.shape[-1] // groups
        weights = self.normal(size, size, depth, channels, scale=(size * size * depth / 2) ** -0.5)
        return tf.nn.bias_add(tf.nn.conv2d(x, weights, stride, "SAME"), self.normal(channels, scale=0.1))

    def layer_norm(self, width: int) -> Layer:
        gain, shift = 1 + self.normal(width, scale=0.1), self.normal(width, scale=0.1)

        def apply(x: tf.Tensor) -> tf.Tensor:
            mean, variance = tf.nn.moments(x, [-1], keepdims=True)
            return tf.nn.batch_normalization(x, mean, variance, shift, gain, 1e-12)

        return apply

    def encoder(self, batch: int, tokens: int, width: int, heads: int, depth: int, vocabulary: int) -> Model:
        """A transformer as in BERT. It takes token numbers and a mask that hides the last few."""
        words, positions = self.normal(vocabulary, width), np.tile(self.normal(tokens, width), (batch, 1))
        first_norm = self.layer_norm(width)
        blocks = [
            (
                [self.dense(width, width) for _ in range(4)],
                self.layer_norm(width),
                self.dense(width, 4 * width),
                self.dense(4 * width, width),
                self.layer_norm(width),
            )
            for _ in range(depth)
        ]

        def split_heads(x: tf.Tensor) -> tf.Tensor:
            return tf.transpose(tf.reshape(x, [batch, tokens, heads, width // heads]), [0, 2, 1, 3])

        def apply(ids: tf.Tensor, mask: tf.Tensor) -> tf.Tensor:
            x = first_norm(tf.reshape(tf.gather(words, ids), [batch * tokens, width]) + positions)
            penalty = (1.0 - tf.cast(mask, tf.float32)[:, None, None, :]) * -10000.0
            for (query, key, value, project), norm1, widen, narrow, norm2 in blocks:
                scores = tf.matmul(split_heads(query(x)), split_heads(key(x)), transpose_b=True)
                weights = tf.nn.softmax(scores * (width // heads) ** -0.5 + penalty)
                context = tf.transpose(tf.matmul(weights, split_heads(value(x))), [0, 2, 1, 3])
                x = norm1(x + project(tf.reshape(context, [batch * tokens, width])))
                x = norm2(x + narrow(tf.nn.gelu(widen(x))))
            return x

        mask = np.tile(np.arange(tokens) < tokens - 9, (batch, 1)).astype(np.int32)
        return apply, [self.indices(vocabulary, batch, tokens), mask]

    def application(self, name: str, side: int = 224, batch: int = 1, **options: object) -> Model:
        """A Keras application whose batch-norm statistics are those of a random batch."""
        model = getattr(keras.applications, name)(weights=None, classifier_activation=None, **options)
        for layer in model.layers:
            if isinstance(layer, keras.layers.BatchNormalization):
                layer.momentum = 0.0
                layer.beta.assign(0.5 + self.normal(*layer.beta.shape, scale=0.1))
                if layer.gamma is not None:
                    layer.gamma.assign(0.5 + self.normal(*layer.gamma.shape, scale=0.05))
            elif type(layer).__name__ == "LayerScale":
                # ConvNeXt starts these at 1e-6, which would hide its blocks from the check of the outputs.
                layer.gamma.assign(0.5 + self.normal(*layer.gamma.shape, scale=0.05))
        model(self.normal(4, side, side, 3), training=True)
        return (lambda x: model(x, training=False)), [self.normal(batch, side, side, 3)]
