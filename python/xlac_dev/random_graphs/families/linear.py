"""Matrix products, solvers and Fourier transforms."""

import math

import numpy as np

from ...compare import Array
from .. import require
from ..builder import Builder
from ..dtypes import COMPLEX, F32, F64, I32, NUMBER, PARTS, DType
from ..facts import EXACT, SMALL, ZERO, Facts, smooth
from ..graph import Value
from .registry import recipe

MOST_WORK = 3_000_000
"""Multiplications in one op. The interpreter and the simulator take milliseconds for these."""


def products(x: Value, y: Value, depth: int, count: int) -> Facts:
    """`count` sums of `depth` products each."""
    require(depth * count <= MOST_WORK)
    return x.facts.times(y.facts, x.dtype).summed(depth, x.dtype)


def fused_tail(g: Builder, facts: Facts, dtype: DType, channels: int) -> tuple[Value, list[str], Facts]:
    bias = g.operand(dtype, [channels], constant=0.7)
    facts = (facts + (bias.facts | ZERO)).rounded(dtype)
    return bias, ["BiasAdd", *g.draw.one_of([[], ["Relu"], ["Relu6"]])], facts


@recipe("MatMul", 18)
@recipe("_FusedMatMul")
def matmul(g: Builder, op: str) -> Value:
    x = g.pick(NUMBER if op == "MatMul" else [F32], 2, 2, empty=op == "MatMul")
    flip_x, flip_y = g.draw.chance(0.25), g.draw.chance(0.25)
    rows, depth = x.shape[::-1] if flip_x else x.shape
    columns = g.length(2 * g.limit // max(rows, depth, 1))
    y = g.operand(x.dtype, (columns, depth) if flip_y else (depth, columns), constant=0.6)
    facts = products(x, y, depth, rows * columns)
    if op == "MatMul":
        return g.op(op, [x, y], (x.dtype, (rows, columns), facts), transpose_a=flip_x, transpose_b=flip_y)
    bias, tail, facts = fused_tail(g, facts, x.dtype, columns)
    return g.op(op, [x, y, bias], (F32, (rows, columns), facts), transpose_a=flip_x, transpose_b=flip_y, fused_ops=tail)


@recipe("BatchMatMulV2", 6)
@recipe("BatchMatMul BatchMatMulV3")
def batch_matmul(g: Builder, op: str) -> Value:
    x = g.pick(NUMBER, 2, 6)
    flip_x, flip_y = g.draw.chance(0.3), g.draw.chance(0.3)
    rows, depth = x.shape[:-3:-1] if flip_x else x.shape[-2:]
    batch, columns = x.shape[:-2] if op == "BatchMatMul" else g.broadcastable(x.shape[:-2]), g.length(33)
    y = g.operand(x.dtype, (*batch, *((columns, depth) if flip_y else (depth, columns))))
    shape = (*x.shape[:-2], rows, columns)
    result = (x.dtype, shape, products(x, y, depth, math.prod(shape)))
    return g.op(op, [x, y], result, adj_x=flip_x, adj_y=flip_y, Tout=x.dtype if op.endswith("V3") else None)


@recipe("Einsum", 4)
def einsum(g: Builder, op: str) -> Value:
    x = g.pick(NUMBER, 0, 5, empty=False)
    sizes = dict(zip("abcde", x.shape, strict=False))
    terms, inputs = ["".join(sizes)], [x]
    if g.draw.chance(0.8):
        labels = g.draw.some(terms[0]) + g.draw.some("yz")
        sizes |= {label: g.size(7) for label in labels if label not in sizes}
        terms.append("".join(g.draw.shuffled(labels + labels[:1] * g.draw.chance(0.1))))
        inputs.append(g.operand(x.dtype, [sizes[label] for label in terms[1]]))
    kept = g.draw.shuffled(g.draw.some(list(sizes)))
    shape = [sizes[label] for label in kept]
    depth = math.prod(sizes.values()) // math.prod(shape)
    facts = products(x, inputs[1], depth, math.prod(shape)) if inputs[1:] else x.facts.summed(depth, x.dtype)
    return g.op(op, inputs, (x.dtype, shape, facts), equation=f"{','.join(terms)}->{''.join(kept)}")


def well_conditioned(g: Builder, dtype: DType, shape: tuple[int, ...], symmetric: bool) -> Array:
    """Matrices with 2 on the diagonal, and at most 1 in the rest of any row or column."""
    size = shape[-1]
    array = g.array(dtype, shape, Facts(-1, 1, 0.25)) / 2 ** math.ceil(math.log2(1.5 * size))
    if symmetric:
        array = np.tril(array) + np.tril(array).conj().swapaxes(-1, -2)
    return np.where(np.eye(size, dtype=bool), 2, array)


@recipe("Cholesky MatrixInverse MatrixSolve MatrixTriangularSolve MatrixDeterminant LogMatrixDeterminant", 0.5)
def solver(g: Builder, op: str) -> list[Value]:
    dtype, batch, size = g.dtype([F32, F64, *COMPLEX]), g.shape(0, 2, room=6), g.size(5 if "Det" in op else 13)
    array = well_conditioned(g, dtype, (*batch, size, size), op == "Cholesky")
    if op in ("MatrixInverse", "MatrixSolve", "MatrixDeterminant"):
        array = array[..., g.generator().permutation(size), :]
    x, roundings = g.given(array, dtype, (*batch, size, size)), 16 + 4 * size
    if "Det" in op:
        bounds = [3**size] if op == "MatrixDeterminant" else [1, 2 * size]
        return g.ops(op, [x], [(dtype, batch, smooth(dtype, -bound, bound, 0, roundings)) for bound in bounds])
    adjoint = None if op == "Cholesky" else g.draw.chance()
    if "Solve" not in op:
        return g.ops(op, [x], [(dtype, x.shape, smooth(dtype, -2, 2, 0, roundings))], adjoint=adjoint)
    y = g.operand(dtype, (*batch, size, g.size(7)), SMALL)
    result = (dtype, y.shape, smooth(dtype, -6, 6, 2 * y.facts.error, roundings))
    return g.ops(op, [x, y], [result], adjoint=adjoint, lower=g.draw.chance() if "Triangular" in op else None)


@recipe([f"{kind}FFT{rank}" for kind in ("", "I", "R", "IR") for rank in ("", "2D", "3D")], 0.4)
def fourier(g: Builder, op: str) -> Value:
    rank = int(op[-2]) if op.endswith("D") else 1
    dtype = g.dtype(COMPLEX)
    part = PARTS[dtype]
    types = {"Tcomplex": dtype, "Treal": part if "R" in op else None}
    x = g.pick([part if op[0] == "R" else dtype], rank, rank + 2, empty=False)
    lengths = list(x.shape[-rank:])
    inputs, shape = [x], list(x.shape)
    if op.startswith("R"):
        lengths[-1] = g.draw.between(1, lengths[-1])
        shape[-1] = lengths[-1] // 2 + 1
        inputs.append(g.constant(lengths))
    elif op.startswith("IR"):
        # Only the transform of a real signal has one inverse on which all libraries agree.
        lengths = list(map(int, lengths))
        signal = np.fft.rfftn(g.array(part, x.shape, Facts(-4, 4)), axes=range(-rank, 0))
        spectrum = g.given(signal, dtype, (*x.shape[:-rank], *signal.shape[-rank:]))
        facts = smooth(part, -4, 4, 0, 16 * math.sqrt(math.prod(lengths)))
        return g.op(op, [spectrum, g.constant(lengths)], (part, (*x.shape[:-rank], *lengths), facts), **types)
    scale = 1.5 * (1 if op.startswith("I") else math.prod(lengths))
    facts = smooth(dtype, -scale * x.facts.bound, scale * x.facts.bound, scale * x.facts.error)
    return g.op(op, inputs, (dtype, shape, facts), **types)


@recipe("AudioSpectrogram", 0.5)
def spectrogram(g: Builder, op: str) -> Value:
    window, stride, frames, channels = g.size(33) + 1, g.size(7), g.length(5), g.length(2)
    x = g.operand(F32, (window + stride * (frames - 1), channels), SMALL)
    require(EXACT.admits(x.facts))
    squared, bins = g.draw.chance(), 2 ** math.ceil(math.log2(window)) // 2 + 1
    result = (F32, (channels, frames, bins), smooth(F32, 0, (4 * window) ** (1 + squared)))
    return g.op(op, [x], result, window_size=window, stride=stride, magnitude_squared=squared)


@recipe("Mfcc", 0.5)
def mfcc(g: Builder, op: str) -> Value:
    shape, count = (g.length(2), g.length(3), 65), g.size(7)
    x = g.given(g.array(F32, shape, Facts(1, 8)), F32, shape)
    result = (F32, (*shape[:2], count), smooth(F32, -32, 32))
    return g.op(op, [x, g.given(8000, I32)], result, filterbank_channel_count=8, dct_coefficient_count=count)
