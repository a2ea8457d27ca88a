"""Factorizations and solvers, most of which JAX leaves to LAPACK."""

import itertools

import jax.numpy as jnp
import numpy as np
from jax import lax
from numpy.typing import DTypeLike

from ..assembly import assembly
from ..builder import Builder, Outputs, Tensor, case, prefixed


def adjoint(x: Tensor) -> Tensor:
    return jnp.swapaxes(x, -1, -2).conj()


def matrices(b: Builder, rows: int, columns: int, dtype: DTypeLike, batch: str = "") -> Tensor:
    """Two that are well conditioned, with their largest elements on the diagonal."""
    values = b.normal(2, rows, columns, scale=0.3, dtype=dtype) + np.eye(rows, columns) * np.linspace(2, 4, columns)
    return b.feed(values, dtype, batch and f"{batch},{rows},{columns}")


def eigen(x: Tensor, lower: bool = True) -> Outputs:
    """The signs of the vectors are arbitrary, so they are judged by the matrix that they make up."""
    vectors, values = lax.linalg.eigh(x, lower=lower, symmetrize_input=False)
    return {"values": values, "rebuilt": vectors * values[..., None, :] @ adjoint(vectors)}


def singular(x: Tensor, full: bool = False) -> Outputs:
    u, values, vh = jnp.linalg.svd(x, full_matrices=full)
    rank = values.shape[-1]
    outputs = {"values": values, "rebuilt": u[..., :rank] * values[..., None, :] @ vh[..., :rank, :]}
    return outputs | ({"u_unitary": u @ adjoint(u), "v_unitary": vh @ adjoint(vh)} if full else {})


def lu(x: Tensor) -> Outputs:
    factors, pivots, _ = lax.linalg.lu(jnp.roll(x, 1, -2))
    return {"factors": factors, "pivots": pivots}


def qr(x: Tensor, full: bool = False) -> Outputs:
    return dict(zip("qr", lax.linalg.qr(x, full_matrices=full), strict=True))


def each_routine(b: Builder, dtype: DTypeLike, batch: str = "") -> Outputs:
    square, tall = matrices(b, 4, 4, dtype, batch), matrices(b, 5, 3, dtype, batch)
    positive = square @ adjoint(square)
    outputs = {
        "cholesky": jnp.linalg.cholesky(positive),
        # Only without a batch do old versions call BLAS.
        "trsm": lax.linalg.triangular_solve(matrices(b, 3, 3, dtype)[0], tall[0], lower=True, transpose_a=True),
        **prefixed("lu", lu(square)),
        **prefixed("qr", qr(tall)),
        **prefixed("eigh", eigen(positive)),
        **prefixed("svd", singular(tall)),
    }
    return prefixed(np.dtype(dtype).name, outputs)


@case()
def lapack_single(b: Builder) -> Outputs:
    return each_routine(b, np.float32) | each_routine(b, np.complex64)


@case(x64=True)
def lapack_double(b: Builder) -> Outputs:
    return each_routine(b, np.float64) | each_routine(b, np.complex128)


@case()
def lapack_variants(b: Builder) -> Outputs:
    square, tall, wide = (matrices(b, *sizes, np.float32) for sizes in [(4, 4), (5, 3), (3, 5)])
    return {
        "cholesky_failed": jnp.linalg.cholesky(square @ adjoint(square) * np.array([1, -1], np.float32)[:, None, None]),
        **prefixed("lu_tall", lu(tall)),
        **prefixed("lu_wide", lu(wide[0])),
        # LAPACK measures a complex pivot by the sum of its parts.
        **prefixed("lu_complex_pivot", lu(b.feed(np.array([[2 + 2j, 5], [3, 1]], np.complex64)))),
        **prefixed("qr_full", qr(tall, full=True)),
        **prefixed("qr_wide", qr(wide)),
        # The matrix is not symmetric, so it shows which half is read.
        **prefixed("eigh_lower", eigen(square[0])),
        **prefixed("eigh_upper", eigen(square[0], lower=False)),
        **prefixed("svd_wide", singular(wide)),
        **prefixed("svd_full", singular(tall[0], full=True)),
        "svd_only_values": jnp.linalg.svd(square, compute_uv=False),
        "solve": jnp.linalg.solve(square[:, ::-1], tall[:, :4]),
        "determinant": jnp.linalg.det(square[:, ::-1]),
    }


@case(x64=True, sizes={"batch": (1, 2)})
def large_matrices(b: Builder) -> Outputs:
    """Large enough to be halved. They are formulas, which keeps the case small."""
    seeds = b.feed([3, 7], np.int64, "batch")

    def scrambled(rows: int, columns: int, offset: int = 0) -> Tensor:
        places = jnp.arange(offset, offset + rows * columns).reshape(rows, columns)
        return (seeds[:, None, None] * places**3 % 8191 - 4095) / 4096

    def digest(x: Tensor) -> Tensor:
        return x @ np.cos(np.arange(x.shape[-1]))

    square, sides = scrambled(33, 33) + 1j * scrambled(33, 33, 2000), scrambled(70, 2)
    positive = scrambled(70, 70) @ adjoint(scrambled(70, 70)) + jnp.eye(70)
    outputs = {
        "cholesky": digest(lax.linalg.cholesky(positive, symmetrize_input=False)),
        "cholesky_fails_late": digest(jnp.linalg.cholesky((square @ adjoint(square)).at[:, 32, 32].set(-1)).real),
        "solve_upper": lax.linalg.triangular_solve(positive, sides, left_side=True, lower=False),
    }
    for name, x in ("tall", scrambled(75, 66)), ("wide", scrambled(34, 41)), ("complex", square):
        factors, pivots, _ = lax.linalg.lu(x)
        outputs |= prefixed(f"lu_{name}", {"factors": digest(factors), "pivots": pivots})
    return outputs


@case()
def triangular(b: Builder) -> Outputs:
    """Each solver once as a call of LAPACK and once as StableHLO's own op."""
    real, a = matrices(b, 3, 3, np.float32), matrices(b, 3, 3, np.complex64)
    sides = {True: b.input(2, 3, 2, dtype=np.complex64), False: b.input(2, 4, 3, dtype=np.complex64)}

    def solve(a: Tensor, y: Tensor, left: bool, lower: bool, transpose: str, unit: bool) -> Tensor:
        flags = f"left_side = {left}, lower = {lower}, unit_diagonal = {unit}".lower()
        text = f"""%result = "stablehlo.triangular_solve"(%a, %y)
            {{{flags}, transpose_a = #stablehlo<transpose {transpose}>}} : (!a, !y) -> !y"""
        settings = {"transpose_a": transpose != "NO_TRANSPOSE", "conjugate_a": transpose == "ADJOINT"}
        by_call = lax.linalg.triangular_solve(a, y, left_side=left, lower=lower, unit_diagonal=unit, **settings)
        return jnp.stack([by_call, assembly(text, y, a=a, y=y)])

    def cholesky(a: Tensor, lower: bool) -> Tensor:
        # The other half of the result is not defined.
        text = f"%result = stablehlo.cholesky %a, lower = {str(lower).lower()} : !a"
        return (jnp.tril if lower else jnp.triu)(assembly(text, a, a=a @ adjoint(a)))

    outputs = {
        "real_unit_diagonal": solve(real, sides[True].real, True, True, "NO_TRANSPOSE", True),
        "real_right_transposed": solve(real, sides[False].real, False, False, "TRANSPOSE", False),
        "cholesky_lower": cholesky(real, True),
        "cholesky_upper_complex": cholesky(a, False),
    }
    for left, lower, transpose in itertools.product(sides, (True, False), ("NO_TRANSPOSE", "TRANSPOSE", "ADJOINT")):
        name = f"{'left' if left else 'right'}_{'lower' if lower else 'upper'}_{transpose.lower()}"
        outputs[name] = solve(a, sides[left], left, lower, transpose, False)
    return outputs
