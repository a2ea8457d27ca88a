"""Gradients as `tf.gradients` builds them."""

import tensorflow as tf

from ..builder import Builder, Outputs


def _gradients(b: Builder, y: tf.Tensor, xs: list[tf.Tensor]) -> Outputs:
    return tf.gradients(y, xs, b.input(*y.shape))


def network(b: Builder) -> Outputs:
    x, kernel, depthwise = b.input(2, 11, 9, 3), b.input(3, 2, 3, 4), b.input(2, 3, 4, 2)
    scale, offset = b.input(8), b.input(8)
    y = tf.nn.selu(b.bias(tf.nn.conv2d(tf.pad(x, [[0, 0], [2, 1], [1, 0], [0, 0]], "REFLECT"), kernel, 1, "SAME")))
    y = tf.nn.depthwise_conv2d(tf.nn.max_pool2d(y, 3, 2, "SAME"), depthwise, [1, 2, 2, 1], "SAME")
    y = tf.compat.v1.nn.fused_batch_norm(y, scale, offset)[0]
    y = tf.nn.avg_pool2d(tf.image.resize(tf.nn.softplus(y), [7, 5]), 3, 2, "SAME")
    y = tf.concat([tf.tanh(y[:, ::-2, 1]), tf.sigmoid(y[:, 1:3, 0] * offset)], 1)
    b.tolerance = 1e-4
    return _gradients(b, y, [x, kernel, depthwise, scale, offset])


def volumes(b: Builder) -> Outputs:
    x, kernel = b.input(1, 5, 7, 6, 2), b.input(2, 3, 1, 2, 3)
    y = tf.nn.conv3d(tf.nn.max_pool3d(x, 2, [1, 1, 2, 1, 1], "SAME"), kernel, [1, 1, 1, 2, 1], "SAME")
    return _gradients(b, tf.nn.avg_pool3d(y, 2, 1, "VALID"), [x, kernel])
