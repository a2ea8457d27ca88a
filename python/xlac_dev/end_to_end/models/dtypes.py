"""Every element type, and conversions between them."""

import numpy as np
import tensorflow as tf

from ..builder import Builder, Outputs

SIGNED = ["int8", "int16", "int32", "int64"]
UNSIGNED = ["uint8", "uint16", "uint32", "uint64"]


def _integer_arithmetic(b: Builder, dtype: str) -> tf.Tensor:
    """On the type's whole range, so that results wrap and signedness matters."""
    x, y = (b.feed(np.frombuffer(b.random.bytes(37 * np.dtype(dtype).itemsize), dtype)) for _ in range(2))
    return tf.stack([x + y, x - y, x * y, tf.maximum(x, y), tf.minimum(x, y)])


def signed_integers(b: Builder) -> Outputs:
    return [_integer_arithmetic(b, dtype) for dtype in SIGNED]


def unsigned_integers(b: Builder) -> Outputs:
    return [_integer_arithmetic(b, dtype) for dtype in UNSIGNED]


def booleans(b: Builder) -> Outputs:
    x, y = b.integers(0, 2, 5, 7, dtype=np.bool_), b.input(5, 7)
    return [tf.transpose(tf.stack([x, y > 0.0]), [2, 0, 1]), tf.where(x, y, -1.0), tf.cast(tf.nn.relu(y), tf.bool)]


def float16(b: Builder) -> Outputs:
    x = b.input(3, 17, dtype=np.float16)
    return [tf.tanh(x) * x, tf.nn.relu(b.dense(x, 11))]


def bfloat16(b: Builder) -> Outputs:
    """Converted at both ends, since .npy files have no bfloat16."""
    b.tolerance = 2**-7
    x, y = (tf.cast(b.input(3, 17), tf.bfloat16) for _ in range(2))
    return [tf.cast(value, tf.float32) for value in (x * y, x + y, tf.maximum(x, y))]


def float64(b: Builder) -> Outputs:
    x = tf.tanh(b.dense(b.input(7, 13, dtype=np.float64), 19))
    x = x + tf.tanh(b.dense(x, 19)) * b.normal(19, dtype=np.float64)
    return [b.dense(x, 1), tf.math.log(tf.exp(x) + 1), tf.nn.softmax(x)]


def complex64(b: Builder) -> Outputs:
    x, y = (b.feed(b.normal(3, 7) + 1j * b.normal(3, 7), np.complex64) for _ in range(2))
    return [x * y - x, tf.transpose(tf.concat([x, -y], 0))]


def complex128(b: Builder) -> Outputs:
    x, y = (b.feed(b.normal(3, 7, dtype=np.float64) * (1 + 2j) + 1j * b.normal(3, 7), np.complex128) for _ in range(2))
    # The squares of these are out of range. Their logarithms show each at its own scale.
    extreme = b.feed([3e300 + 4e300j, -5e-300 + 12e-300j, 1 + 1e-200j], np.complex128)
    bits = tf.bitcast(x[0, :2], tf.int32)
    return [
        tf.matmul(x / y - (2 + 0.1j), tf.tanh(y), adjoint_b=True),
        tf.math.log(tf.sqrt(extreme)),
        tf.math.log(tf.abs(extreme)),
        tf.signal.irfft(tf.signal.fft(x)),
        tf.cast(tf.cast(x[0], tf.complex64), tf.complex128),
        bits,
        tf.bitcast(bits[::-1], tf.complex128),
    ]


def integer_casts(b: Builder) -> Outputs:
    b.tolerance = 0
    wide = b.feed([0, 1, -1, 127, 128, -129, 65535, -(2**31), 2**40 + 3], np.int64)
    signed, unsigned = tf.cast(wide, tf.int8), tf.cast(wide, tf.uint8)
    return [
        *(tf.cast(wide, dtype) for dtype in ("bool", "int16", "uint32", "float32")),
        *(tf.cast(x, dtype) for x in (signed, unsigned) for dtype in ("uint64", "float64")),
        tf.cast(b.feed([-2.9, -0.5, 0.5, 2.9, 1e9], np.float32), tf.int32),
    ]


def float_casts(b: Builder) -> Outputs:
    """Ties of both half-precision types, overflow, and the denormals of float16."""
    b.tolerance = 0
    ties = [1 + 2**-11, 1 + 3 * 2**-11, 1 + 2**-8, 1 + 3 * 2**-8]
    x = b.feed([*ties, 65504, 65519, 65520, -1e30, 6e-5, 1e-7, 2**-25, np.nan, np.inf, 0.1], np.float32)
    half = tf.cast(x, tf.float16)
    return [half, tf.cast(half, tf.float32), tf.cast(tf.cast(x, tf.bfloat16), tf.float32), tf.cast(x, tf.float64)]
