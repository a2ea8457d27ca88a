"""Ops whose indices are data."""

import numpy as np
import tensorflow as tf

from ..builder import Builder, Outputs


def gathers(b: Builder) -> Outputs:
    x = b.input(5, 7, 3)
    return [
        tf.gather(x, b.integers(0, 5, 2, 3)),
        tf.gather(x, b.integers(0, 7, 11, dtype=np.int64), axis=1),
        tf.gather(x, b.feed(2, np.int32), axis=-1),
        tf.gather(x, [4, 0, 4]),
    ]


def embeddings(b: Builder) -> Outputs:
    """A recommender: a table a feature, and the dot products of all pairs of rows."""
    numbers, ids = tf.nn.relu(b.dense(b.input(5, 13), 9)), b.integers(0, 31, 5, 3)
    rows = tf.stack([numbers, *(tf.gather(b.normal(31, 9), ids[:, i]) for i in range(3))], 1)
    pairs = tf.reshape(tf.matmul(rows, rows, transpose_b=True), [5, -1])
    return b.dense(tf.concat([numbers, pairs], 1), 7)


def top_k(b: Builder) -> Outputs:
    """Among equal values the lower index comes first."""
    tied = tf.cast(b.integers(-2, 3, 2, 17), tf.float32)
    return [*tf.math.top_k(b.input(3, 41), 5), *tf.math.top_k(tied, 6), tf.math.top_k(b.input(7), 1).indices]


def long_top_k(b: Builder) -> Outputs:
    """Rows that a GPU sorts with a bitonic network: whole, with ties, and in several iterations."""
    tied = tf.cast(b.integers(-9, 10, 2, 257), tf.float32)
    return [*tf.math.top_k(b.input(3, 131), 131), *tf.math.top_k(tied, 41), *tf.math.top_k(b.input(4999), 13)]


def detection(b: Builder) -> Outputs:
    image = tf.image.resize(b.input(2, 5, 7, 3), [9, 6], "bicubic")
    boxes, scores = b.feed(b.random.uniform(-0.1, 1.1, (23, 4)), "float32"), b.input(23)
    chosen, count = tf.raw_ops.NonMaxSuppressionV4(
        boxes=boxes,
        scores=scores,
        max_output_size=13,
        iou_threshold=0.2,
        score_threshold=0,
        pad_to_max_output_size=True,
    )
    crops = tf.image.crop_and_resize(image, tf.gather(boxes, chosen), chosen % 2, [3, 4])
    first = b.integers(0, 11)
    return [chosen, count, crops[first : first + 2, :, first % 4], tf.scatter_nd(chosen[:, None], tf.ones(13), [23])]


def utilities(b: Builder) -> Outputs:
    raw, x, rows = tf.raw_ops, b.input(5, 3), b.input(3, 3)
    maybe = tf.cond(
        raw.ToBool(input=b.feed(2, np.int32)),
        lambda: raw.OptionalFromValue(components=[x, tf.argmax(rows)]),
        raw.OptionalNone,
    )
    return [
        raw.InplaceSub(x=raw.DeepCopy(x=x), i=b.feed([-1, 9, 2], np.int32), v=rows),
        tf.parallel_stack([raw.AccumulateNV2(inputs=[x, x * x], shape=x.shape), tf.guarantee_const(x)]),
        raw.NthElement(input=x, n=b.feed(1, np.int32)),
        tf.histogram_fixed_width(b.feed([-np.inf, 0, 0.1, 0.3, 0.7, 1, np.inf], np.float32), [0.0, 1.0], 10),
        raw.OptionalHasValue(optional=maybe),
        *raw.OptionalGetValue(optional=maybe, output_types=[x.dtype, tf.int64], output_shapes=[x.shape, [3]]),
    ]


def suppression_among_many(b: Builder) -> Outputs:
    """So many boxes overlap that the best 128 are too few. Some scores tie, and some are negative."""
    corners = b.random.uniform(0, 1, (600, 2))
    boxes = b.feed(np.concatenate([corners, corners + b.random.uniform(0.4, 0.6, (600, 2))], 1), np.float32)
    scores = b.feed(np.round(b.normal(600), 2))
    common = {"boxes": boxes, "scores": scores, "iou_threshold": 0.3, "pad_to_max_output_size": True}
    return [
        *tf.raw_ops.NonMaxSuppressionV4(**common, max_output_size=40, score_threshold=-1.0),
        *tf.raw_ops.NonMaxSuppressionV4(**common, max_output_size=5, score_threshold=-1.0),
        *tf.raw_ops.NonMaxSuppressionV4(**common, max_output_size=40, score_threshold=9.0),
        *tf.raw_ops.NonMaxSuppressionV5(**common, max_output_size=30, score_threshold=0.1, soft_nms_sigma=0.2),
        *tf.raw_ops.NonMaxSuppressionV5(
            **{**common, "scores": scores - 9}, max_output_size=9, score_threshold=-99.0, soft_nms_sigma=0.5
        ),
    ]
