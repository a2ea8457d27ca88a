"""Reductions, alone and chained."""

import numpy as np
import tensorflow as tf

from ..builder import Builder, Outputs


def axes(b: Builder) -> Outputs:
    x = b.input(5, 7, 37) + 0.5
    sums = [tf.reduce_sum(x, axis) for axis in (0, 1, -1, [0, 2], None)]
    return [*sums, tf.reduce_mean(x, [0, 1], keepdims=True), tf.reduce_max(x, 2), tf.reduce_min(x, 0)]


def integers(b: Builder) -> Outputs:
    """A mean of integers rounds towards zero."""
    x = b.integers(-100, 100, 11, 19)
    return [tf.reduce_sum(x, 0), tf.reduce_mean(x, 1), tf.reduce_max(tf.cast(x, tf.int64) - 200, 1)]


def softmax(b: Builder) -> Outputs:
    extremes = np.array([[0, -np.inf, 1], [1000, 999, -1000], [-1000, -1001, -1002], [np.nan, 0, 0]], np.float32)
    return [tf.nn.softmax(x) for x in (3 * b.input(3, 53), b.input(2, 3, 1), b.feed(extremes))]


def layer_norm(b: Builder) -> Outputs:
    return b.layer_norm(b.input(2, 3, 67) + b.input(67) + 3)


def log_sum_exp(b: Builder) -> Outputs:
    x = 5 * b.input(5, 7, 41)
    return [*(tf.reduce_logsumexp(x, axis) for axis in (-1, 0, None)), tf.nn.log_softmax(x)]


def moments(b: Builder) -> Outputs:
    x = b.input(3, 11, 19) + 2
    return [moment for over in ([0, 1], [1], [2], [0, 1, 2]) for moment in tf.nn.moments(x, over)]


def siblings(b: Builder) -> Outputs:
    x = b.input(29, 37) + 0.5
    return [
        result
        for axis in (0, 1)
        for result in (
            tf.reduce_sum(x * x, axis),
            tf.reduce_min(x, axis),
            tf.reduce_any(x > 2.5, axis),
            tf.argmax(x, axis),
        )
    ]


def independent(b: Builder) -> Outputs:
    alike = [tf.reduce_sum(b.input(67) + 1) for _ in range(3)]
    return [
        *alike,
        tf.reduce_max(b.input(3, 131), 1),
        tf.reduce_mean(b.input(43, 5), 0),
        tf.reduce_prod(b.input(2, 3, 17), 1),
        tf.reduce_min(b.integers(-99, 99, 7, 9), 0),
        tf.reduce_sum(b.input(0, 3), 0),
        tf.math.reduce_euclidean_norm(b.input(5, 1, 3), [0, 2]),
        tf.nn.l2_loss(b.input(2, 9)),
    ]


def ties(b: Builder) -> Outputs:
    """The first of equal extremes wins, whichever vector lane has it."""
    x = tf.cast(b.integers(0, 9, 37, 71), tf.float32)
    return [find(x, axis) for find in (tf.argmax, tf.argmin) for axis in (0, 1)]


def cross_entropy(b: Builder) -> Outputs:
    logits = 3 * b.input(5, 19)
    masked = b.feed([[1, -np.inf, 2], [0, 1, -np.inf]], np.float32)
    return [
        *tf.raw_ops.SoftmaxCrossEntropyWithLogits(features=logits, labels=tf.nn.softmax(b.input(1, 19))),
        *tf.raw_ops.SparseSoftmaxCrossEntropyWithLogits(features=logits, labels=b.integers(0, 19, 5)),
        *tf.raw_ops.SparseSoftmaxCrossEntropyWithLogits(features=masked, labels=b.feed([0, 2], np.int64)),
    ]


def in_top_k(b: Builder) -> Outputs:
    rows = np.array([[1, 1, 0], [1, 2, 3], [1, 2, 3], [1, np.nan, 0], [1, -np.inf, 0], [1, 2, 3], [3, 2, 1]])
    predictions, targets = b.feed(rows, np.float32), b.feed([1, 1, 0, 0, 0, 3, -1], np.int32)
    return [
        tf.raw_ops.InTopK(predictions=predictions, targets=targets, k=1),
        tf.raw_ops.InTopKV2(predictions=predictions, targets=targets, k=b.feed(2, np.int32)),
    ]


def segments(b: Builder) -> Outputs:
    """Some ids are negative, and the last segment is empty."""
    ids = b.integers(-1, 4, 3, 5)
    inputs = [b.input(3, 5, 11), b.integers(-3, 4, 3, 5), b.integers(0, 200, 3, 5, dtype=np.uint8)]
    names = ["sum", "prod", "min", "max"]
    results = [getattr(tf.math, f"unsorted_segment_{name}")(x, ids, 5) for x in inputs for name in names]
    # The extreme finite floats would make any error look small.
    return [tf.clip_by_value(x, -1e3, 1e3) if x.dtype.is_floating else x for x in results]


def scans(b: Builder) -> Outputs:
    """Rows that a GPU scans with a thread, a warp, a block, or a block in two iterations; and adjacent columns."""
    return [
        tf.cumsum(b.input(5, 7), 1),
        tf.cumsum(b.input(3, 131), 1, exclusive=True, reverse=True),
        tf.math.cumprod(1 + b.input(1031) / 64),
        tf.cumsum(b.integers(-9, 10, 8209)),
        tf.cumsum(b.input(67, 11), 0),
    ]
