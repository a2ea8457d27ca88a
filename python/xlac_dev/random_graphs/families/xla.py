"""XLA's own ops, which exports of text generation and of JAX models hold."""

import math
from collections.abc import Sequence

from .. import require
from ..builder import Builder
from ..dtypes import ANY, BOOL, F32, F64, I8, I32, I64, INDEX, NUMBER, DType
from ..facts import ANYTHING, EXACT, SMALL, TRUTH, ZERO, Facts, Need, number
from ..graph import Shape, Value
from ..scopes import as_function
from ..sizes import in_each_run, lowest
from .linear import products
from .registry import recipe

WIDE = [F32, F64, I32, I64]
"""XLA's CPU sums narrower floats in their own type."""


def dimension_numbers(fields: dict[int, int | Sequence[int]]) -> str:
    """A protocol buffer of small numbers, by the fields of xla_data.proto."""
    return "".join(
        chr(8 * field) + chr(item) if isinstance(item, int) else "".join(map(chr, [8 * field + 2, len(item), *item]))
        for field, item in fields.items()
    )


def window_in(g: Builder, shape: Shape) -> Shape:
    return tuple(size if g.draw.chance(0.4) else g.draw.between(min(lowest(size), 1), lowest(size)) for size in shape)


def starts(g: Builder, shape: Sequence[int]) -> Value:
    """Many lie outside."""
    return g.operand(g.dtype(INDEX), shape, Need(-2, 9))


def permuted(g: Builder, x: Value) -> tuple[Value, list[int]]:
    """A transpose of `x`, and where each axis has gone."""
    order = g.draw.shuffled(list(range(x.rank)))
    y = g.move("Transpose", [x, g.constant(order)], [x.shape[axis] for axis in order])
    return y, [order.index(axis) for axis in range(x.rank)]


def reducer(g: Builder, op: str, dtype: DType) -> object:
    with g.nested(True) as scope:
        pair = [g.op("_Arg", [], (dtype, (), ZERO)) for _ in range(2)]
        result = g.op(op, pair[1:] if op == "Identity" else pair, (dtype, (), ZERO))
    return as_function(g, scope, pair, [], [result])


def combining(g: Builder, x: Value, count: int) -> tuple[str, Value, Facts]:
    """An op, its initial value, and the facts of `count` elements of `x` combined."""
    op = g.draw.one_of(["AddV2", "Maximum", "Minimum"])
    if op == "AddV2":
        return op, g.constant(0, x.dtype), x.facts.summed(count, x.dtype)
    # XLA may apply the initial value any number of times, or not at all.
    initial = math.floor(x.facts.low) if op == "Maximum" else math.ceil(x.facts.high)
    return op, g.constant(initial, x.dtype), x.facts | number(initial)


@recipe("XlaDynamicSlice", 0.6)
def dynamic_slice(g: Builder, op: str) -> Value:
    x = g.pick(ANY, 1, need=ANYTHING)
    window, first = window_in(g, x.shape), starts(g, [x.rank])
    return g.move(op, [x, first, g.constant(window, first.dtype)], window)


@recipe("XlaDynamicUpdateSlice")
def dynamic_update_slice(g: Builder, op: str) -> Value:
    x = g.pick(ANY, 1, need=ANYTHING)
    update = g.operand(x.dtype, window_in(g, x.shape), ANYTHING)
    return g.op(op, [x, update, starts(g, [x.rank])], (x.dtype, x.shape, x.facts | update.facts))


@recipe("XlaGather XlaScatter", 0.4)
def indexed_windows(g: Builder, op: str) -> Value:
    x = g.pick(ANY if op == "XlaGather" else WIDE, 1, 4, SMALL, empty=False)
    window, axes = window_in(g, x.shape), list(range(x.rank))
    indexed = g.draw.shuffled(g.draw.some(axes)) or [0]
    collapsed = [axis for axis in axes if window[axis] == 1 and g.draw.chance()]
    batch = list(g.shape(0, 2, room=12))
    vector_axis = g.draw.between(0, len(batch))
    indices = starts(g, [*batch[:vector_axis], len(indexed), *batch[vector_axis:]])
    kept = [window[axis] for axis in axes if axis not in collapsed]
    places = sorted(g.draw.shuffled(list(range(len(batch) + len(kept))))[: len(kept)])
    count = math.prod(batch)
    shape = [(kept if axis in places else batch).pop(0) for axis in range(len(batch) + len(kept))]
    numbers = dimension_numbers({1: places, 2: collapsed, 3: indexed, 4: vector_axis})
    if op == "XlaGather":
        inputs = [x, indices, g.constant(window, indices.dtype)]
        return g.move(op, inputs, shape, dimension_numbers=numbers, indices_are_sorted=False)
    # Which of several replacements wins is open.
    combiner = g.draw.one_of(["AddV2", "Maximum", "Minimum"] + ["Identity"] * (count == 1))
    updates = g.operand(x.dtype, shape, SMALL)
    facts = x.facts | updates.facts
    return g.op(
        op,
        [x, indices, updates],
        (x.dtype, x.shape, facts.summed(count + 1, x.dtype) if combiner == "AddV2" else facts),
        dimension_numbers=numbers,
        indices_are_sorted=False,
        update_computation=reducer(g, combiner, x.dtype),
    )


def margins(g: Builder, size: int) -> tuple[int, int, int, int]:
    """The padding before, after and between `size` elements, and the size with it."""
    low, high, gap = g.draw.between(-1, 2), g.draw.between(-1, 2), g.draw.one_of([0, 0, 1, 2])
    padded = low + high + size + in_each_run(lambda n: max(n - 1, 0), size) * gap
    require(lowest(padded) >= 0)
    return low, high, gap, padded


@recipe("XlaPad", 0.4)
def pad(g: Builder, op: str) -> Value:
    x = g.pick(ANY, 1, 3, ANYTHING)
    fill = g.operand(x.dtype, ())
    *amounts, shape = zip(*(margins(g, size) for size in x.shape), strict=True)
    return g.op(op, [x, fill, *map(g.constant, amounts)], (x.dtype, shape, x.facts | fill.facts))


@recipe("XlaReduce XlaVariadicReduceV2", 0.3)
def reduce(g: Builder, op: str) -> Value:
    x = g.pick(WIDE, 1, 4)
    axes = g.draw.shuffled(g.draw.some(list(range(x.rank))))
    combiner, initial, facts = combining(g, x, math.prod(x.shape[axis] for axis in axes))
    if x.dtype.is_integer and g.draw.chance():
        combiner, initial, facts = "BitwiseXor", g.constant(0, x.dtype), Facts(*x.dtype.limits)
    return g.op(
        op,
        [x, initial],
        (x.dtype, [size for axis, size in enumerate(x.shape) if axis not in axes], facts),
        T=x.dtype if op == "XlaReduce" else [x.dtype],
        dimensions_to_reduce=axes,
        reducer=reducer(g, combiner, x.dtype),
    )


def slide(g: Builder, sizes: Shape) -> tuple[list[int], Shape, list[Value]]:
    """The taps of a window, its positions, and its strides, padding, dilation of the input, and dilation."""
    taps, strides, dilations = ([g.draw.one_of([1, 1, 2, 3]) for _ in sizes] for _ in range(3))
    low, high, gaps, padded = zip(*(margins(g, size) for size in sizes), strict=True)
    positions = tuple(
        in_each_run(lambda room: max(room, 0), (size - (count - 1) * dilation - 1) // stride + 1)
        for size, count, dilation, stride in zip(padded, taps, dilations, strides, strict=True)
    )
    padding, spread = g.constant(list(zip(low, high, strict=True))), g.constant([gap + 1 for gap in gaps])
    return taps, positions, [g.constant(strides), padding, spread, g.constant(dilations)]


@recipe("XlaReduceWindow", 0.3)
def reduce_window(g: Builder, op: str) -> Value:
    x = g.pick(WIDE, 1, 3, empty=False)
    taps, shape, (strides, padding, spread, dilations) = slide(g, x.shape)
    combiner, initial, facts = combining(g, x, math.prod(taps))
    inputs = [x, initial, g.constant(taps), strides, spread, dilations, padding]
    return g.op(op, inputs, (x.dtype, shape, facts), computation=reducer(g, combiner, x.dtype))


@recipe("XlaConv XlaConvV2", 0.4)
def conv(g: Builder, op: str) -> Value:
    groups, depth, features = g.draw.one_of([1, 1, 2, 3]), g.size(5), g.size(5)
    in_batch = op == "XlaConvV2" and g.draw.chance(0.3)
    batch, sizes = g.length(3), g.shape(1, 3, room=40)
    shape = (batch * groups, *sizes, depth) if in_batch else (batch, *sizes, depth * groups)
    x = g.operand(g.dtype([F32, F64, I32]), shape, SMALL)
    taps, positions, window = slide(g, sizes)
    weights = g.operand(x.dtype, (*taps, depth, features * groups), SMALL)
    result = (batch, *positions, features * groups)
    facts = products(x, weights, math.prod(taps) * depth, math.prod(result))
    (x, left), (weights, right) = permuted(g, x), permuted(g, weights)
    out = g.draw.shuffled(list(range(x.rank)))
    fields: dict[int, int | Sequence[int]] = {3: right[-2], 4: right[-1], 6: right[:-2], 7: left[0], 8: left[-1]}
    fields |= {9: out[0], 10: out[-1], 11: left[1:-1], 12: out[1:-1]}
    more = {"preferred_element_type": x.dtype, "batch_group_count": groups if in_batch else 1}
    return g.op(
        op,
        [x, weights, *window, g.constant(1 if in_batch else groups)],
        (x.dtype, [result[out.index(axis)] for axis in range(x.rank)], facts),
        dimension_numbers=dimension_numbers(fields),
        precision_config="",
        **(more if op == "XlaConvV2" else {}),
    )


@recipe("XlaDot XlaDotV2", 0.6)
def dot(g: Builder, op: str) -> Value:
    x = g.pick([*WIDE, I8] if op == "XlaDotV2" else WIDE, 0, 4)
    dtype, axes = I32 if x.dtype is I8 else x.dtype, g.draw.shuffled(list(range(x.rank)))
    paired = axes[: g.draw.between(0, x.rank)]
    split, columns = g.draw.between(0, len(paired)), g.shape(0, 1, room=9)
    y, right = permuted(g, g.operand(x.dtype, (*(x.shape[axis] for axis in paired), *columns)))
    shape = (*(x.shape[axis] for axis in [*paired[:split], *sorted(axes[len(paired) :])]), *columns)
    facts = (x.facts * y.facts).summed(math.prod(x.shape[axis] for axis in paired[split:]), dtype)
    return g.op(
        op,
        [x, y],
        (dtype, shape, facts),
        dimension_numbers=dimension_numbers(
            {1: paired[split:], 2: right[split : len(paired)], 3: paired[:split], 4: right[:split]}
        ),
        precision_config="",
        preferred_element_type=dtype if op == "XlaDotV2" else None,
    )


@recipe("XlaEinsum", 0.2)
def einsum(g: Builder, op: str) -> Value:
    x = g.pick([F32], 2, 2, empty=False)
    y = g.operand(F32, (g.size(9), x.shape[0]))
    shape = (y.shape[0], x.shape[1])
    return g.op(op, [x, y], (F32, shape, products(x, y, x.shape[0], math.prod(shape))), equation="ab,ca->cb")


@recipe("XlaSort XlaKeyValueSort", 0.3)
def sort(g: Builder, op: str) -> list[Value]:
    keys = g.pick(WIDE, 1, 3, EXACT)
    # The values follow from the keys, since the order of equal ones is open.
    zero = g.constant(0, keys.dtype)
    inputs = [keys] if op == "XlaSort" else [keys, g.op("Greater", [keys, zero], (BOOL, keys.shape, TRUTH))]
    return g.ops(op, inputs, [(x.dtype, x.shape, x.facts) for x in inputs])


@recipe("XlaBroadcastHelper", 0.2)
def broadcast_helper(g: Builder, op: str) -> Value:
    x = g.pick(NUMBER, 1, 4)
    axes = sorted(g.draw.some(list(range(x.rank))))[: x.rank - 1] or [0] * (x.rank > 1)
    y = g.operand(x.dtype, [x.shape[axis] for axis in axes])
    shape = [size if axis in axes else 1 for axis, size in enumerate(x.shape)] if axes else []
    return g.ops(op, [x, y, g.constant(axes)], [(x.dtype, x.shape, x.facts), (x.dtype, shape, y.facts)])[1]


@recipe("XlaSharding XlaOptimizationBarrier", 0.1)
def hint(g: Builder, op: str) -> Value:
    x = g.pick(WIDE, need=ANYTHING)
    return g.move(op, [x], x.shape, T=x.dtype if op == "XlaSharding" else [x.dtype])


@recipe("XlaSetDynamicDimensionSize", 0.2)
def set_size(g: Builder, op: str) -> Value:
    x = g.pick(ANY, 1, need=ANYTHING)
    axis = g.draw.between(0, x.rank - 1)
    size = x.shape[axis] // 2
    return g.move(op, [x, g.constant(axis), g.constant(size)], (*x.shape[:axis], size, *x.shape[axis + 1 :]))


@recipe("XlaSetBound", 0.1)
def set_bound(g: Builder, op: str) -> Value:
    return g.move(op, [g.operand(I32, (), Need(0, 9)), g.constant(9)], ())
