"""Weights that the model holds in 8 or 16 bits. Each has at least 1,024 elements, so xlac keeps it that narrow."""

import math

import keras
import numpy as np
import tensorflow as tf
from numpy.typing import DTypeLike

from ..builder import Builder, Outputs

raw = tf.raw_ops


def _codes(b: Builder, *shape: int, dtype: DTypeLike = np.int8) -> tf.Tensor:
    """Of the whole range of the type, with both ends among them."""
    limits = np.iinfo(np.dtype(dtype).name)
    codes = b.random.randint(limits.min, limits.max + 1, shape).astype(dtype)
    codes.flat[:2] = limits.min, limits.max
    return tf.constant(codes)


def _halves(b: Builder, *shape: int, dtype: tf.DType = tf.float16) -> tf.Tensor:
    return tf.cast(tf.constant(b.weights(*shape, dtype=dtype.as_numpy_dtype)), tf.float32)


def _bytes(b: Builder, *shape: int, axis: int = -1) -> tf.Tensor:
    """With a scale for each index of `axis`."""
    dims = [1] * len(shape)
    dims[axis] = shape[axis]
    scales = b.random.uniform(0.5, 1.5, dims) / 64 / math.sqrt(math.prod(shape[:-1]))
    return tf.cast(_codes(b, *shape), tf.float32) * scales.astype(np.float32)


def _quantized(b: Builder, dtype: tf.DType, *shape: int) -> tf.Tensor:
    codes = _codes(b, *shape, dtype=np.dtype(dtype.name.removeprefix("q")))
    return tf.constant(tf.get_static_value(codes).view(dtype.as_numpy_dtype), dtype)


def _casts(b: Builder) -> list[tf.Tensor]:
    rows, row = b.input(7, 37), b.input(1, 37)
    weights = [_halves(b, 37, 29), _halves(b, 37, 29, dtype=tf.bfloat16), _bytes(b, 37, 29)]
    return [x @ w for w in weights for x in (rows, row)]


def _special_halves(b: Builder) -> list[tf.Tensor]:
    """Denormals, the greatest number, an infinity and a NaN, each in a column of its own."""
    weights = b.weights(37, 29, dtype=np.float16)
    weights[:, 0] = 2.0**-24 * np.arange(37)
    weights[3, 1:4] = 65504, np.inf, np.nan
    y = b.input(5, 37) @ tf.cast(tf.constant(weights), tf.float32)
    return [y[:, :1], y[:, 1:2], y[:, 2:4], y[:, 4:]]


def _dequantize_modes(b: Builder) -> list[tf.Tensor]:
    x = b.input(5, 37)
    return [
        x @ raw.Dequantize(input=_quantized(b, dtype, 37, 29), min_range=-0.3, max_range=0.4, mode=mode)
        for mode in ("MIN_COMBINED", "MIN_FIRST", "SCALED")
        for dtype in (tf.qint8, tf.quint8)
    ]


def _dequantize_channels(b: Builder) -> list[tf.Tensor]:
    x = b.input(5, 37)
    outputs = []
    for mode, axis, dtype in ("SCALED", 1, tf.qint8), ("SCALED", 0, tf.qint8), ("MIN_COMBINED", 1, tf.quint8):
        low, high = b.random.uniform(0.1, 0.5, (2, (37, 29)[axis])).astype(np.float32)
        codes = _quantized(b, dtype, 37, 29)
        outputs.append(x @ raw.Dequantize(input=codes, min_range=-low, max_range=high, mode=mode, axis=axis))
    return outputs


def _keras_int8(b: Builder) -> list[tf.Tensor]:
    """The ops of a Dense layer after `quantize("int8")`, on numbers that are not near a tie of its rounding."""
    levels = b.random.randint(-126, 127, (5, 37))
    levels[:, 0] = 127
    x = b.feed(levels * b.random.uniform(0.01, 0.02, (5, 1)), np.float32)
    codes, scales = keras.quantizers.AbsMaxQuantizer(axis=-1)(x)
    sums = keras.ops.matmul(codes, _codes(b, 37, 29))
    kernel_scales = b.random.uniform(300, 600, 29).astype(np.float32)
    return [b.bias(keras.ops.divide(keras.ops.cast(sums, "float32"), keras.ops.multiply(scales, kernel_scales)))]


def _views(b: Builder) -> list[tf.Tensor]:
    x = b.input(5, 37)
    joined, halves = _bytes(b, 37, 87), _halves(b, 74, 29)
    return [
        tf.matmul(x, _bytes(b, 29, 37, axis=0), transpose_b=True),
        x @ tf.transpose(_halves(b, 29, 37)),
        *(x @ part for part in tf.split(joined, 3, axis=1)),
        x @ joined[:, 5:8],
        x @ halves[::-2],
        x @ tf.reshape(_bytes(b, 37, 4, 8), [37, 32]),
        tf.einsum("bd,hdk->bhk", x, _bytes(b, 3, 37, 11)),
    ]


def _on_the_left(b: Builder) -> list[tf.Tensor]:
    weights = [_bytes(b, 29, 37, axis=0), _halves(b, 29, 37)]
    operands = [b.input(37, 1), b.input(37, 19)]
    return [w @ x for w in weights for x in operands]


def _convolutions(b: Builder) -> list[tf.Tensor]:
    x = b.input(2, 7, 6, 11)
    return [
        tf.nn.relu(b.batch_norm(tf.nn.conv2d(x, _bytes(b, 3, 3, 11, 13), 1, "SAME"))),
        tf.nn.conv2d(x, _halves(b, 3, 3, 11, 13), 2, "SAME"),
        tf.nn.conv2d(x, _halves(b, 2, 3, 11, 17, dtype=tf.bfloat16), 1, "VALID", dilations=2),
        tf.nn.conv2d_transpose(x[:1, :3, :3], _bytes(b, 3, 3, 13, 11, axis=2), [1, 6, 6, 13], 2),
    ]


def _depthwise(b: Builder) -> list[tf.Tensor]:
    x = b.input(1, 5, 6, 43)
    return [
        tf.nn.depthwise_conv2d(x, _bytes(b, 5, 5, 43, 1, axis=2), [1, 1, 1, 1], "SAME"),
        tf.nn.depthwise_conv2d(x, _halves(b, 5, 5, 43, 1), [1, 2, 2, 1], "SAME"),
        tf.nn.depthwise_conv2d(x, _bytes(b, 3, 4, 43, 2, axis=2), [1, 1, 1, 1], "VALID"),
    ]


def _tied_embedding(b: Builder) -> list[tf.Tensor]:
    ids = b.feed([[0, 52, 17], [16, 48, 3]], np.int32)
    tables = [_bytes(b, 53, 23, axis=0), _halves(b, 53, 23), tf.constant(b.weights(53, 23))]
    return [tf.matmul(tf.tanh(tf.gather(table, ids)), table, transpose_b=True) for table in tables]


def _loop(b: Builder) -> list[tf.Tensor]:
    """The first step has several rows and the others have one, as when a decoder reads its prompt."""
    first, second = _bytes(b, 37, 29), _halves(b, 29, 37)

    def step(x: tf.Tensor) -> tf.Tensor:
        return tf.tanh(tf.tanh(x @ first) @ second)

    rounds, start = b.feed(3, np.int32), step(b.input(13, 37))
    return [start, tf.while_loop(lambda i, _: i < rounds, lambda i, x: (i + 1, step(x)), [0, start[-1:]])[1]]


def _ranges(b: Builder) -> list[tuple[float | tf.Tensor, float | tf.Tensor]]:
    """Constant ones, and fed ones. The zero point of the last is too far away for 16 bits."""
    fed = [(b.feed(low, np.float32), b.feed(high, np.float32)) for low, high in ((-1, 3), (200, 201))]
    return [(0.0, 6.0), (-1.0, 3.0), *fed]


def _quantized_matmul(b: Builder) -> list[tf.Tensor]:
    x = tf.bitcast(b.integers(0, 256, 5, 37, dtype=np.uint8), tf.quint8)
    outputs = []
    for i, (low, high) in enumerate(_ranges(b)):
        weights = _quantized(b, tf.quint8, *((29, 37) if i % 2 else (37, 29)))
        sums, *ends = raw.QuantizedMatMul(
            a=x, b=weights, min_a=low, max_a=high, min_b=-0.5, max_b=0.7, transpose_b=bool(i % 2)
        )
        outputs += [tf.bitcast(sums, tf.int32), *ends]
    return outputs


def _quantized_conv(b: Builder) -> list[tf.Tensor]:
    x = tf.bitcast(b.integers(0, 256, 1, 5, 6, 11, dtype=np.uint8), tf.quint8)
    outputs = []
    for (low, high), stride, padding in zip(_ranges(b), (1, 2, 1, 1), ("SAME", "SAME", "SAME", "VALID"), strict=True):
        sums, *_ = raw.QuantizedConv2D(
            input=x,
            filter=_quantized(b, tf.quint8, 3, 3, 11, 13),
            min_input=low,
            max_input=high,
            min_filter=-0.5,
            max_filter=0.7,
            strides=[1, stride, stride, 1],
            padding=padding,
        )
        outputs.append(tf.bitcast(sums, tf.int32))
    return outputs


def dense(b: Builder) -> Outputs:
    return [*_casts(b), *_special_halves(b), *_views(b), *_on_the_left(b)]


def dequantize(b: Builder) -> Outputs:
    return [*_dequantize_modes(b), *_dequantize_channels(b), *_keras_int8(b)]


def windows(b: Builder) -> Outputs:
    return [*_convolutions(b), *_depthwise(b)]


def several_readers(b: Builder) -> Outputs:
    return [*_tied_embedding(b), *_loop(b)]


def eight_bit_ops(b: Builder) -> Outputs:
    return [*_quantized_matmul(b), *_quantized_conv(b)]


def half_arithmetic(b: Builder) -> Outputs:
    """As Keras's mixed_float16 has it: the products are of f16 too."""
    return tf.nn.relu(b.dense(b.input(5, 37, dtype=np.float16), 29))
