"""Quantisation, random numbers, Fourier transforms and linear algebra."""

import numpy as np
import tensorflow as tf

from ..builder import Builder, Outputs

raw = tf.raw_ops


def quantized(b: Builder) -> Outputs:
    """An eight-bit network as TensorFlow's graph transforms wrote them, and the other ways to round."""

    def quantize(x: tf.Tensor) -> list[tf.Tensor]:
        return list(tf.quantization.quantize(x, tf.reduce_min(x), tf.reduce_max(x), tf.quint8, "MIN_FIRST"))

    def interleave(lhs: list[tf.Tensor], rhs: list[tf.Tensor], *names: str) -> dict[str, tf.Tensor]:
        return dict(zip(names, [lhs[0], rhs[0], *lhs[1:], *rhs[1:]], strict=True))

    image, rows = b.input(1, 7, 5, 3), b.input(5, 3)
    names = ("input", "filter", "min_input", "max_input", "min_filter", "max_filter")
    operands = interleave(quantize(image), quantize(tf.constant(b.weights(3, 3, 3, 5))), *names)
    x, low, high = raw.QuantizedConv2D(**operands, strides=[1, 2, 2, 1], padding="SAME")
    x, low, high = raw.QuantizeDownAndShrinkRange(input=x, input_min=low, input_max=high, out_type=tf.quint8)
    x, low, high = raw.QuantizedRelu6(features=x, min_features=low, max_features=high)
    for pool in (raw.QuantizedMaxPool, raw.QuantizedAvgPool):
        window = {"ksize": [1, 2, 2, 1], "strides": [1, 1, 1, 1], "padding": "SAME"}
        x, low, high = pool(input=x, min_input=low, max_input=high, **window)
    flat = raw.QuantizedReshape(tensor=x, shape=[-1, 5], input_min=low, input_max=high)
    operands = interleave(list(flat), quantize(rows), "a", "b", "min_a", "max_a", "min_b", "max_b")
    x, low, high = raw.QuantizedMatMul(**operands)

    lows, highs = [-1.0, -0.3, 0.2], [1.0, 2.1, 0.9]
    scaled = tf.quantization.quantize(rows, lows, highs, tf.qint8, "SCALED", axis=1, narrow_range=True)
    return [
        tf.bitcast(x, tf.int32),
        tf.stack([low, high]),
        tf.quantization.dequantize(*scaled, "SCALED", axis=1, narrow_range=True),
        tf.quantization.fake_quant_with_min_max_vars_per_channel(rows, lows, highs, num_bits=4),
        raw.QuantizeAndDequantizeV4(input=rows, input_min=0.0, input_max=0.0, num_bits=5),
    ]


def random_numbers(b: Builder) -> Outputs:
    seed = b.feed([-7, 1234567], np.int32)
    # The low half of this counter overflows within the tensor.
    key, counter = b.feed([99], np.uint64), b.feed([2**64 - 2, 5], np.uint64)
    return [
        raw.StatelessRandomUniformFullIntV2(shape=[13], key=key, counter=counter, alg=1, dtype=tf.int32),
        tf.random.stateless_uniform([7], seed, -5, 2**40, tf.int64),
        raw.StatelessRandomNormal(shape=[3, 5], seed=seed),
        raw.StatelessTruncatedNormal(shape=[67], seed=seed),
    ]


def spectra(b: Builder) -> Outputs:
    """Lengths that are small, composite and a large prime."""
    spectrum = tf.signal.rfft2d(b.input(2, 5, 45), [5, 42])
    audio = raw.AudioSpectrogram(input=b.input(150, 2), window_size=50, stride=31, magnitude_squared=True)
    rate = b.feed(8000, np.int32)
    return [
        spectrum,
        tf.signal.irfft(spectrum, [31]),
        tf.signal.ifft(tf.complex(b.input(2, 101), b.input(2, 101))),
        raw.Mfcc(spectrogram=audio, sample_rate=rate, filterbank_channel_count=7, dct_coefficient_count=5),
    ]


def large_solvers(b: Builder) -> Outputs:
    # Large enough to be halved.
    x = b.input(37, 37) + np.roll(np.eye(37, dtype=np.float32) * 20, 5, 0)
    return [tf.linalg.solve(x, b.input(37, 3)), *tf.linalg.slogdet(x)]


def solvers(b: Builder) -> Outputs:
    # The dominant elements lie off the diagonal, so that rows must be exchanged.
    x = b.input(2, 5, 5) + np.roll(np.eye(5, dtype=np.float32) * 8, 1, 0)
    z = tf.complex(x, b.input(2, 5, 5))
    factor = tf.linalg.cholesky(tf.matmul(z, z, adjoint_b=True))
    return [
        tf.linalg.inv(x),
        tf.linalg.det(x),
        tf.linalg.det(b.feed(np.array([[[1, 2], [2, 4]], [[np.nan, 1], [1, 1]]]), np.float32)),
        tf.linalg.triangular_solve(factor, z[0], adjoint=True),
    ]


def decompositions(b: Builder) -> Outputs:
    """The signs of singular vectors and eigenvectors are open, so only products of them are fetched."""
    x, square = b.input(2, 5, 3), b.input(4, 4)
    values, vectors = tf.linalg.eigh(square)
    return [
        *tf.linalg.qr(x),
        *tf.linalg.lu(square),
        tf.linalg.pinv(x[0]),
        tf.norm(x, 2, axis=(1, 2)),
        tf.matmul(vectors * tf.exp(values), vectors, adjoint_b=True),
    ]


def large_decompositions(b: Builder) -> Outputs:
    """Large enough for panels and for estimates. The spectra are plain, repeated, of low rank and diagonal."""
    basis = np.linalg.qr(b.normal(24, 24, dtype=np.float64))[0]
    # Each value has an error of a rounding of the largest, so none is much larger than the results below.
    spectra = [b.normal(24), np.arange(24) // 8, np.arange(24) / 8 * (np.arange(24) > 20)]
    squares = np.array([*(basis * spectrum @ basis.T for spectrum in spectra), np.diag(np.arange(24) % 5)])
    results = [*tf.linalg.qr(b.input(75, 66)), tf.linalg.eigvalsh(b.input(70, 70))]
    for x in (b.feed(squares, np.float32), b.feed(squares), tf.complex(b.input(21, 21), b.input(21, 21))):
        values, vectors = tf.linalg.eigh(x)
        results.append(tf.matmul(vectors * tf.tanh(values)[..., None, :], vectors, adjoint_b=True))
    # In f64, such a spread of singular values leaves work for rotations.
    for x in (b.input(45, 41), b.feed(b.normal(41, 41, dtype=np.float64) * np.logspace(0, -12, 41) @ b.normal(41, 41))):
        values, left, right = tf.linalg.svd(x)
        results += [values, tf.matmul(left * values, right, adjoint_b=True)]
        results += [tf.reduce_sum(tf.matmul(side, side, adjoint_a=True), 0) for side in (left, right)]
    return results


def underflowing_reflections(b: Builder) -> Outputs:
    """Columns with squares that underflow: as given, and from what rounding leaves of a matrix of low rank."""
    nearly_identity = np.eye(24)
    nearly_identity[0, 1:] = nearly_identity[1:, 0] = 1e-19
    nearly_identity[0, 2] = nearly_identity[2, 0] = 1.2e-19
    classes = np.arange(96) % 3
    values, vectors = tf.linalg.eigh(b.feed(classes[:, None] == classes, np.float32))
    products = tf.matmul(vectors, vectors, adjoint_a=True)
    error = tf.reduce_max(tf.abs(products - tf.eye(96)))
    return [tf.linalg.eigvalsh(b.feed(nearly_identity, np.float32)), values, error < 1e-4]


def long_spectra(b: Builder) -> Outputs:
    """A signal that is taken as a matrix, and an axis with too few elements after it for a vector."""
    x = tf.complex(b.input(20, 12, 3), b.input(20, 12, 3))
    return [tf.signal.rfft(b.input(2100)), tf.signal.ifft2d(x)]
