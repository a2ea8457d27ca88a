"""Reductions and scans."""

import math
from dataclasses import replace

from .. import require
from ..builder import Builder
from ..dtypes import BOOL, COMPLEX, F32, F64, FLOAT, NUMBER
from ..facts import ANYTHING, FINITE, SMALL, TRUTH, Facts, Need, smooth, whole
from ..graph import Value
from ..signatures import types_of
from .registry import recipe


def reduced(op: str, x: Value, count: int) -> Facts:
    if op == "Sum":
        return x.facts.summed(count, x.dtype)
    if op == "Prod":
        return x.facts.multiplied(count, x.dtype)
    if op == "Mean":
        require(count)
        total = x.facts.summed(count, x.dtype)
        if x.dtype.is_integer:
            require(total != whole(x.dtype) and count <= x.dtype.limits[1])
            return x.facts
        return smooth(x.dtype, x.facts.low, x.facts.high, total.error / count, 4)
    if op == "EuclideanNorm":
        # The square root is steep near zero.
        require(not x.facts.error and x.facts.grain)
        total = x.facts.times(x.facts, x.dtype).summed(count, x.dtype)
        require(not total.error)
        return smooth(x.dtype, 0, math.sqrt(total.bound))
    if op in ("All", "Any"):
        return TRUTH
    return x.facts if count else whole(x.dtype) if x.dtype.is_integer else replace(x.facts, special=True)


@recipe("Sum", 16)
@recipe("Max Min Mean", 6)
@recipe("Prod All Any EuclideanNorm", 1.5)
def reduction(g: Builder, op: str) -> Value:
    types = [BOOL] if op in ("All", "Any") else [*FLOAT, *COMPLEX] if op == "EuclideanNorm" else types_of(op)
    x = g.pick(types, int(g.draw.chance(0.95)), need=ANYTHING if op in ("Sum", "Max", "Min") else FINITE)
    axes = g.draw.some(range(x.rank)) or list(range(x.rank))[-1:] * g.draw.chance(0.9)
    keep = g.draw.chance()
    shape = [1 if axis in axes else size for axis, size in enumerate(x.shape) if keep or axis not in axes]
    written = [axis - x.rank * g.draw.chance(0.2) for axis in g.draw.shuffled(axes)]
    facts = reduced(op, x, math.prod(x.shape[axis] for axis in axes))
    return g.op(op, [x, g.ints(written)], (x.dtype, shape, facts), keep_dims=keep)


@recipe("Sum Max", 7)
def rows(g: Builder, op: str) -> list[Value]:
    """Reductions of one tensor whose results spread over it again, as in layer norm. They fuse into one kernel."""
    x = g.pick([t for t in NUMBER if t not in COMPLEX], 1, 6, empty=False)
    axis = x.rank - 1 if not g.draw.chance(0.3) else g.axis(x.rank)[0]
    shape, results = [1 if i == axis else size for i, size in enumerate(x.shape)], []
    for kind in [op, *g.draw.some(["Min", "Sum"])]:
        facts = reduced(kind, x, x.shape[axis])
        results.append(g.op(kind, [x, g.ints([axis])], (x.dtype, shape, facts), keep_dims=True))
        x = g.op("Sub", [x, results[-1]], (x.dtype, x.shape, (x.facts - facts).rounded(x.dtype)))
    return [*results, x]


@recipe("L2Loss")
def l2_loss(g: Builder, op: str) -> Value:
    x = g.pick(FLOAT)
    return g.op(op, [x], (x.dtype, (), (x.facts * x.facts * Facts(0, 1, 0.5)).summed(x.size, x.dtype)))


@recipe("BiasAddGrad")
def bias_gradient(g: Builder, op: str) -> Value:
    x = g.pick(NUMBER, 2, 5, empty=False)
    layout = "NCHW" if x.rank > 2 and g.draw.chance() else "NHWC"
    size = x.shape[1 if layout == "NCHW" else -1]
    return g.op(op, [x], (x.dtype, [size], x.facts.summed(x.size // size, x.dtype)), data_format=layout)


@recipe("Cumsum", 4)
@recipe("Cumprod CumulativeLogsumexp")
def scan(g: Builder, op: str) -> Value:
    x = g.pick(NUMBER, 1, need=Need(-64, 64)) if op != "CumulativeLogsumexp" else g.pick([F32, F64], 1, need=SMALL)
    (axis, written), exclusive = g.axis(x.rank), g.draw.chance()
    count = x.shape[axis]
    if op == "CumulativeLogsumexp":
        facts = replace(smooth(x.dtype, -4, 4 + math.log1p(count), x.facts.error, 16 + 2 * count), special=exclusive)
    else:
        facts = reduced("Sum" if op == "Cumsum" else "Prod", x, count)
    return g.op(op, [x, g.ints(written)], (x.dtype, x.shape, facts), exclusive=exclusive, reverse=g.draw.chance())
