"""Convolution, pooling and resizing, with borders."""

import numpy as np
import tensorflow as tf

from ..builder import Builder, Outputs


def conv_borders(b: Builder) -> Outputs:
    x = b.input(2, 5, 7, 3)
    return [
        b.conv(x, 3, 5),
        b.conv(x, 3, 17, padding="VALID"),
        tf.nn.conv2d(x, b.weights(2, 4, 3, 1), 1, "SAME"),
        tf.nn.conv2d(x, b.weights(3, 1, 3, 2), 1, [[0, 0], [3, 0], [1, 2], [0, 0]]),
        b.conv(b.input(1, 2, 1, 3), 5, 4),
    ]


def conv_strided(b: Builder) -> Outputs:
    """One even side and one odd, so that one is padded unevenly."""
    x = b.input(1, 10, 13, 5)
    return [b.conv(x, 3, 19, 2), b.conv(x, 1, 7, 2), tf.nn.conv2d(x, b.weights(5, 2, 5, 3), [3, 2], "VALID")]


def conv_dilated(b: Builder) -> Outputs:
    x = b.input(1, 9, 11, 3)
    return [
        tf.nn.conv2d(x, b.weights(3, 3, 3, 7), 1, "SAME", dilations=2),
        tf.nn.conv2d(x, b.weights(2, 3, 3, 5), 1, "VALID", dilations=[3, 2]),
    ]


def conv_grouped(b: Builder) -> Outputs:
    x = b.input(2, 5, 7, 6)
    return [tf.nn.conv2d(x, b.weights(3, 3, 2, 15), 1, "SAME"), tf.nn.conv2d(x, b.weights(3, 2, 3, 2), 2, "SAME")]


def conv_fed_weights(b: Builder) -> Outputs:
    x = b.input(1, 5, 6, 7)
    return [
        tf.nn.conv2d(x, b.input(3, 3, 7, 9), 1, "SAME"),
        tf.nn.depthwise_conv2d(x, b.input(3, 3, 7, 1), [1, 1, 1, 1], "SAME"),
    ]


def space_to_batch(b: Builder) -> Outputs:
    """Dilation as TensorFlow 1 wrote it, with paddings computed from a length that only the feed gives."""
    x = b.feed(b.normal(1, 23, 5), shape=[1, None, 5])
    for rate, padding in ((2, "SAME"), (4, "VALID")):
        weights = b.weights(3, 5, 5)
        x = tf.nn.with_space_to_batch(x, [rate], padding, lambda x, _, p, w=weights: tf.nn.conv1d(x, w, 1, p), [3])
        x = tf.nn.relu(b.bias(x))
    paddings = [[1, 0], [0, 2]]
    blocks = tf.space_to_batch_nd(b.input(1, 3, 4, 2), [2, 3], paddings)
    return [x, blocks, tf.batch_to_space(tf.exp(blocks), [2, 3], paddings)]


def depthwise(b: Builder) -> Outputs:
    x = b.input(1, 6, 7, 19)
    return [
        b.depthwise(x, 3),
        b.depthwise(x, 5, stride=2),
        tf.nn.depthwise_conv2d(b.input(2, 5, 4, 3), b.normal(2, 3, 3, 2), [1, 1, 1, 1], "VALID"),
        tf.nn.depthwise_conv2d(b.input(1, 7, 5, 2), b.normal(3, 3, 2, 1), [1, 1, 1, 1], "SAME", dilations=[2, 2]),
    ]


def pooling(b: Builder) -> Outputs:
    """Mostly negative values, which lose to a padding of zeros but not to that of SAME."""
    x = b.input(1, 7, 8, 11) - 2
    return [
        tf.nn.max_pool2d(x, 3, 2, "SAME"),
        tf.nn.max_pool2d(x, [2, 3], [1, 2], "VALID"),
        tf.nn.max_pool2d(tf.pad(x, [[0, 0], [1, 1], [1, 1], [0, 0]]), 3, 2, "VALID"),
        tf.nn.avg_pool2d(x, 3, 2, "SAME"),
    ]


def resize_bilinear(b: Builder) -> Outputs:
    x = b.input(1, 3, 5, 3)
    return [
        tf.raw_ops.ResizeBilinear(images=x, size=tf.shape(x)[1:3] * 2),
        tf.raw_ops.ResizeBilinear(images=x, size=[7, 4], align_corners=True),
        tf.raw_ops.ResizeBilinear(images=x, size=[2, 11], half_pixel_centers=True),
    ]


def conv_transposed(b: Builder) -> Outputs:
    """Filters that are longer than the stride, a multiple of it, and shorter."""

    def transposed(sizes: list[int], window: list[int], strides: list[int], padding: object) -> tf.Tensor:
        weights = b.weights(*window, 3, 5)
        shape = [2, *sizes, 3]
        if len(sizes) == 3:
            x = b.input(*tf.nn.conv3d(tf.zeros(shape), weights, [1, *strides, 1], padding).shape)
            return tf.nn.conv3d_transpose(x, weights, shape, strides, padding)
        x = b.input(*tf.nn.conv2d(tf.zeros(shape), weights, strides, padding).shape)
        return tf.nn.conv2d_transpose(x, weights, shape, strides, padding)

    return [
        transposed([7, 8], [3, 3], [2, 2], "SAME"),
        transposed([6, 6], [4, 2], [2, 2], "SAME"),
        transposed([9, 11], [1, 5], [3, 3], "VALID"),
        transposed([5, 4], [3, 2], [1, 9], "VALID"),
        transposed([5, 4], [3, 2], [2, 1], [[0, 0], [5, 0], [1, 4], [0, 0]]),
        transposed([4, 5, 3], [3, 2, 2], [2, 3, 1], "SAME"),
    ]


def conv_fused(b: Builder) -> Outputs:
    x, weights = b.input(1, 5, 7, 3), tf.constant(b.weights(3, 3, 3, 5))
    statistics = b.statistics(5)
    norm = [tf.constant(statistics[name]) for name in ("scale", "offset", "mean", "variance")]
    return [
        b.internal_op(
            "_FusedConv2D",
            [x, weights, *args],
            TArgs=[tf.float32] * len(args),
            num_args=len(args),
            num_host_args=0,
            strides=[1, 2, 1, 1],
            padding="SAME",
            fused_ops=fused_ops,
            epsilon=0.01,
            leakyrelu_alpha=0.3,
        )
        for fused_ops, args in [(["BiasAdd", "LeakyRelu"], [b.input(5)]), (["FusedBatchNorm", "Relu"], norm)]
    ]


def batch_norm_of_large_mean(b: Builder) -> Outputs:
    mean = np.array([1e6, -3e5, 7e4], np.float32)
    x = b.feed(mean + b.normal(2, 3, 3, 3))
    return tf.compat.v1.nn.fused_batch_norm(x, b.normal(3), b.normal(3), mean, [0.7, 1.1, 1.3], is_training=False)[0]
