"""Other architectures, sizes and types, which show whether speed on the zoo carries over."""

from functools import partial

import keras
import numpy as np
import tensorflow as tf

from ...zoo.models import encoder
from .layers import Layers, Model, from_zoo


def odd_convnet(make: Layers) -> Model:
    """No channel count and no image size is a multiple of a vector."""

    def apply(x: tf.Tensor) -> tf.Tensor:
        for size, channels, stride in ((5, 19, 2), (3, 37, 1), (3, 53, 2), (1, 101, 1), (3, 75, 1), (3, 131, 2)):
            x = tf.nn.relu(make.conv(x, size, channels, stride))
        return make.dense(131, 17)(tf.reduce_mean(x, [1, 2]))

    return apply, [make.normal(1, 149, 117, 3)]


def unet(make: Layers) -> Model:
    def block(x: tf.Tensor, channels: int) -> tf.Tensor:
        return tf.nn.relu(make.conv(tf.nn.relu(make.conv(x, 3, channels)), 3, channels))

    def apply(x: tf.Tensor) -> tf.Tensor:
        skips = []
        for channels in (16, 32, 64):
            skips.append(block(x, channels))
            x = tf.nn.max_pool2d(skips[-1], 2, 2, "VALID")
        x = block(x, 128)
        # Windows of these sizes overlap at stride 2 evenly, unevenly and not at all.
        for skip, size in zip(reversed(skips), (4, 3, 2), strict=True):
            weights = make.normal(size, size, skip.shape[-1], x.shape[-1], scale=2 / size * x.shape[-1] ** -0.5)
            x = block(tf.concat([tf.nn.conv2d_transpose(x, weights, skip.shape, 2), skip], 3), skip.shape[-1])
        return make.conv(x, 1, 2)

    return apply, [make.normal(1, 128, 128, 3)]


def resnext_blocks(make: Layers) -> Model:
    """Two bottleneck blocks from each of the first three stages of ResNeXt-50, with 32 groups."""

    def apply(x: tf.Tensor) -> tf.Tensor:
        for width, stride in ((128, 1), (128, 1), (256, 2), (256, 1), (512, 2), (512, 1)):
            shortcut = x if x.shape[-1] == 2 * width else make.conv(x, 1, 2 * width, stride)
            x = tf.nn.relu(make.conv(tf.nn.relu(make.conv(x, 1, width)), 3, width, stride, groups=32))
            x = tf.nn.relu(shortcut + make.conv(x, 1, 2 * width))
        return tf.reduce_mean(x, [1, 2])

    return apply, [make.normal(1, 56, 56, 64)]


def gru_batch4(make: Layers) -> Model:
    layers = [keras.layers.GRU(192, return_sequences=True), keras.layers.GRU(192), keras.layers.Dense(12)]
    return keras.Sequential([keras.Input((50, 40), batch_size=4), *layers]), [make.normal(4, 50, 40)]


transformer_batch3 = from_zoo(partial(encoder, batch=3, tokens=50, width=312, heads=12, depth=4, vocabulary=5000))


def tanh_mlp_f64(make: Layers) -> Model:
    hidden = [make.dense(inputs, 240, np.float64) for inputs in (100, 240, 240)]
    last = make.dense(240, 1, np.float64)

    def apply(x: tf.Tensor) -> tf.Tensor:
        for layer in hidden:
            x = tf.tanh(layer(x))
        return last(x)

    return apply, [make.normal(192, 100, dtype=np.float64)]


def mobilenet_v2_batch4(make: Layers) -> Model:
    return make.application("MobileNetV2", batch=4)


def mobilenet_v3_small(make: Layers) -> Model:
    return make.application("MobileNetV3Small", input_shape=(224, 224, 3), include_preprocessing=False)


def efficientnet_b0(make: Layers) -> Model:
    return make.application("EfficientNetB0")


def vgg16_features(make: Layers) -> Model:
    return make.application("VGG16", side=112, include_top=False)


def densenet121(make: Layers) -> Model:
    return make.application("DenseNet121")


def inception_v3(make: Layers) -> Model:
    return make.application("InceptionV3", side=299)


def xception(make: Layers) -> Model:
    return make.application("Xception", side=299)


def convnext_tiny(make: Layers) -> Model:
    return make.application("ConvNeXtTiny", include_preprocessing=False)
