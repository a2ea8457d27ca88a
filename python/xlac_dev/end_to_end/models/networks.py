"""The building blocks of real networks, where folding and fusion meet."""

import numpy as np
import tensorflow as tf

from ..builder import Builder, Outputs


def residual_block(b: Builder) -> Outputs:
    x = tf.pad(b.input(1, 13, 11, 3), [[0, 0], [3, 3], [3, 3], [0, 0]])
    x = tf.nn.max_pool2d(tf.nn.relu(b.batch_norm(b.bias(b.conv(x, 7, 8, 2, "VALID")))), 3, 1, "SAME")
    y = tf.nn.relu(b.batch_norm(b.conv(x, 1, 5, 2)))
    y = tf.nn.relu(b.batch_norm(b.conv(y, 3, 5)))
    x = tf.nn.relu(b.batch_norm(b.conv(y, 1, 19)) + b.batch_norm(b.conv(x, 1, 19, 2)))
    return [x, b.dense(tf.reduce_mean(x, [1, 2]), 10)]


def inverted_bottleneck(b: Builder) -> Outputs:
    x = b.input(1, 9, 10, 7)
    for stride in (2, 1):
        y = tf.nn.relu6(b.batch_norm(3 * b.conv(x, 1, 42)))
        y = b.depthwise(tf.pad(y, [[0, 0], [1, 1], [1, 1], [0, 0]]), 3, stride, "VALID")
        y = b.batch_norm(b.conv(tf.nn.relu6(b.batch_norm(y)), 1, 7))
        x = x + y if stride == 1 else y
    return x


def fused_batch_norm(b: Builder) -> Outputs:
    """After a convolution that it can fold into, after one that has another user, and on its own."""
    x = b.input(1, 4, 5, 6)
    shared = b.conv(x, 1, 6)
    options = {**b.statistics(6), "epsilon": 0.01, "is_training": False}
    return [
        tf.raw_ops.FusedBatchNorm(x=b.depthwise(x, 3), **options).y,
        tf.raw_ops.FusedBatchNorm(x=shared, **options).y * shared,
        tf.raw_ops.FusedBatchNormV3(x=x, **options).y,
    ]


def attention_block(b: Builder) -> Outputs:
    tokens, heads, width = 11, 3, 21
    ids, mask = b.integers(0, 29, 1, tokens), b.feed([np.arange(tokens) < 8], np.int32)
    x = b.layer_norm(tf.reshape(tf.gather(b.normal(29, width), ids), [tokens, width]) + b.normal(tokens, width))
    query, key, value = (
        tf.transpose(tf.reshape(b.dense(x, width), [1, tokens, heads, -1]), [0, 2, 1, 3]) for _ in range(3)
    )
    penalty = (1 - tf.cast(mask, tf.float32)[:, None, None, :]) * -10000
    weights = tf.nn.softmax(tf.matmul(query, key, transpose_b=True) * (width // heads) ** -0.5 + penalty)
    context = tf.reshape(tf.transpose(tf.matmul(weights, value), [0, 2, 1, 3]), [tokens, width])
    x = b.layer_norm(x + b.dense(context, width))
    return b.layer_norm(x + b.dense(tf.nn.gelu(b.dense(x, 47)), width))


def unrolled_rnn(b: Builder) -> Outputs:
    steps = tf.unstack(tf.transpose(b.input(2, 5, 3), [1, 0, 2]))
    state = tf.tile(tf.expand_dims(tf.reduce_sum(tf.raw_ops.ZerosLike(x=steps[0]), 1), 1), [1, 7])
    kernel, recurrent = tf.constant(b.weights(3, 14)), tf.constant(b.weights(7, 14))
    states = []
    for step in steps:
        gates = tf.matmul(step, kernel) + tf.matmul(state, recurrent)
        update = tf.sigmoid(gates[:, :7])
        state = update * state + (1 - update) * tf.tanh(gates[:, 7:])
        states.append(state)
    return tf.stack(states, 1)


def super_resolution(b: Builder) -> Outputs:
    x = b.bias(b.conv(b.input(1, 5, 7, 1), 5, 11))
    x = tf.nn.relu(x) + b.normal(11) * (x - tf.abs(x)) * 0.5
    return tf.transpose(b.bias(tf.nn.depth_to_space(b.conv(x, 1, 18), 3)), [0, 3, 1, 2])


def threaded(b: Builder) -> Outputs:
    """75 MFLOP from a small input, with kernels of each kind that wait for one another."""
    b.parallel = True
    x = tf.cast(b.integers(0, 256, 1, 83, 79, 1, dtype=np.uint8), tf.float32) / 128 - 1
    x = tf.nn.relu(b.bias(b.conv(x, 3, 24)))
    x = tf.nn.relu(b.conv(x, 3, 24) + x)
    x = tf.nn.max_pool2d(b.depthwise(x, 3), 3, 2, "SAME")
    rows = tf.nn.softmax(b.dense(b.layer_norm(tf.reshape(x, [-1, 24])), 67))
    return [tf.reduce_max(rows, 1), tf.reduce_mean(rows, 0)]
