"""Element-wise ops, conversions and constants."""

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax
from numpy.typing import DTypeLike

from ..assembly import assembly
from ..builder import Builder, Outputs, Tensor, case, prefixed

SPECIAL = [0.0, -0.0, np.inf, -np.inf, np.nan, -np.nan, 0.5, -0.5, 1.5, -2.5, 1.0, -1.0, 3.0]


def bits(x: Tensor) -> Tensor:
    """As floats, the two zeros would match each other."""
    return lax.bitcast_convert_type(x, np.int32)


def functions(b: Builder, dtype: DTypeLike) -> Outputs:
    x = b.feed(np.concatenate([SPECIAL, b.normal(6)]), dtype)
    y = b.feed(np.concatenate([SPECIAL[::-1], b.normal(6)]), dtype)
    unary = "abs cbrt ceil cos exp expm1 floor log log1p logistic neg rsqrt sign sin sqrt tan tanh erf is_finite"
    binary = "add atan2 div max min mul pow rem sub"
    return {
        **{name: getattr(lax, name)(x) for name in unary.split()},
        **{name: getattr(lax, name)(x, y) for name in binary.split()},
        "round_away": lax.round(x, lax.RoundingMethod.AWAY_FROM_ZERO),
        "round_even": lax.round(x, lax.RoundingMethod.TO_NEAREST_EVEN),
    }


def relations(x: Tensor, y: Tensor) -> Tensor:
    return jnp.stack([relation(x, y) for relation in (lax.eq, lax.ne, lax.lt, lax.le, lax.gt, lax.ge)])


@case()
def floats(b: Builder) -> Outputs:
    x, small = b.feed(SPECIAL, np.float32), b.feed(b.normal(7, scale=1e-6))
    # The sign of a NaN that an op passes on is not defined.
    numbers = b.feed([0.0, -0.0, 0.25, -0.25, 0.49999997, -0.49999997, 8388609, -7], np.float32)
    z, w = b.input(7, dtype=np.complex64), b.input(7, dtype=np.complex64)
    rounded = [lax.sign(numbers), lax.ceil(numbers), lax.round(numbers), jnp.round(numbers), -numbers, abs(numbers)]
    on_complex = "abs conj cos exp expm1 imag log log1p neg real rsqrt sign sin sqrt tan tanh"
    return {
        **functions(b, np.float32),
        **{f"complex_{name}": getattr(lax, name)(z) for name in on_complex.split()},
        **{f"complex_{name}": getattr(lax, name)(z, w) for name in ("add", "sub", "mul", "div", "pow")},
        "complex_from_parts": lax.complex(z.imag, w.real),
        "signs_of_zeros": bits(jnp.stack(rounded)),
        "expm1_small": lax.expm1(small),
        "log1p_small": lax.log1p(small),
        "clamp_scalar": lax.clamp(np.float32(-1), x, np.float32(2)),
        "clamp_crossed": lax.clamp(z.real, z.imag, w.real),
        "integer_pow": z.real**-3,
        "logistic_op": assembly("%result = stablehlo.logistic %x : !x", x, x=x),
    }


@case(x64=True)
def doubles(b: Builder) -> Outputs:
    z = b.input(5, dtype=np.complex128)
    large = b.feed([-(2**63), 2**63 - 1, 2**53 + 1, -1, 0, 2**32], np.int64)
    outside = b.feed([np.nan, np.inf, -np.inf, 1e19, -1e19, 2e19, -0.9, 2.0**62], np.float64)
    return {
        **functions(b, np.float64),
        "complex": jnp.exp(z) / jnp.sqrt(z) + np.array([1 + 2j, 3, -1j, 0.1, 5j]),
        "fft": jnp.fft.fft(z),
        "dot": z.real @ jnp.outer(z.imag, z.real),
        "from_int64": large.astype(np.float64),
        "from_uint64": large.astype(np.uint64).astype(np.float64),
        "to_int64": outside.astype(np.int64),
        "to_uint64": outside.astype(np.uint64),
        "bitcast_narrower": lax.bitcast_convert_type(large, np.uint16),
        "reduce_precision": lax.reduce_precision(z.real, 8, 23),
    }


def integer_ops(b: Builder, dtype: str) -> Outputs:
    info = np.iinfo(dtype)
    pairs = [(7, 2), (-7, 2), (7, -2), (-7, -2), (5, 0), (-5, 0), (0, 0), (info.min, -1), (info.max, 1), (-1, 3)]
    pairs += [(-3, info.bits - 1), (-3, info.bits), (3, info.bits + 1), (99, info.min), (info.max, info.max)]
    x, y = (b.feed(np.array([n % 2**64 for n in side], np.uint64).astype(dtype)) for side in zip(*pairs, strict=True))
    shifts = lax.shift_left, lax.shift_right_arithmetic, lax.shift_right_logical
    return {
        "add_sub_mul_neg_abs_sign": jnp.stack([x + y, x - y, x * y, -x, abs(x), lax.sign(x)]),
        "div_rem": jnp.stack([lax.div(x, y), lax.rem(x, y)]),
        "max_min_clamp": jnp.stack([lax.max(x, y), lax.min(x, y), lax.clamp(y, x, jnp.full_like(x, 6))]),
        "and_or_xor_not": jnp.stack([x & y, x | y, x ^ y, ~x]),
        "shifts": jnp.stack([shift(x, y) for shift in shifts]),
        "clz_popcnt": jnp.stack([lax.clz(x), lax.population_count(x)]),
        "compare": relations(x, y),
    }


@case(x64=True)
def integers(b: Builder) -> Outputs:
    base = b.feed([2, -3, 0, 0, 1, -1, -1, 5, 7, 3], np.int32)
    exponent = b.feed([10, 3, 0, 4, -2, -3, -4, -1, 1, 25], np.int32)
    outputs = {
        "power_op": assembly("%result = stablehlo.power %x, %y : !x", base, x=base, y=exponent),
        "power": jnp.power(base, abs(exponent)),
        "floor_divide_mod": jnp.stack(jnp.divmod(exponent, base)),
    }
    for dtype in "int8", "uint8", "int16", "int32", "uint32", "int64", "uint64":
        outputs |= prefixed(dtype, integer_ops(b, dtype))
    return outputs


@case()
def comparisons(b: Builder) -> Outputs:
    x = b.feed(SPECIAL[:8], np.float32)
    rows, columns = jnp.broadcast_arrays(x[:, None], x[None])
    p, q = b.feed([False, False, True, True]), b.feed([False, True, False, True])
    z, w = b.feed([1 + 2j, 1 + 2j, 1 + 2j, np.nan], np.complex64), b.feed([1 + 2j, 1 + 3j, 2j, np.nan], np.complex64)
    total = "%result = stablehlo.compare {}, %x, %y, TOTALORDER : (!x, !y) -> !result"
    directions = "EQ", "NE", "LT", "LE", "GT", "GE"
    return {
        "float": relations(rows, columns),
        "total_order": jnp.stack([assembly(total.format(d), rows > 0, x=rows, y=columns) for d in directions]),
        "bool": relations(p, q),
        "bool_logic": jnp.stack([p & q, p | q, p ^ q, ~p, lax.max(p, q), lax.min(p, q)]),
        "bool_add": assembly("%result = stablehlo.add %p, %q : !p", p, p=p, q=q),
        "bool_multiply": assembly("%result = stablehlo.multiply %p, %q : !p", p, p=p, q=q),
        "complex": jnp.stack([z == w, z != w, z < w]),
        "select": lax.select(p, z, w),
        "select_scalar": lax.select(q[1], x, -x),
        "select_n": lax.select_n(b.integers(0, 3, 8), x, x + 1, x * 2),
    }


@case()
def conversions(b: Builder) -> Outputs:
    x = b.feed([np.nan, np.inf, -np.inf, 3e9, -3e9, 5e9, 300.7, -300.7, 127.9, -0.9, -0.0, 7e4, 2**31], np.float32)
    n = b.feed([0, 1, -1, 255, 256, -129, 2**31 - 1, -(2**31), 2**24 + 1, 70000], np.int32)
    y, z = b.input(3, 4), b.input(5, dtype=np.complex64)
    small = b.integers(0, 256, 3, 4, dtype=np.uint8)
    ties = b.feed([1 + 2**-8, 1 + 3 * 2**-8, 1 + 2**-11, 65519, 65520, 1e-5, 1e-9, np.nan, -np.inf], np.float32)
    types = "bool", "int8", "uint8", "int16", "uint16", "int32", "uint32"
    return {
        **{f"float_to_{dtype}": x.astype(dtype) for dtype in types},
        **{f"int32_to_{dtype}": n.astype(dtype) for dtype in ("bool", "int8", "uint16", "uint32", "float32")},
        "uint32_to_float": n.astype(np.uint32).astype(np.float32),
        "widened": jnp.stack([small.astype(np.int32), small.astype(np.int8).astype(np.int32)]),
        "bool_to_float": (y > 0).astype(np.float32),
        "float_to_complex": y.astype(np.complex64),
        "complex_to_float": assembly("%result = stablehlo.convert %z : (!z) -> !result", z.real, z=z),
        "to_bfloat16": lax.bitcast_convert_type(ties[:7].astype(jnp.bfloat16), np.uint16),
        "to_float16": lax.bitcast_convert_type(ties[:7].astype(np.float16), np.uint16),
        "bitcast_same": bits(y),
        "bitcast_narrower": lax.bitcast_convert_type(y, np.uint8),
        "bitcast_wider": lax.bitcast_convert_type(small, np.uint32),
        "reduce_precision_half": lax.reduce_precision(ties, 5, 10),
        "reduce_precision_bfloat": lax.reduce_precision(ties, 8, 7),
        "reduce_precision_no_mantissa": lax.reduce_precision(y, 3, 0),
        "constant_bools": (y > 0) ^ (b.normal(3, 4) > 0),
        "constant_many_bools": jnp.asarray(b.normal(67) > 0),
        "constant_bool_splat": (y > 0) ^ np.ones((3, 4), bool),
        "constant_splat": y + np.full((3, 4), 2.5, np.float32),
        "constant_complex": z * b.normal(5, dtype=np.complex64) + np.full(5, 1 - 2j, np.complex64),
        "constant_float16": y + jnp.asarray(b.normal(3, 4, dtype=np.float16)).astype(np.float32),
        "constant_bfloat16": y + jnp.asarray(b.normal(3, 4).astype(jnp.bfloat16)).astype(np.float32),
        "constant_int8": small.astype(np.int8) + np.arange(-6, 6, dtype=np.int8).reshape(3, 4),
    }


@case()
def halves(b: Builder) -> Outputs:
    """The sums in bfloat16 are of small integers, and so do not depend on where a compiler rounds."""
    x, y = b.input(3, 7, dtype=np.float16), b.input(7, 5, dtype=np.float16)
    whole = b.integers(-4, 5, 5, 7).astype(jnp.bfloat16)
    return {
        "arithmetic": x * x + np.float16(0.5),
        "tanh": jnp.tanh(x),
        "softmax": jax.nn.softmax(x),
        "dot": x @ y,
        "dot_to_float32": jnp.matmul(x, y, preferred_element_type=np.float32),
        "sort": jnp.sort(x),
        "bfloat16_arithmetic": (whole * whole - whole / 2).astype(np.float32),
        "bfloat16_dot": (whole @ whole.T).astype(np.float32),
        "bfloat16_max": whole.max(0).astype(np.float32),
    }
