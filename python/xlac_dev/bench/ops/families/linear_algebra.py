"""Solvers and decompositions, of one large matrix and of many small ones."""

import numpy as np
from numpy.random import Generator

from ....compare import Array
from ..cases import Cases, case, data, root
from ..inputs import normal


@data
def definite(random: Generator, batch: int, n: int, dtype: str) -> Array:
    """Symmetric and well conditioned, with a determinant near 1."""
    noise = random.standard_normal((batch, n, n)) * 0.1 / n**0.5
    return np.asarray(np.eye(n) + noise + noise.mT, dtype)


def solvers(suffix: str, batch: int, n: int, dtype: str) -> Cases:
    matrix, rhs = definite(batch, n, dtype), normal(batch, n, max(1, n // 8), dtype=dtype)
    for name in ("Cholesky", "MatrixInverse", "MatrixDeterminant", "LogMatrixDeterminant", "Lu"):
        yield case(name + suffix, matrix, allowed=1e-2)
    for name in ("MatrixSolve", "MatrixTriangularSolve"):
        yield case(name + suffix, matrix, rhs)
    yield case(f"MatrixSolveLs{suffix}", normal(batch, 2 * n, n, dtype=dtype), normal(batch, 2 * n, 1, dtype=dtype), 0)
    yield case(f"Qr{suffix}", normal(batch, n, n, dtype=dtype), allowed=None)


def spectra(suffix: str, batch: int, n: int, dtype: str) -> Cases:
    yield case(f"Svd{suffix}", normal(batch, n, n, dtype=dtype), allowed=None)
    yield case(f"Svd{suffix}_values", normal(batch, n, n, dtype=dtype), compute_uv=False, fetch=1)
    yield case(f"SelfAdjointEigV2{suffix}", definite(batch, n, dtype), allowed=None)
    yield case(f"SelfAdjointEigV2{suffix}_values", definite(batch, n, dtype), compute_v=False, fetch=1)


def cases(s: int) -> Cases:
    yield from solvers("", 1, root(192, s, 3), "f4")
    yield from solvers("_f64", 1, root(128, s, 3), "f8")
    yield from solvers("_4x4", s * 1000, 4, "f4")
    yield from solvers("_32x32", s * 32, 32, "f4")
    yield from spectra("", 1, root(128, s, 3), "f4")
    yield from spectra("_f64", 1, root(64, s, 3), "f8")
    yield from spectra("_3x3", s * 500, 3, "f4")
    yield from spectra("_16x16", s * 16, 16, "f4")
    yield case("MatrixInverse_c64", definite(1, root(64, s, 3), "c8"))
    yield case("MatrixTriangularSolve_vector", definite(1, root(512, s, 2), "f4"), normal(1, root(512, s, 2), 1))
    yield case("MatrixSolveLs_orthogonal", normal(s * 1000, 32), normal(s * 1000, 1), 0, fast=False)
    for name in ("Qr", "Svd"):
        yield case(f"{name}_tall", normal(s * 1000, 32), allowed=None)
