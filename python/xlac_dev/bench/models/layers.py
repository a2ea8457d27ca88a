"""Layers with seeded random weights, scaled so that activations stay in a normal range."""

from collections.abc import Callable
from typing import TypeAlias

import keras
import numpy as np
import tensorflow as tf
from numpy.typing import DTypeLike

from ...compare import Array
from ...zoo.example import draw
from ...zoo.in_tensorflow import TensorFlowLayers
from ...zoo.layers import BasicLayers, Feed, Network, Normal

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

    def draw(self, feed: Feed) -> Array:
        """An input or a weight. A GPU pack repeats numbers within its weights to stay small, but this does not."""
        if isinstance(feed, Normal):
            return feed.mean + self.normal(*feed.shape, scale=feed.scale)
        return draw(feed, self.random)

    def dense(self, inputs: int, outputs: int, dtype: DTypeLike = np.float32) -> Layer:
        weights = self.normal(inputs, outputs, scale=inputs**-0.5, dtype=dtype)
        bias = self.normal(outputs, scale=0.1, dtype=dtype)
        return lambda x: tf.nn.bias_add(tf.matmul(x, weights), bias)

    def conv(self, x: tf.Tensor, size: int, channels: int, stride: int = 1, groups: int = 1) -> tf.Tensor:
        depth = x.shape[-1] // groups
        weights = self.normal(size, size, depth, channels, scale=(size * size * depth / 2) ** -0.5)
        return tf.nn.bias_add(tf.nn.conv2d(x, weights, stride, "SAME"), self.normal(channels, scale=0.1))

    def classifier(self, name: str, side: int = 224, **options: object) -> keras.Model:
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
        return model

    def application(self, name: str, side: int = 224, batch: int = 1, **options: object) -> Model:
        model = self.classifier(name, side, **options)
        return (lambda x: model(x, training=False)), [self.normal(batch, side, side, 3)]


def from_zoo(build: Callable[[BasicLayers], Network]) -> Callable[[Layers], Model]:
    def make_model(make: Layers) -> Model:
        apply, feeds = build(TensorFlowLayers(make.draw))
        return apply, [make.draw(feed) for feed in feeds]

    return make_model
