"""Ops that move data or compute shapes."""

import numpy as np
import tensorflow as tf

from ..builder import Builder, Outputs


def transposes(b: Builder) -> Outputs:
    x = b.input(2, 3, 5, 7)
    reshaped = tf.reshape(tf.transpose(x, [0, 3, 1, 2]), [7, 30])
    return [tf.transpose(x, [3, 1, 0, 2]), tf.transpose(reshaped), tf.transpose(b.input(17, 19)) + 1]


def slices(b: Builder) -> Outputs:
    x = b.input(5, 7, 11)
    return [x[1:4, ::2, -3:], x[::-1, 5:0:-2, 3], x[..., None, 10], x[-1, -1, -1], x[3:100, :1][1:, :, 2::3]]


def concat_and_pad(b: Builder) -> Outputs:
    x, y, z = b.input(2, 3, 5), b.input(2, 3, 1), b.input(2, 3, 17)
    joined = tf.concat([x, tf.exp(y), z], -1)
    return [joined, tf.pad(joined, [[0, 1], [2, 0], [1, 3]]) + 1, tf.concat([x, x], 1)]


def pack_and_tile(b: Builder) -> Outputs:
    first, second, third = tf.unstack(b.input(5, 3, 7), axis=1)
    packed = tf.stack([third, tf.raw_ops.ZerosLike(x=first), first * second], -1)
    return [packed, tf.tile(tf.squeeze(tf.expand_dims(second, 1)), [2, 3])]


def unknown_sizes(b: Builder) -> Outputs:
    """The graph computes its shapes from an input whose size only the feed gives."""
    x = b.feed(b.normal(3, 5, 4), shape=[None, None, 4])
    shape = tf.shape(x)
    return [tf.reshape(x, [shape[0], -1]), tf.tile(x[:, :1], [1, shape[1] - 3, 1]), shape]


def empty(b: Builder) -> Outputs:
    nothing, x = b.input(0, 5), b.input(3, 5)
    return [
        tf.exp(nothing),
        tf.concat([nothing, x, x[2:1]], 0),
        tf.reduce_sum(nothing, 0),
        tf.reduce_mean(nothing, 0),
        tf.matmul(nothing, nothing, transpose_a=True),
        tf.pad(nothing, [[1, 1], [0, 0]]),
    ]


def slots(b: Builder) -> Outputs:
    """Outputs that are an input, a constant, or repeated; an input that nothing reads; a control edge."""
    x, _ = b.input(7), b.input(2)
    with tf.control_dependencies([tf.no_op()]):
        doubled = tf.identity(x * 2)
    return [doubled, x, tf.constant(np.arange(6, dtype=np.int16)), doubled, tf.reshape(doubled, [7, 1])]
