"""Results that one rounding, or one denormal, changes altogether."""

import numpy as np
import tensorflow as tf

from ..builder import Builder, Outputs

raw = tf.raw_ops


def denormal_bounds(b: Builder) -> Outputs:
    """Bounds that are meant to keep a number positive, but count as zero."""
    outputs = []
    for dtype, tiny in ((np.float32, 1e-38), (np.float64, 1e-308)):
        x = b.feed(np.resize([0, 0.25, -3, 7, -0.0], 19), dtype)
        bounded = tf.maximum(x, tiny)
        per_channel = tf.maximum(x[:, None], np.array([tiny, 0.5, -tiny], dtype))
        outputs += [
            tf.math.log(tf.clip_by_value(x, tiny, 1)),
            tf.math.divide_no_nan(dtype(1), bounded),
            tf.math.log(per_channel),
            tf.math.ceil(bounded),
            x < tiny,
            tf.math.log(tf.abs(x) + tiny),
            # All of this is folded.
            tf.math.log(tf.constant([tiny, 2], dtype)),
        ]
    return outputs


def crops_to_the_edge(b: Builder) -> Outputs:
    """Rounding puts the last row or column of some of these boxes outside of the image."""
    image = b.feed(1 + b.random.rand(1, 10, 24, 1), np.float32)
    starts = np.arange(100) / 100
    boxes = np.stack([starts, starts[::-1], np.ones(100), np.ones(100)], axis=1).astype(np.float32)
    sources = np.zeros(100, np.int32)
    return [
        tf.image.crop_and_resize(image, given, sources, [7, 6], method)[:, -1, -1]
        for given in (b.feed(boxes), boxes)
        for method in ("bilinear", "nearest")
    ]


def rounded_products(b: Builder) -> Outputs:
    """A fused multiply-add would leave the error of one product, which may be negative."""
    values = b.normal(37, scale=100)
    x, y = b.feed(values), b.feed(values)
    return [tf.sqrt(x * x - y * y), tf.floor(x * y - tf.square(y)), tf.sign(x * y + y * -x)]


def _known_shape(x: tf.Tensor) -> tf.Tensor:
    """A session does not trust the shape of a feed, and some of its rewrites need one."""
    return tf.reshape(x, x.shape)


def log_of_softmax(b: Builder) -> Outputs:
    b.optimized = True

    def softmax(dtype: type = np.float32, scale: float = 100) -> tf.Tensor:
        return tf.nn.softmax(_known_shape(b.feed(b.normal(3, 11, scale=scale), dtype)))

    call = tf.function(tf.identity, autograph=False)
    probabilities = [softmax(), softmax(np.float64, 1000), call(tf.stop_gradient(softmax())), softmax() * 1 + 0]
    return [tf.identity(tf.math.log(p)) for p in probabilities]


def session_formulas(b: Builder) -> Outputs:
    """The kernels alone would give zeros, infinities, and the first of many ties."""
    b.optimized = True

    def values(scale: float, offset: float = 0) -> tf.Tensor:
        return _known_shape(b.feed(offset + scale * b.random.rand(2, 13), np.float32))

    outputs = [
        tf.math.log(1 + values(1e-9)),
        tf.exp(values(-1e-9)) - 1,
        1 / (1 / values(1e38, 2e38)),
        tf.argmax(tf.sigmoid(values(10, 20)), 1),
        tf.argmin(tf.tanh(values(10, -30)), 1),
        tf.argmax(tf.math.erfc(values(10, 20)), 1),
    ]
    return [tf.identity(output) for output in outputs]
