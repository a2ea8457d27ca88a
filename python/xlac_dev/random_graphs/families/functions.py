"""Element-wise functions that no two libraries round alike, each on a domain where its slope is bounded."""

from .. import require
from ..builder import Builder
from ..dtypes import COMPLEX, F32, F64, PARTS
from ..facts import Facts, Need, smooth
from ..graph import Value
from ..signatures import types_of
from .arithmetic import pair
from .registry import recipe

WIDE, POSITIVE, INSIDE, UNIT = (-64, 64), (0.25, 16), (-0.875, 0.875), (0.125, 0.875)
NEAR, MODEST = (-4, 4), (0.5, 4)

# The domain of each operand, the range, and the greatest slope.
Range = tuple[float, float]
FUNCTIONS: dict[str, tuple[list[Range], Range, float]] = {
    "Reciprocal": ([POSITIVE], (0, 4), 20),
    "Inv": ([(-16, -0.25)], (-4, 0), 20),
    "Sqrt": ([POSITIVE], (0.5, 4), 1.5),
    "Rsqrt": ([POSITIVE], (0.25, 2), 5),
    "Exp": ([(-8, 2)], (0, 7.5), 8),
    "Expm1": ([(-8, 2)], (-1, 6.5), 8),
    "Log": ([POSITIVE], (-1.5, 3), 5),
    "Log1p": ([(-0.75, 16)], (-1.5, 3), 5),
    "Erf": ([WIDE], (-1, 1), 1.25),
    "Erfc": ([WIDE], (0, 2), 1.25),
    "Sin": ([WIDE], (-1, 1), 1),
    "Cos": ([WIDE], (-1, 1), 1),
    "Tan": ([(-1.25, 1.25)], (-3.25, 3.25), 12),
    "Asin": ([INSIDE], (-1.25, 1.25), 3),
    "Acos": ([INSIDE], (0.5, 2.75), 3),
    "Atan": ([WIDE], (-1.75, 1.75), 1),
    "Sinh": ([(-3, 3)], (-10.5, 10.5), 11),
    "Cosh": ([(-3, 3)], (1, 10.5), 11),
    "Tanh": ([WIDE], (-1, 1), 1),
    "Asinh": ([WIDE], (-5, 5), 1),
    "Acosh": ([(1.25, 16)], (0.5, 3.5), 2),
    "Atanh": ([INSIDE], (-1.5, 1.5), 6),
    "Sigmoid": ([WIDE], (0, 1), 0.25),
    "Elu": ([NEAR], (-1, 4), 1),
    "Selu": ([NEAR], (-2, 4.25), 2),
    "Softplus": ([(-16, 16)], (0, 16.25), 1),
    "Softsign": ([WIDE], (-1, 1), 1),
    "Lgamma": ([(0.25, 8)], (-0.25, 9), 5),
    "Digamma": ([(0.5, 8)], (-2, 2.25), 6),
    "Erfinv": ([INSIDE], (-1.25, 1.25), 4),
    "Ndtri": ([UNIT], (-1.25, 1.25), 6),
    "BesselI0e": ([WIDE], (0, 1), 1),
    "BesselI1e": ([WIDE], (-1, 1), 0.5),
    "BesselI0": ([NEAR], (1, 11.5), 11),
    "BesselI1": ([NEAR], (-10, 10), 10),
    "Atan2": ([NEAR, MODEST], (-1.5, 1.5), 2.5),
    "Xlogy": ([NEAR, MODEST], (-6, 6), 9),
    "Xlog1py": ([NEAR, (-0.5, 3)], (-6, 6), 9),
    "Zeta": ([(2, 4), (1, 4)], (0, 1.75), 5),
    "Igamma": ([MODEST, MODEST], (0, 4), 1),
    "Igammac": ([MODEST, MODEST], (0, 4), 1),
    "ReciprocalGrad": ([NEAR, NEAR], (-64, 64), 33),
    "InvGrad": ([NEAR, NEAR], (-64, 64), 33),
    "SqrtGrad": ([MODEST, NEAR], (-4, 4), 9),
    "RsqrtGrad": ([(-2, 2), NEAR], (-16, 16), 25),
    "TanhGrad": ([(-1, 1), NEAR], (-4, 4), 9),
    "SigmoidGrad": ([(0, 1), NEAR], (-1, 1), 5),
    "SoftplusGrad": ([NEAR, NEAR], (-4, 4), 1),
    "SoftsignGrad": ([NEAR, NEAR], (-4, 4), 8),
}
BROADCASTING = ("Atan2", "Xlogy", "Xlog1py", "Zeta", "Igamma", "Igammac")
COMMON = ("Tanh", "Sigmoid", "Exp", "Rsqrt")

# No function has a pole or a branch cut near this square of the complex plane.
COMPLEX_DOMAIN, COMPLEX_RANGE, COMPLEX_SLOPE = (0.375, 0.75), (-4, 4), 16


@recipe(FUNCTIONS, 0.7)
@recipe(COMMON, 3)
def function(g: Builder, op: str) -> Value:
    domains, (low, high), slope = FUNCTIONS[op]
    x = g.pick(types_of(op), need=Need(*domains[0]))
    if x.dtype in COMPLEX:
        domains, (low, high), slope = [COMPLEX_DOMAIN] * len(domains), COMPLEX_RANGE, COMPLEX_SLOPE
        x = g.like(x, Need(*COMPLEX_DOMAIN))
    shape = g.broadcastable(x.shape) if op in BROADCASTING else x.shape
    inputs = [x, *(g.operand(x.dtype, shape, Need(*domain)) for domain in domains[1:])]
    return g.op(op, inputs, (x.dtype, x.shape, smooth(x.dtype, low, high, slope * sum(y.facts.error for y in inputs))))


@recipe("EluGrad SeluGrad")
def gradient_with_a_step(g: Builder, op: str) -> Value:
    x = g.pick(types_of(op), need=Need(*NEAR))
    y = g.like(x, Need(-1, 4, exact=True))
    return g.op(op, [x, y], (x.dtype, x.shape, smooth(x.dtype, -8, 8, 2 * x.facts.error)))


@recipe("Pow", 3)
def power(g: Builder, op: str) -> Value:
    dtype = g.dtype(types_of(op))
    if dtype.is_integer:
        x, y, shape = pair(g, [dtype], Need(), Need(0, 5))
        return g.op(op, [x, y], (dtype, shape, x.facts.multiplied(5, dtype)))
    if dtype in COMPLEX:
        x, y, shape = pair(g, [dtype], Need(*COMPLEX_DOMAIN), Need(*COMPLEX_DOMAIN))
    else:
        x, y, shape = pair(g, [dtype], Need(0.5, 2), Need(-3, 3))
        if g.draw.chance():
            y, shape = g.constant(g.draw.one_of([2, 1, 0, 3, 0.5, -0.5, -1, -2]), dtype), x.shape
    return g.op(op, [x, y], (dtype, shape, smooth(dtype, -8, 8, 50 * (x.facts.error + y.facts.error))))


@recipe("Polygamma")
def polygamma(g: Builder, op: str) -> Value:
    x = g.pick([F32, F64], need=Need(1, 8))
    order = g.like(x, Need(1, 3, grain=1))
    return g.op(op, [order, x], (x.dtype, x.shape, smooth(x.dtype, -7, 7, 30 * x.facts.error)))


@recipe("Betainc")
def betainc(g: Builder, op: str) -> Value:
    x = g.pick([F32, F64], need=Need(*UNIT))
    inputs = [g.like(x, Need(*MODEST)), g.like(x, Need(*MODEST)), x]
    return g.op(op, inputs, (x.dtype, x.shape, smooth(x.dtype, 0, 1, 5 * sum(y.facts.error for y in inputs), 64)))


@recipe("ComplexAbs Angle")
def polar(g: Builder, op: str) -> Value:
    x = g.pick(COMPLEX, need=Need(exact=True) if op == "ComplexAbs" else Need(*MODEST))
    require(x.facts.bound < 1000)
    facts = Facts(0, 1.5 * x.facts.bound) if op == "ComplexAbs" else Facts(0, 2)
    part = PARTS[x.dtype]
    return g.op(op, [x], (part, x.shape, smooth(part, facts.low, facts.high, 4 * x.facts.error)), Tout=part)
