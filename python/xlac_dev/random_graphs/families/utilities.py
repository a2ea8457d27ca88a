"""Copies, updates of rows, order statistics and optionals."""

import operator
from functools import reduce

from ...graphdef.graph import Dims
from .. import require
from ..builder import Builder
from ..dtypes import ANY, BOOL, I32, INDEX, NUMBER, REAL, VARIANT
from ..facts import ANYTHING, EXACT, TRUTH, ZERO, Facts, Need
from ..graph import Value
from ..signatures import types_of
from ..sizes import is_fixed, lowest
from .indexing import combined
from .registry import recipe
from .shapes import anything


@recipe("DeepCopy GuaranteeConst", 0.5)
def copy(g: Builder, op: str) -> Value:
    x = anything(g)
    return g.move(op, [x], x.shape)


@recipe("ToBool", 0.5)
def to_bool(g: Builder, op: str) -> Value:
    x = g.operand(g.dtype(INDEX), (), EXACT) if g.draw.chance() else anything(g, 1)
    return g.op(op, [x], (BOOL, (), TRUTH))


@recipe("AccumulateNV2", 0.5)
def accumulate(g: Builder, op: str) -> Value:
    """TensorFlow rewrites the op into updates of a variable, which needs its shape."""
    x = g.pick(NUMBER)
    require(is_fixed(x.shape) and not g.scope.in_function)
    inputs = [x, *(g.like(x) for _ in range(g.draw.between(0, 3)))]
    facts = reduce(operator.add, (y.facts | ZERO for y in inputs))
    return g.op(op, inputs, (x.dtype, x.shape, facts.rounded(x.dtype, len(inputs))), shape=Dims(x.shape))


@recipe("Empty", 0.5)
def empty(g: Builder, op: str) -> Value:
    dtype, shape = g.dtype(ANY), g.shape(1, 4, empty=True)
    return g.op(op, [g.constant(shape)], (dtype, shape, ZERO), dtype=dtype, init=True)


@recipe("ParallelConcat", 0.5)
def parallel_concat(g: Builder, op: str) -> Value:
    x = anything(g, 0, 4, empty=False)
    require(is_fixed(x.shape) and not g.scope.in_function)
    rows = [g.reshape(y, [1, *x.shape]) for y in (x, *(g.like(x) for _ in range(g.draw.between(0, 3))))]
    shape = (len(rows), *x.shape)
    return g.op(op, rows, (x.dtype, shape, reduce(operator.or_, (y.facts for y in rows))), shape=Dims(shape))


@recipe("InplaceAdd InplaceSub InplaceUpdate", 0.5)
def update_rows(g: Builder, op: str) -> Value:
    """TensorFlow writes over the operand, so that is a copy which nothing else reads."""
    x, count = g.pick(NUMBER, 1, 4, empty=False), g.length(7)
    indices, updates = g.operand(I32, [count], Need(-99, 99)), g.operand(x.dtype, (count, *x.shape[1:]))
    result = (x.dtype, x.shape, combined(op, x.facts, updates.facts, count, x.dtype))
    return g.op(op, [g.move("DeepCopy", [x], x.shape), indices, updates], result)


@recipe("NthElement")
def nth_element(g: Builder, op: str) -> Value:
    x = g.pick(REAL, 1, empty=False)
    n = g.given(g.draw.between(0, max(lowest(x.shape[-1]) - 1, 0)))
    return g.move(op, [x, n], x.shape[:-1], reverse=g.draw.chance())


@recipe("HistogramFixedWidth")
def histogram(g: Builder, op: str) -> Value:
    x, bins, dtype = g.pick(types_of(op), need=EXACT), g.length(17), g.dtype(INDEX)
    low = g.draw.between(-4, 2)
    ends = g.given([low, low + g.draw.between(1, 7)], x.dtype)
    return g.op(op, [x, ends, g.constant(bins)], (dtype, [bins], Facts(0, x.size)), dtype=dtype)


@recipe("OptionalHasValue", 0.5)
def has_value(g: Builder, op: str) -> list[Value]:
    variant, parts = (VARIANT, (), ZERO), [g.pick(ANY, need=ANYTHING) for _ in range(g.draw.between(0, 3))]
    if not parts:
        return [g.op(op, [g.op("OptionalNone", [], variant)], (BOOL, (), TRUTH))]
    types, shapes = [x.dtype for x in parts], [Dims(x.shape) for x in parts]
    optional = g.op("OptionalFromValue", parts, variant, Toutput_types=types)
    results = [(x.dtype, x.shape, x.facts) for x in parts]
    values = g.ops("OptionalGetValue", [optional], results, output_types=types, output_shapes=shapes)
    return [g.op(op, [optional], (BOOL, (), TRUTH)), *values]
