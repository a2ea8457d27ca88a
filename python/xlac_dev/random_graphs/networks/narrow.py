"""Weights that a model holds in 8 or 16 bits, or reads in several ways."""

from ..builder import Builder
from ..dtypes import BF16, F16, F32, I8, I32, U8, DType
from ..facts import WILD
from ..graph import Shape, Value
from .layers import transpose
from .tensors import apply, matmul, signal

SIDES = [33, 40, 48, 67, 96]
"""Any two make a matrix that is large enough to count as weights."""


def codes(g: Builder, dtype: DType, shape: Shape) -> Value:
    """Bytes of the whole range, or small ones, which an instruction that saturates may take."""
    least, most = dtype.limits
    divisor = g.draw.one_of([1, 1, 2])
    return g.constant(g.generator().integers(least // divisor, most // divisor + 1, shape), dtype)


def widened(g: Builder, shape: Shape) -> Value:
    dtype = g.draw.one_of([F16, BF16, I8, U8, F32])
    if not dtype.is_integer:
        return g.cast(g.constant(g.generator().integers(-100, 101, shape) / 64, dtype), F32)
    weights = apply(g, "Sub", g.cast(codes(g, dtype, shape), F32), g.draw.one_of([0, 3, 128]))
    scales = g.generator().uniform(0.002, 0.01, g.draw.one_of([(), shape[-1:], (shape[0], 1)]))
    return apply(g, g.draw.one_of(["Mul", "RealDiv"]), weights, scales)


def stored_weights(g: Builder, op: str) -> Value:
    """One matrix for a product and, mostly, for a second reader that wants its transpose."""
    rows, depth, columns = g.draw.one_of([1, 3, 9, 20]), g.draw.one_of(SIDES), g.draw.one_of(SIDES)
    weights = widened(g, (depth, columns))
    if g.draw.chance():
        indices = g.feed(g.generator().integers(0, columns, rows), I32, shape=(rows,))
        table = transpose(g, weights, [1, 0])
        x = g.op("GatherV2", [table, indices, g.constant(0)], (F32, (rows, depth), WILD))
    else:
        x = signal(g, F32, (g.ranged(rows, 1), depth))
    y = matmul(g, x, weights)
    return matmul(g, y, transpose(g, weights, [1, 0])) if g.draw.chance(0.4) else y


def byte_product(g: Builder, op: str) -> Value:
    """Sums of bytes in i32, perhaps around zero points."""
    rows, depth, columns = g.ranged(g.draw.one_of([1, 3, 9, 20]), 1), g.draw.one_of(SIDES), g.draw.one_of(SIDES)
    dtype = g.draw.one_of([I8, U8])
    least, most = dtype.limits
    x = g.feed(g.generator().choice([least, most, 0, 1, 77], (rows, depth)), dtype, shape=(rows, depth))
    weights = codes(g, g.draw.one_of([I8, I8, U8]), (depth, columns))
    left, right = (apply(g, "Sub", g.cast(y, I32), g.draw.one_of([0, 0, 131])) for y in (x, weights))
    return matmul(g, left, right)
