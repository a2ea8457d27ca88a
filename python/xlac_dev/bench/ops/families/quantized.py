"""Quantisation, and layers in eight bits."""

from typing import Any

import numpy as np
import tensorflow as tf
from numpy.random import Generator

from ....compare import Array
from ..cases import Cases, Lazy, case, const, data
from ..inputs import N, fed, normal, uniform

ONE, TWO = [1, 1, 1, 1], [1, 2, 2, 1]


def storage(dtype: Any) -> Any:
    return np.iinfo(np.dtype(dtype.as_numpy_dtype)[0])


@data
def codes(random: Generator, dtype: Any, *shape: int) -> Array:
    stored = storage(dtype)
    values = random.integers(max(stored.min, -(2**20)), min(stored.max, 2**20), shape)
    return np.asarray(values.astype(stored.dtype).view(dtype.as_numpy_dtype))


def u8(*shape: int) -> Lazy:
    return codes(tf.quint8, *shape)


def limits(dtype: Any, *prefixes: str) -> dict[str, Any]:
    ends = {"min": storage(dtype).min, "max": storage(dtype).max}
    return {f"{prefix}quantization_{end}_val": value for prefix in prefixes for end, value in ends.items()}


def conversions(s: int) -> Cases:
    x, dy, span = normal(s * N // 64, 64), normal(s * N // 64, 64), (fed(-3), fed(3))
    spans = uniform(-3, -2, 64), uniform(2, 3, 64)
    for mode in ("MIN_COMBINED", "MIN_FIRST", "SCALED"):
        yield case(f"QuantizeV2_{mode.lower()}", x, *span, tf.quint8, mode)
        yield case(f"Dequantize_{mode.lower()}", u8(s * N), *span, mode)
    for name, ends in (("Args", []), ("Vars", list(span)), ("VarsPerChannel", list(spans))):
        yield case(f"FakeQuantWithMinMax{name}", x, *ends)
        yield case(f"FakeQuantWithMinMax{name}Gradient", dy, x, *ends)
    yield case("QuantizeAndDequantizeV2", x, *span)
    yield case("QuantizeAndDequantizeV3", x, *span, 8)
    sums = codes(tf.qint32, s * N), fed(-8000), fed(8000)
    yield case("RequantizationRange", *sums)
    yield case("Requantize", *sums, *span, tf.quint8)
    yield case("QuantizeDownAndShrinkRange", *sums, tf.quint8)


def layers(s: int) -> Cases:
    x, span, fixed = u8(s, 56, 56, 64), (fed(-3), fed(8)), (-1.0, 1.0)
    yield case("QuantizedConv2D", u8(s, 28, 28, 32), const(u8(3, 3, 32, 64)), *span, *fixed, ONE, "SAME")
    yield case("QuantizedMatMul", u8(s * 64, 512), const(u8(512, 256)), *span, *fixed)
    yield case("QuantizedBiasAdd", x, const(u8(64)), *span, *fixed, tf.qint32)
    for name in ("Relu", "Relu6"):
        yield case(f"Quantized{name}", x, *span)
    for name in ("MaxPool", "AvgPool"):
        yield case(f"Quantized{name}", x, *span, [1, 3, 3, 1], TWO, "SAME")
    for name in ("Add", "Mul"):
        yield case(f"Quantized{name}", x, u8(s, 56, 56, 64), *span, *fixed)
    yield case("QuantizedConcat", 3, [x, u8(s, 56, 56, 64)], [span[0], fed(-1)], [span[1], fed(1)])
    yield case("QuantizedResizeBilinear", u8(s, 28, 28, 64), [56, 56], *span)
    statistics = [operand for _ in range(4) for operand in (const(u8(64)), 0.5, 2.0)]
    yield case("QuantizedBatchNormWithGlobalNormalization", x, *span, *statistics, tf.qint32, 1e-3, True)
    # A code near a tie may differ by one.
    yield case("QuantizedInstanceNorm", x, *span, allowed=None)


def uniform_ops(s: int) -> Cases:
    i8, i32, n = tf.qint8, tf.qint32, s * N // 2
    a, b, c = (0.02, 0), (0.01, 0), (0.05, 0)
    yield case("UniformQuantize", normal(n), *a, i8, **limits(i8, ""))
    yield case("UniformDequantize", codes(i8, n), *a, tf.float32, **limits(i8, ""))
    yield case("UniformRequantize", codes(i32, n), 1e-5, 0, *c, i8, **limits(i32, "input_"), **limits(i8, "output_"))
    ends = (const(np.array(end, i32.as_numpy_dtype)) for end in (-1000, 1000))
    yield case("UniformQuantizedClipByValue", codes(i32, n), *ends, *a, **limits(i32, ""))
    yield case(
        "UniformQuantizedAdd", codes(i32, n), codes(i32, n), *a, *b, *c, **limits(i32, "lhs_", "rhs_", "output_")
    )
    full, hybrid = limits(i8, "lhs_", "rhs_") | limits(i32, "output_"), limits(i8, "rhs_")
    matrix, kernel = const(codes(i8, 256, 256)), const(codes(i8, 16, 16, 3, 3))
    yield case("UniformQuantizedDot", codes(i8, s * 16, 256), matrix, *a, *b, *c, i32, **full)
    yield case("UniformQuantizedDotHybrid", normal(s * 16, 256), matrix, *b, tf.float32, **hybrid)
    yield case("UniformQuantizedConvolution", codes(i8, s, 16, 14, 14), kernel, *a, *b, *c, i32, "SAME", **full)
    yield case("UniformQuantizedConvolutionHybrid", normal(s, 16, 14, 14), kernel, *b, tf.float32, "SAME", **hybrid)


def cases(s: int) -> Cases:
    for group in (conversions, layers, uniform_ops):
        yield from group(s)
