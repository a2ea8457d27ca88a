"""Random numbers, which have TensorFlow's bits."""

from .. import require
from ..builder import Builder
from ..dtypes import F32, F64, FLOAT, I32, I64, INDEX, U32, U64, DType
from ..facts import ZERO, Facts, Need, smooth, whole
from ..graph import Value
from .registry import recipe

KINDS = ["RandomUniform", "RandomNormal", "TruncatedNormal", "RandomUniformInt", "RandomUniformFullInt"]


def distribution(g: Builder, op: str) -> tuple[DType, Facts, list[Value]]:
    """The type and the facts of the numbers, and the inputs that bound them."""
    if "FullInt" in op:
        dtype = g.dtype([I32, I64, U32, U64])
        return dtype, whole(dtype), []
    if "Int" in op:
        dtype = g.dtype(INDEX)
        return dtype, Facts(-9, 99), [g.operand(dtype, (), Need(-9, 0)), g.operand(dtype, (), Need(1, 99))]
    if "Uniform" in op:
        return g.dtype(FLOAT), Facts(0, 1, 0), []
    # Rounding decides whether a number within an ulp of 2 is truncated. In f64, none will be that near.
    dtype = F64 if "Truncated" in op else g.dtype([F32, F64])
    return dtype, smooth(dtype, -6, 6), []


def key_and_counter(g: Builder) -> list[Value]:
    source = g.draw.one_of(["", "StatelessRandomGetKeyCounter", "StatelessRandomGetKeyCounterAlg"])
    algorithm = g.op("StatelessRandomGetAlg", [], (I32, (), ZERO)) if g.draw.chance() else g.constant(1)
    if not source:
        return [g.operand(U64, [1]), g.operand(U64, [2]), algorithm]
    results = [(U64, (1,), ZERO), (U64, (2,), ZERO), (I32, (), ZERO)]
    return [*g.ops(source, [g.operand(g.dtype(INDEX), [2])], results[: 2 + source.endswith("Alg")]), algorithm][:3]


@recipe([f"Stateless{kind}{version}" for kind in KINDS for version in ("", "V2")], 0.4)
def stateless(g: Builder, op: str) -> Value:
    shape, (dtype, facts, bounds) = g.shape(room=400, empty=True), distribution(g, op)
    seed = key_and_counter(g) if op.endswith("V2") else [g.operand(g.dtype(INDEX), [2])]
    return g.op(op, [g.ints(shape), *seed, *bounds], (dtype, shape, facts), dtype=dtype)


@recipe("RandomUniform RandomStandardNormal TruncatedNormal RandomUniformInt", 0.4)
def stateful(g: Builder, op: str) -> Value:
    require(g.scope is g.top)
    shape, (dtype, facts, bounds) = g.shape(room=400, empty=True), distribution(g, op)
    seeds = {"seed": g.draw.between(1, 999), "seed2": g.draw.between(0, 999)}
    return g.op(op, [g.ints(shape), *bounds], (dtype, shape, facts), dtype=None if bounds else dtype, **seeds)
