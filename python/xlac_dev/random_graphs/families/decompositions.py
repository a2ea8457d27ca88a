"""Decompositions of matrices, and least squares."""

import numpy as np

from ..builder import Builder
from ..dtypes import COMPLEX, F32, F64, INDEX, PARTS, DType
from ..facts import SMALL, Facts, smooth
from ..graph import Shape, Value
from .linear import well_conditioned
from .registry import recipe

TYPES = (F32, F64, *COMPLEX)


def graded(g: Builder, dtype: DType, batch: Shape, rows: int, columns: int) -> Value:
    """Matrices within 1 of a diagonal of 4, 8, 12 and so on, whose values and vectors rounding hardly moves."""
    size = max(rows, columns)
    noise = well_conditioned(g, dtype, (*batch, size, size), symmetric=False) - 2 * np.eye(size)
    array = (noise / 2 + np.diag(4 * g.generator().permutation(size) + 4))[..., :rows, :columns]
    return g.given(array, dtype, (*batch, rows, columns))


def magnitudes(g: Builder, vectors: Value) -> Value:
    """The sign of a vector is open."""
    if vectors.dtype in (F32, F64):
        return g.move("Abs", [vectors], vectors.shape)
    part = PARTS[vectors.dtype]
    return g.op("ComplexAbs", [vectors], (part, vectors.shape, vectors.facts), Tout=part)


@recipe("Lu", 0.5)
def lu(g: Builder, op: str) -> list[Value]:
    dtype, batch, size, index = g.dtype(TYPES), g.shape(0, 2, room=6), g.size(13), g.dtype(INDEX)
    array = well_conditioned(g, dtype, (*batch, size, size), symmetric=False)
    x = g.given(array[..., g.generator().permutation(size), :], dtype, (*batch, size, size))
    results = [(dtype, x.shape, smooth(dtype, -3, 3, 0, 16 + 4 * size)), (index, x.shape[:-1], Facts(0, size - 1))]
    return g.ops(op, [x], results, output_idx_type=index)


@recipe("Qr", 0.5)
def qr(g: Builder, op: str) -> list[Value]:
    dtype, batch, rows, columns, full = g.dtype(TYPES), g.shape(0, 2, room=6), g.size(9), g.size(9), g.draw.chance()
    count, bound, roundings = rows if full else min(rows, columns), 4 * max(rows, columns) + 1, 16 + 4 * rows
    results = [
        (dtype, (*batch, rows, count), smooth(dtype, -1, 1, 0, roundings)),
        (dtype, (*batch, count, columns), smooth(dtype, -bound, bound, 0, roundings)),
    ]
    return g.ops(op, [graded(g, dtype, batch, rows, columns)], results, full_matrices=full)


@recipe("Svd SelfAdjointEigV2", 0.5)
def spectrum(g: Builder, op: str) -> list[Value]:
    dtype, batch, rows, has_vectors = g.dtype(TYPES), g.shape(0, 2, room=6), g.size(9), g.draw.chance()
    columns = g.size(9) if op == "Svd" else rows
    count, size = min(rows, columns), max(rows, columns)
    results = [(dtype, (*batch, count), smooth(dtype, -4 * size - 2, 4 * size + 2, 0, 16 + 4 * size))]
    if has_vectors:
        facts = smooth(dtype, -1, 1, 0, 32 * size)
        results += [(dtype, (*batch, length, count), facts) for length in [rows, columns][: 2 if op == "Svd" else 1]]
    attributes = {"compute_uv" if op == "Svd" else "compute_v": has_vectors}
    values, *vectors = g.ops(op, [graded(g, dtype, batch, rows, columns)], results, **attributes)
    return [values, *(magnitudes(g, each) for each in vectors)]


@recipe("MatrixSolveLs", 0.5)
def least_squares(g: Builder, op: str) -> Value:
    dtype, batch, rows, columns = g.dtype(TYPES), g.shape(0, 2, room=6), g.size(9), g.size(9)
    size = max(rows, columns)
    array = well_conditioned(g, dtype, (*batch, size, size), symmetric=False)[..., :rows, :columns]
    x, y = g.given(array, dtype, (*batch, rows, columns)), g.operand(dtype, (*batch, rows, g.size(7)), SMALL)
    result = (dtype, (*batch, columns, y.shape[-1]), smooth(dtype, -18, 18, 3 * y.facts.error, 16 + 4 * size))
    return g.op(op, [x, y, g.given(g.draw.one_of([0, 0.5]), F64)], result, fast=g.draw.chance())
