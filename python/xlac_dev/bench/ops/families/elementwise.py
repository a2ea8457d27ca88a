"""Functions of one or several elements, their gradients, casts and special functions."""

from ..cases import Cases, case
from ..inputs import N, fed, integers, mask, normal, uniform

EXACT = "Abs Neg Sign Floor Ceil Round Square IsNan IsInf IsFinite Relu Relu6 LeakyRelu"
SMOOTH = "Exp Expm1 Erf Erfc Sin Cos Atan Sinh Cosh Tanh Asinh Sigmoid Elu Selu Softplus Softsign"
ARITHMETIC = (
    "Add AddV2 Sub Mul RealDiv TruncateDiv FloorDiv Mod FloorMod Minimum Maximum Atan2 NextAfter SquaredDifference "
    "Complex DivNoNan MulNoNan Xdivy Xlogy Xlog1py Less LessEqual Greater GreaterEqual Equal NotEqual ApproximateEqual"
)
GRADIENTS = "Reciprocal Sqrt Rsqrt Tanh Sigmoid Relu Relu6 LeakyRelu Elu Selu Softplus Softsign"
CASTS = [("u1", "float32"), ("f4", "uint8"), ("f4", "int32"), ("i8", "float32"), ("f4", "float16"), ("f2", "float32")]


def unary(n: int) -> Cases:
    for name in f"{EXACT} {SMOOTH}".split():
        yield case(name, normal(n, deviation=2))
    for name in ("Reciprocal", "Sqrt", "Rsqrt", "Log", "Log1p", "Acosh"):
        yield case(name, uniform(1, 100, n))
    for name in ("Tan", "Asin", "Acos", "Atanh"):
        yield case(name, uniform(-0.99, 0.99, n))
    for name in ("Exp", "Log", "Tanh", "Sigmoid", "Sin", "Erf", "Sqrt"):
        yield case(f"{name}_f64", uniform(0.01, 5, n // 2, dtype="f8"))
    for name in ("Exp", "Tanh", "Relu"):
        yield case(f"{name}_f16", normal(n, dtype="f2"), allowed=1e-2)
    for name in ("Real", "Imag", "ComplexAbs", "Angle", "Conj"):
        yield case(name, normal(n // 2, dtype="c8"))
    for name in ("Exp", "Log", "Sqrt", "Tanh"):
        yield case(f"{name}_c64", normal(n // 10, dtype="c8"))
    yield case("Sin_large", uniform(0, 100_000, n))
    yield case("LogicalNot", mask(4 * n))
    for name in ("Invert", "PopulationCount"):
        yield case(name, integers(0, 2**31, n))
    yield case("CheckNumerics", normal(n), message="")
    for source, target in CASTS:
        yield case(f"Cast_{source}_{target}", uniform(0, 255, n, dtype=source), DstT=target)


def binary(n: int) -> Cases:
    for name in ARITHMETIC.split():
        yield case(name, normal(n, deviation=10), uniform(0.5, 4, n))
    yield case("Pow", uniform(0.1, 4, n), normal(n))
    yield case("Pow_constant", uniform(0, 1, n), 2.2)
    yield case("Pow_f64", uniform(0.1, 4, n // 4, dtype="f8"), normal(n // 4, dtype="f8"))
    yield case("Pow_i32", integers(0, 10, n), integers(0, 8, n))
    for name in ("AddV2", "Mul", "FloorDiv", "FloorMod", "TruncateDiv", "BitwiseAnd", "BitwiseOr", "BitwiseXor"):
        yield case(f"{name}_i32", integers(-(10**6), 10**6, n), integers(1, 1000, n))
    yield case("FloorMod_i64", integers(0, 2**60, n, dtype="i8"), fed(100_003, "i8"))
    for name in ("LeftShift", "RightShift"):
        yield case(name, integers(0, 2**15, n), integers(0, 16, n))
    for name in ("LogicalAnd", "LogicalOr"):
        yield case(name, mask(4 * n), mask(4 * n))
    for name in ("Mul", "RealDiv"):
        for suffix, dtype in (("f16", "f2"), ("f64", "f8"), ("c64", "c8")):
            yield case(f"{name}_{suffix}", normal(n, dtype=dtype), uniform(1, 2, n, dtype=dtype), allowed=2e-3)
    yield case("Mul_rows", normal(n // 200, 200), normal(n // 200, 1))
    yield case("Mul_outer", normal(n // 200, 1), normal(1, 200))
    yield case("Sub_channels", normal(n // 2, 3), normal(3))
    for name in ("Select", "SelectV2"):
        yield case(name, mask(n), normal(n), normal(n))
    yield case("ClipByValue", normal(n), -1.0, 1.0)
    yield case("Cross", normal(n // 4, 3), normal(n // 4, 3))
    yield case("AddN", [normal(n // 2) for _ in range(6)])
    yield case("AccumulateNV2", [normal(n // 2) for _ in range(6)], shape=[n // 2])
    yield case("BiasAdd", normal(n // 64, 64), normal(64))
    for name in GRADIENTS.split():
        yield case(f"{name}Grad", uniform(0.1, 1, n), normal(n))


def special(n: int) -> Cases:
    for name in ("Lgamma", "Digamma", "BesselI0", "BesselI1", "BesselI0e", "BesselI1e"):
        yield case(name, uniform(0.1, 12, 4 * n))
    for name in ("Erfinv", "Ndtri"):
        yield case(name, uniform(0.001, 0.999, 4 * n))
    yield case("Polygamma", integers(1, 4, n, dtype="f4"), uniform(0.5, 10, n))
    yield case("Zeta", uniform(1.5, 5, n), uniform(0.5, 10, n))
    for name in ("Igamma", "Igammac"):
        yield case(name, uniform(0.5, 10, n), uniform(0.1, 15, n))
    yield case("Betainc", uniform(0.5, 10, n), uniform(0.5, 10, n), uniform(0, 1, n))
    for name in ("Lgamma", "BesselI0e"):
        yield case(f"{name}_f64", uniform(0.1, 12, 2 * n, dtype="f8"))
    yield case("Igamma_f64", uniform(0.5, 10, n, dtype="f8"), uniform(0.1, 15, n, dtype="f8"))


def cases(s: int) -> Cases:
    yield from unary(s * N)
    yield from binary(s * N)
    yield from special(s * 10_000)
