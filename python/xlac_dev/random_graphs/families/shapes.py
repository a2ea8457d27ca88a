"""Identities, and ops that read or change a shape."""

import numpy as np

from ...graphdef.graph import Dims
from .. import require
from ..builder import Builder
from ..dtypes import ANY, COMPLEX, F32, F64, FLOAT, I32, I64, INDEX
from ..facts import ANYTHING, SMALL, Facts, smooth
from ..graph import Value
from ..signatures import types_of
from ..sizes import is_fixed
from .registry import recipe


def anything(g: Builder, least: int = 0, most: int = 8, empty: bool = True) -> Value:
    return g.pick(ANY, least, most, ANYTHING, empty)


@recipe("Identity StopGradient Snapshot PreventGradient EnsureShape")
def identity(g: Builder, op: str) -> Value:
    x = anything(g)
    return g.move(op, [x], x.shape, shape=Dims(x.shape) if op == "EnsureShape" else None)


@recipe("PlaceholderWithDefault")
def default(g: Builder, op: str) -> Value:
    require(not g.scope.in_function)
    x = anything(g)
    return g.move(op, [x], x.shape, shape=Dims(x.shape))


@recipe("Placeholder Const", 1.5)
def leaf(g: Builder, op: str) -> Value:
    """So that feeds and constants are shared and fetched too."""
    return g.fresh(g.dtype(ANY), g.shape(empty=True), ANYTHING, constant=float(op == "Const"))


@recipe("IdentityN")
def identities(g: Builder, op: str) -> list[Value]:
    inputs = [anything(g) for _ in range(g.draw.between(1, 3))]
    return g.ops(op, inputs, [(x.dtype, x.shape, x.facts) for x in inputs], T=[x.dtype for x in inputs])


@recipe("CheckNumerics CheckNumericsV2")
def check_numerics(g: Builder, op: str) -> Value:
    x = g.pick(FLOAT)
    return g.move(op, [x], x.shape, message="not finite")


@recipe("Shape ShapeN Size Rank")
def measure(g: Builder, op: str) -> Value:
    x, dtype = anything(g), I32 if op == "Rank" else g.dtype(INDEX)
    result = (dtype, [x.rank] if "Shape" in op else [], Facts(0, max(x.size, x.rank, *x.shape, 1)))
    return g.op(op, [x], result, out_type=None if op == "Rank" else dtype)


@recipe("Reshape", 12)
def reshape(g: Builder, op: str) -> Value:
    x = anything(g)
    shape = g.with_rank(tuple(g.draw.shuffled(x.shape)), g.draw.between(int(x.size != 1), 5))
    written = list(shape)
    if x.size and shape and g.draw.chance(0.3):
        written[g.draw.between(0, len(shape) - 1)] = -1
    return g.move(op, [x, g.ints(written)], shape)


@recipe("ExpandDims", 2)
def expand_dims(g: Builder, op: str) -> Value:
    x = anything(g)
    axis, written = g.axis(x.rank + 1)
    return g.move(op, [x, g.ints(written)], (*x.shape[:axis], 1, *x.shape[axis:]))


@recipe("Squeeze", 2)
def squeeze(g: Builder, op: str) -> Value:
    x = anything(g)
    ones = [axis for axis, size in enumerate(x.shape) if size == 1]
    axes = g.draw.some(ones)
    # Without axes, the rank would depend on the sizes.
    require(axes or is_fixed(x.shape))
    return g.move(op, [x], [n for axis, n in enumerate(x.shape) if axis not in (axes or ones)], squeeze_dims=axes)


@recipe("Transpose", 16)
@recipe("ConjugateTranspose")
def transpose(g: Builder, op: str) -> Value:
    x = anything(g, 2 * g.draw.chance(0.9))
    order = g.draw.shuffled(range(x.rank))
    facts = x.facts.symmetric() if x.dtype in COMPLEX else x.facts
    return g.op(op, [x, g.ints(order)], (x.dtype, [x.shape[axis] for axis in order], facts))


@recipe("InvertPermutation")
def invert_permutation(g: Builder, op: str) -> Value:
    x = g.given(g.generator().permutation(g.size()), g.dtype(INDEX))
    return g.move(op, [x], x.shape)


@recipe("BroadcastTo", 5)
def broadcast_to(g: Builder, op: str) -> Value:
    x = anything(g, 0, 4)
    shape = [*g.shape(0, 1, room=5, empty=True), *(g.length(7) if size == 1 else size for size in x.shape)]
    return g.move(op, [x, g.ints(shape)], shape)


@recipe("BroadcastArgs BroadcastGradientArgs", 0.5)
def broadcast_arguments(g: Builder, op: str) -> list[Value]:
    full, dtype = tuple(size + 1 for size in g.shape(1)), g.dtype(INDEX)
    shapes = g.draw.shuffled([full, g.broadcastable(full)])
    inputs = [g.constant(shape, dtype) for shape in shapes]
    if op == "BroadcastArgs":
        return g.ops(op, inputs, [(dtype, [len(full)], Facts(1, max(full)))])
    counts = [len(full) - len(shape) + shape.count(1) for shape in shapes]
    return g.ops(op, inputs, [(dtype, [count], Facts(0, len(full))) for count in counts])


@recipe("Tile", 4)
def tile(g: Builder, op: str) -> Value:
    x = anything(g, 0, 7)
    multiples = [g.draw.weighted([1, 2, 3, 0], [20, 8, 4, 0.5]) for _ in x.shape]
    return g.move(op, [x, g.ints(multiples)], [size * n for size, n in zip(x.shape, multiples, strict=True)])


@recipe("Fill", 2)
def fill(g: Builder, op: str) -> Value:
    x = anything(g)
    value = g.operand(g.dtype(ANY), (), ANYTHING)
    shape = g.op("Shape", [x], (I32, [x.rank], Facts(0, 1 << 30)))
    return g.op(op, [shape, value], (value.dtype, x.shape, value.facts))


@recipe("Range", 2)
def count(g: Builder, op: str) -> Value:
    dtype = g.dtype([I32, I64, F32, F64])
    start, delta = g.draw.between(-5, 5), g.draw.one_of([1, 2, 3, -1, -2])
    limit = start + int(np.sign(delta)) * (g.size() - 1)
    result = (dtype, [len(range(start, limit, delta))], Facts(min(start, limit), max(start, limit)))
    return g.op(op, [g.constant(n, dtype) for n in (start, limit, delta)], result)


@recipe("LinSpace")
def lin_space(g: Builder, op: str) -> Value:
    dtype, size = g.dtype(types_of(op)), g.ranged(g.size(), least=1)
    start, stop = g.operand(dtype, (), SMALL), g.operand(dtype, (), SMALL)
    facts = smooth(dtype, -4, 4, start.facts.error + stop.facts.error)
    return g.op(op, [start, stop, g.ints(size)], (dtype, [size], facts))
