"""Gathers, scatters and segments."""

import math
from collections.abc import Sequence

import numpy as np

from .. import require
from ..builder import Builder
from ..dtypes import ANY, COMPLEX, I32, I64, INDEX, NUMBER, REAL, U8, DType
from ..facts import ANYTHING, ONE, ZERO, Facts, Need, smooth, whole
from ..graph import Value
from ..signatures import types_of
from ..sizes import is_fixed, lowest
from .registry import recipe
from .shapes import anything


def coordinates(g: Builder, shape: Sequence[int], unique: bool = False) -> Value:
    """A list of places in a tensor of `shape`, which it has in every run."""
    shape = [lowest(size) for size in shape]
    total, generator = math.prod(shape), g.generator()
    require(total)
    count = g.length(total if unique else 17)
    flat = generator.permutation(total)[:count] if unique else generator.integers(0, total, count)
    places = np.stack(np.unravel_index(flat, shape), -1)
    return g.given(places, g.dtype(INDEX), (count, len(shape)))


def combined(kind: str, old: Facts, new: Facts, count: int, dtype: DType) -> Facts:
    """An element after up to `count` updates by the op whose name holds `kind`."""
    if any(word in kind for word in ("Add", "Sub", "Sum")):
        return (old | new).symmetric().summed(count + 1, dtype)
    if "Mul" in kind or "Prod" in kind:
        # xlac refuses to scatter complex numbers by multiplying.
        require(dtype not in COMPLEX)
        return (old | new).multiplied(count + 1, dtype)
    return old | new


@recipe("GatherV2", 8)
@recipe("Gather")
def gather(g: Builder, op: str) -> Value:
    x = anything(g, 1, 6)
    axis, written = g.axis(x.rank) if op == "GatherV2" else (0, 0)
    batch = g.draw.between(0, axis) * g.draw.chance(0.4)
    require(x.size or not batch)
    indices = g.indices((*x.shape[:batch], *g.shape(0, 2, room=17, empty=True)), x.shape[axis])
    shape = (*x.shape[:axis], *indices.shape[batch:], *x.shape[axis + 1 :])
    if op == "Gather":
        return g.move(op, [x, indices], shape)
    return g.move(op, [x, indices, g.ints(written)], shape, batch_dims=batch)


@recipe("GatherNd", 3)
def gather_nd(g: Builder, op: str) -> Value:
    x = anything(g, 1, 6, empty=False)
    depth = g.draw.between(1, x.rank)
    indices = coordinates(g, x.shape[:depth])
    return g.move(op, [x, indices], (indices.shape[0], *x.shape[depth:]))


@recipe("OneHot", 2)
def one_hot(g: Builder, op: str) -> Value:
    depth, dtype = g.length(17), g.dtype(ANY)
    indices = g.pick([I32, I64, U8], 0, 4, Need(-1, depth))
    axis = g.draw.between(0, indices.rank)
    on, off = g.operand(dtype, ()), g.operand(dtype, ())
    result = (dtype, (*indices.shape[:axis], depth, *indices.shape[axis:]), on.facts | off.facts)
    return g.op(op, [indices, g.constant(depth), on, off], result, axis=-1 if axis == indices.rank else axis)


@recipe("UnravelIndex")
def unravel_index(g: Builder, op: str) -> Value:
    dims = g.shape(1, 4)
    x = g.indices(g.shape(0, 1), math.prod(dims))
    return g.op(op, [x, g.constant(dims, x.dtype)], (x.dtype, (len(dims), *x.shape), Facts(0, max(dims))))


@recipe("DataFormatVecPermute DataFormatDimMap", 0.5)
def data_format(g: Builder, op: str) -> Value:
    shape = g.draw.one_of([(4,), (4, 2)]) if op == "DataFormatVecPermute" else g.shape()
    x = g.operand(g.dtype(INDEX), shape, Need(-4, 3))
    source, target = ("".join(g.draw.shuffled("NHWC")) for _ in range(2))
    return g.op(op, [x], (x.dtype, shape, Facts(-4, 3)), src_format=source, dst_format=target)


@recipe("ScatterNd ScatterNdNonAliasingAdd TensorScatterAdd TensorScatterSub TensorScatterMin TensorScatterMax", 1.5)
@recipe("TensorScatterUpdate", 4)
def scatter(g: Builder, op: str) -> Value:
    x = g.pick(ANY if "Update" in op else REAL if op[-3:] in ("Min", "Max") else NUMBER, 1, 6, empty=False)
    depth = g.draw.between(1, x.rank)
    indices = coordinates(g, x.shape[:depth], unique="Update" in op)
    updates = g.operand(x.dtype, (indices.shape[0], *x.shape[depth:]))
    facts = combined("Add" if op == "ScatterNd" else op, x.facts, updates.facts, indices.shape[0], x.dtype)
    inputs = [indices, updates, g.constant(x.shape, indices.dtype)] if op == "ScatterNd" else [x, indices, updates]
    return g.op(op, inputs, (x.dtype, x.shape, facts))


@recipe("SparseToDense")
def sparse_to_dense(g: Builder, op: str) -> Value:
    shape, dtype = g.shape(1, 4), g.dtype(ANY)
    indices = coordinates(g, shape, unique=True)
    values, default = g.operand(dtype, indices.shape[: g.draw.chance()], ANYTHING), g.operand(dtype, ())
    inputs = [indices, g.constant(shape, indices.dtype), values, default]
    return g.op(op, inputs, (dtype, shape, values.facts | default.facts), validate_indices=False)


@recipe("DynamicStitch ParallelDynamicStitch")
def stitch(g: Builder, op: str) -> Value:
    x = anything(g, 1, 4, empty=False)
    order = g.generator().permutation(x.shape[0] + g.size(7))
    y = g.operand(x.dtype, (len(order) - x.shape[0], *x.shape[1:]))
    inputs = [g.constant(order[: x.shape[0]]), g.constant(order[x.shape[0] :]), x, y]
    return g.op(op, inputs, (x.dtype, (len(order), *x.shape[1:]), x.facts | y.facts), N=2, T=x.dtype)


@recipe("Bincount DenseBincount")
def bincount(g: Builder, op: str) -> Value:
    dense, size = op == "DenseBincount", g.length(17)
    x = g.pick(INDEX if dense else [I32], 1, 1 + dense, Need(0, size + 1), empty=False)
    binary = dense and g.draw.chance(0.3)
    dtype = g.dtype([t for t in NUMBER if t not in COMPLEX])
    weights = g.operand(dtype, x.shape if not binary and g.draw.chance() else [0])
    result = (dtype, (*x.shape[:-1], size), (weights.facts | ONE).summed(x.shape[-1], dtype))
    return g.op(op, [x, g.constant(size, x.dtype), weights], result, binary_output=binary if dense else None)


@recipe("UnsortedSegmentSum UnsortedSegmentProd UnsortedSegmentMin UnsortedSegmentMax", 1.5)
def unsorted_segments(g: Builder, op: str) -> Value:
    x, count = g.pick(types_of(op), 1, 5), g.length(9)
    depth = g.draw.between(1, x.rank)
    facts = combined(op, ZERO, x.facts, math.prod(x.shape[:depth]), x.dtype)
    if op[-3:] in ("Min", "Max") and not x.dtype.is_integer:
        # An empty segment would hold the largest float, which nothing could be added to.
        every = g.generator().permutation(math.prod(x.shape[:depth])) % max(lowest(count), 1)
        require(len(every) >= count and is_fixed(count))
        ids = g.given(every.reshape(x.shape[:depth]), g.dtype(INDEX), x.shape[:depth])
    else:
        ids = g.operand(g.dtype(INDEX), x.shape[:depth], Need(-1, lowest(count) - 1))
        facts = whole(x.dtype) if op[-3:] in ("Min", "Max") else facts
    return g.op(op, [x, ids, g.ints(count)], (x.dtype, (count, *x.shape[depth:]), facts))


SPARSE = [f"SparseSegment{kind}{end}" for kind in ("Sum", "Mean", "SqrtN") for end in ("", "WithNumSegments")]


@recipe(["SegmentSum", "SegmentMean", "SegmentProd", "SegmentMin", "SegmentMax", *SPARSE], 0.8)
def sorted_segments(g: Builder, op: str) -> Value:
    x = g.pick(types_of(op), 1, 5, empty=False)
    rows = g.size(17) if op in SPARSE else x.shape[0]
    ids = np.sort(g.generator().integers(0, g.size(9), rows))
    count, longest = int(ids[-1]) + 1, int(np.bincount(ids).max())
    inputs = [x, *([g.indices([rows], x.shape[0])] if op in SPARSE else [])]
    if op.endswith("NumSegments"):
        count += g.draw.between(0, 2)
        inputs += [g.given(ids, g.dtype(INDEX)), g.ints(count)]
    else:
        inputs.append(g.ints(ids))
    divides = "Mean" in op or "SqrtN" in op
    facts = combined("Sum" if divides else op, ZERO, x.facts, longest, x.dtype)
    if divides and not x.dtype.is_integer:
        facts = smooth(x.dtype, facts.low, facts.high, facts.error, 4)
    return g.op(op, inputs, (x.dtype, (count, *x.shape[1:]), facts))
