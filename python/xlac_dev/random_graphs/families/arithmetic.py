"""Element-wise ops that are exact where their operands are, and casts."""

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import zip_longest

import numpy as np

from .. import require
from ..builder import Builder
from ..dtypes import ANY, BOOL, COMPLEX, F32, FLOAT, I64, INT, PARTS, REAL, STRING, U8, DType
from ..facts import ANYTHING, EXACT, FINITE, ONE, TRUTH, ZERO, Facts, Need, number, smooth, whole
from ..graph import Shape, Value
from ..signatures import types_of
from .registry import recipe

COMPARABLE = Need(exact=True, special=True)


def integral(facts: Facts) -> Facts:
    return replace(facts, low=math.floor(facts.low), high=math.ceil(facts.high), grain=1)


UNARY: dict[str, tuple[Need, Callable[[Facts], Facts]]] = {
    "Abs": (ANYTHING, abs),
    "Neg": (ANYTHING, operator.neg),
    "Floor": (COMPARABLE, integral),
    "Ceil": (COMPARABLE, integral),
    "Rint": (COMPARABLE, integral),
    "Round": (COMPARABLE, integral),
    "Relu": (FINITE, lambda facts: facts.clipped(0, math.inf)),
    "Relu6": (FINITE, lambda facts: facts.clipped(0, 6)),
    "Conj": (FINITE, Facts.symmetric),
    "Invert": (FINITE, lambda facts: -facts - ONE),
    "ZerosLike": (ANYTHING, lambda _: ZERO),
    "OnesLike": (ANYTHING, lambda _: TRUTH),
}


def pair(g: Builder, types: Sequence[DType], first: Need, second: Need) -> tuple[Value, Value, Shape]:
    """Two operands that broadcast, and the shape that they broadcast to."""
    x = g.pick(types, need=first)
    shape = g.broadcastable(x.shape)
    if g.draw.chance(0.15):
        room = g.limit // max(x.size, 1)
        shape = (g.length(room), *x.shape) if 1 not in x.shape else tuple(g.length(3) if n == 1 else 1 for n in x.shape)
    y = g.operand(x.dtype, shape, second)
    if first == second and g.draw.chance():
        x, y = y, x
    sizes = zip_longest(reversed(x.shape), reversed(y.shape), fillvalue=1)
    return x, y, tuple(right if left == 1 else left for left, right in sizes)[::-1]


@recipe(UNARY)
@recipe("Relu Neg Abs", 5)
def unary(g: Builder, op: str) -> Value:
    need, rule = UNARY[op]
    # TensorFlow's kernel rounds every integer to 0, and its Python never calls it for one.
    x = g.pick(FLOAT if op in ("Rint", "Round") else types_of(op), need=need)
    return g.op(op, [x], (x.dtype, x.shape, rule(x.facts).rounded(x.dtype) if x.dtype.is_integer else rule(x.facts)))


@recipe("Sign")
def sign(g: Builder, op: str) -> Value:
    x = g.pick([t for t in types_of(op) if t not in COMPLEX], need=EXACT)
    return g.op(op, [x], (x.dtype, x.shape, Facts(-1, 1)))


@recipe("Square", 3)
def square(g: Builder, op: str) -> Value:
    x = g.pick(types_of(op))
    return g.op(op, [x], (x.dtype, x.shape, x.facts.times(x.facts, x.dtype).rounded(x.dtype, 2)))


@recipe("LeakyRelu LeakyReluGrad", 1.5)
def leaky_relu(g: Builder, op: str) -> Value:
    x, alpha = g.pick(FLOAT), g.draw.one_of([0.25, 0.5, 0.0, 2.0, -0.5])
    inputs = [x, g.like(x, EXACT)] if op.endswith("Grad") else [x]
    return g.op(op, inputs, (x.dtype, x.shape, (x.facts | x.facts * number(alpha)).rounded(x.dtype)), alpha=alpha)


@recipe("ReluGrad Relu6Grad")
def relu_gradient(g: Builder, op: str) -> Value:
    x = g.pick(REAL)
    return g.op(op, [x, g.like(x, Need(-8, 8, exact=True))], (x.dtype, x.shape, x.facts | ZERO))


@recipe("IsNan IsInf IsFinite LogicalNot")
def predicate(g: Builder, op: str) -> Value:
    x = g.pick([BOOL] if op == "LogicalNot" else FLOAT, need=ANYTHING)
    return g.op(op, [x], (BOOL, x.shape, TRUTH))


@recipe("PopulationCount")
def population_count(g: Builder, op: str) -> Value:
    x = g.pick(INT)
    return g.op(op, [x], (U8, x.shape, Facts(0, 64)))


@recipe("Real Imag")
def part(g: Builder, op: str) -> Value:
    x = g.pick(COMPLEX)
    return g.op(op, [x], (PARTS[x.dtype], x.shape, x.facts), Tout=PARTS[x.dtype])


@recipe("Complex")
def from_parts(g: Builder, op: str) -> Value:
    dtype = g.dtype(COMPLEX)
    x, y, shape = pair(g, [PARTS[dtype]], FINITE, FINITE)
    return g.op(op, [x, y], (dtype, shape, x.facts | y.facts), Tout=dtype)


@recipe("AddV2 Sub", 14)
@recipe("Add", 2)
def add(g: Builder, op: str) -> Value:
    x, y, shape = pair(g, types_of(op), ANYTHING, ANYTHING)
    facts = x.facts - y.facts if op == "Sub" else x.facts + y.facts
    return g.op(op, [x, y], (x.dtype, shape, (facts | x.facts | y.facts).rounded(x.dtype)))


@recipe("Mul", 16)
@recipe("MulNoNan SquaredDifference", 1.5)
def multiply(g: Builder, op: str) -> Value:
    x, y, shape = pair(g, types_of(op), FINITE, FINITE)
    left, right = [(x.facts - y.facts).rounded(x.dtype)] * 2 if op == "SquaredDifference" else (x.facts, y.facts)
    return g.op(op, [x, y], (x.dtype, shape, left.times(right, x.dtype).rounded(x.dtype, 2)))


@recipe("Minimum Maximum", 5)
def extreme(g: Builder, op: str) -> Value:
    x, y, shape = pair(g, REAL, ANYTHING, ANYTHING)
    return g.op(op, [x, y], (x.dtype, shape, x.facts | y.facts))


def divisor(g: Builder, dtype: DType, grain: float) -> Need:
    negative = (not dtype.is_integer or dtype.limits[0] < 0) and g.draw.chance(0.4)
    # The least integer divided by -1 traps in TensorFlow.
    return Need(-8, -2, grain=grain) if negative else Need(1, 8, grain=grain)


@recipe("Div RealDiv DivNoNan Xdivy", 2)
def divide(g: Builder, op: str) -> Value:
    dtype = g.dtype(types_of(op) if op == "Div" else [*FLOAT, *COMPLEX])
    x, y, shape = pair(g, [dtype], FINITE, divisor(g, dtype, 0))
    if dtype.is_integer:
        return g.op(op, [x, y], (dtype, shape, x.facts.symmetric().rounded(dtype)))
    if op == "DivNoNan" and dtype not in COMPLEX:
        y = g.like(y, Need(-2, 2, grain=1))
    bound = 2 * x.facts.bound if dtype in COMPLEX else x.facts.bound
    return g.op(
        op, [x, y], (dtype, shape, smooth(dtype, -bound, bound, 2 * (x.facts.error + bound * y.facts.error), 4))
    )


@recipe("FloorDiv TruncateDiv Mod TruncateMod FloorMod", 1.5)
def divide_with_remainder(g: Builder, op: str) -> Value:
    dtype = g.dtype(REAL)
    x, y, shape = pair(g, [dtype], FINITE if dtype.is_integer else Need(-16, 16, grain=0.25), divisor(g, dtype, 1))
    facts = replace(y.facts.symmetric(), grain=x.facts.grain) if "Mod" in op else integral(x.facts.symmetric())
    return g.op(op, [x, y], (dtype, shape, facts.rounded(dtype) if dtype.is_integer else facts))


@recipe("NextAfter")
def next_after(g: Builder, op: str) -> Value:
    x, y, shape = pair(g, types_of(op), Need(1, 8, exact=True), EXACT)
    return g.op(op, [x, y], (x.dtype, shape, Facts(0.5, 9, 0)))


@recipe("BitwiseAnd BitwiseOr BitwiseXor LeftShift RightShift")
def bitwise(g: Builder, op: str) -> Value:
    x, y, shape = pair(g, INT, FINITE, FINITE)
    return g.op(op, [x, y], (x.dtype, shape, whole(x.dtype)))


@recipe("Less LessEqual Greater GreaterEqual Equal NotEqual LogicalAnd LogicalOr", 1.5)
def compare(g: Builder, op: str) -> Value:
    x, y, shape = pair(g, [BOOL] if op.startswith("Logical") else types_of(op), COMPARABLE, COMPARABLE)
    return g.op(op, [x, y], (BOOL, shape, TRUTH))


@recipe("ApproximateEqual")
def approximate_equal(g: Builder, op: str) -> Value:
    need = Need(-8, 8, grain=0.25)
    x = g.pick(FLOAT, need=need)
    return g.op(op, [x, g.like(x, need)], (BOOL, x.shape, TRUTH), tolerance=g.draw.one_of([1.0, 0.375]))


@recipe("Select SelectV2", 4)
def select(g: Builder, op: str) -> Value:
    if op == "Select":
        x = g.pick(ANY, need=ANYTHING)
        y, shape, mask = g.like(x, ANYTHING), x.shape, g.draw.one_of([x.shape, x.shape[:1], ()])
    else:
        x, y, shape = pair(g, ANY, ANYTHING, ANYTHING)
        mask = g.broadcastable(shape)
    return g.op(op, [g.operand(BOOL, mask), x, y], (x.dtype, shape, x.facts | y.facts))


@recipe("ClipByValue")
def clip(g: Builder, op: str) -> Value:
    x = g.pick(REAL)
    low, high = (g.operand(x.dtype, g.draw.one_of([(), x.shape]), need) for need in (Need(-4, 1), Need(1, 4)))
    return g.op(op, [x, low, high], (x.dtype, x.shape, x.facts | low.facts | high.facts))


@recipe("Cross")
def cross(g: Builder, op: str) -> Value:
    x = g.operand(g.dtype(REAL), (*g.shape(0, 3), 3))
    y = g.like(x)
    return g.op(op, [x, y], (x.dtype, x.shape, (x.facts * y.facts).symmetric().summed(2, x.dtype)))


@recipe("AddN", 3)
def add_many(g: Builder, op: str) -> Value:
    x = g.pick(types_of(op))
    inputs = [x, *(g.like(x) for _ in range(g.draw.between(0, 4)))]
    facts = reduce(operator.add, (y.facts | ZERO for y in inputs))
    return g.op(op, inputs, (x.dtype, x.shape, facts.rounded(x.dtype, len(inputs))))


@recipe("BiasAdd", 6)
@recipe("BiasAddV1")
def bias_add(g: Builder, op: str) -> Value:
    x = g.pick(types_of(op), 2, 5)
    layout = g.draw.one_of(["NHWC", "NHWC", "NCHW"]) if op == "BiasAdd" and x.rank > 2 else None
    bias = g.operand(x.dtype, [x.shape[1 if layout == "NCHW" else -1]], constant=0.7)
    facts = ((x.facts | ZERO) + (bias.facts | ZERO)).rounded(x.dtype)
    return g.op(op, [x, bias], (x.dtype, x.shape, facts), data_format=layout)


@recipe("Cast", 8)
def cast(g: Builder, op: str) -> Value:
    x = g.pick(ANY, need=ANYTHING)
    return g.cast(x, g.draw.one_of([t for t in ANY if t is not x.dtype]))


@recipe("Bitcast", 2)
def bitcast(g: Builder, op: str) -> Value:
    # A float may be either zero, which would show in its bits.
    x, dtype = g.pick([*INT, F32], need=Need(1, 127, exact=True) if g.draw.chance(0.3) else EXACT), g.dtype(INT)
    require(x.dtype.is_integer or x.facts.low > 0)
    old, new = np.dtype(x.dtype.storage).itemsize, np.dtype(dtype.storage).itemsize
    if new > old:
        shape = x.shape
        x = g.resize(x, (*shape, new // old))
    else:
        shape = (*x.shape, old // new) if old > new else x.shape
    return g.op(op, [x], (dtype, shape, whole(dtype)), type=dtype)


@recipe("StringToHashBucketFast", 0.5)
def hash_strings(g: Builder, op: str) -> Value:
    shape = g.shape(0, 2, room=12)
    lengths = g.array(U8, shape, Facts(0, 200))
    words = np.array([("xlac" * 50)[:length] for length in lengths.flat], str).reshape(lengths.shape)
    strings = g.feed(words, STRING, ZERO, shape)
    buckets = g.size()
    return g.op(op, [strings], (I64, shape, Facts(0, buckets - 1)), num_buckets=buckets)
