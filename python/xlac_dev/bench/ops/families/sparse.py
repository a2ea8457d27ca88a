"""Sparse and ragged tensors, sets and crossed features."""

from typing import Any

import tensorflow as tf

from ..cases import Case, Cases, Lazy, call, case, const
from ..inputs import ascending, coordinates, integers, normal, row_splits, uniform

COLUMNS = 1000


def i64(value: Any) -> Lazy:
    return const(value, tf.int64)


def matrix(rows: int, values: Lazy, count: int, is_sorted: bool = True) -> list[Lazy]:
    return [coordinates(rows, COLUMNS, count, is_sorted), values, i64([rows, COLUMNS])]


def sparse(s: int) -> Cases:
    rows, n = s * 1000, s * 10_000
    a, b = matrix(rows, normal(n), n), matrix(rows, normal(n), n)
    yield case("SparseReshape", a[0], a[2], i64([rows * 10, COLUMNS // 10]))
    yield case("SparseFillEmptyRows", *matrix(5 * rows, normal(n), n), 0.0)
    yield case("SparseReorder", *matrix(rows, normal(n), n, is_sorted=False))
    yield case("SparseReorder_sorted", *a)
    for axis in (0, 1):
        yield case(f"SparseConcat_{axis}", *map(list, zip(a, b, strict=True)), axis)
    yield case("SparseSlice", *a, i64([0, 100]), i64([rows, 500]))
    yield case("SparseSplit", i64(1), *a, 2)
    yield case("SparseTensorDenseMatMul", *a, normal(COLUMNS, 64))
    yield case("SparseTensorDenseMatMul_vector", *a, normal(COLUMNS, 1))
    yield case("SparseTensorDenseMatMul_adjoint", *a, normal(rows, 64), adjoint_a=True)
    yield case("SparseTensorDenseAdd", *matrix(rows // 5, normal(n), n), normal(rows // 5, COLUMNS))
    for name in ("Add", "Mul", "Div"):
        yield case(f"SparseDenseCwise{name}", *a, uniform(1, 2, COLUMNS))
    yield case("SparseAdd", *a, *b, 0.0)
    for name in ("Maximum", "Minimum"):
        yield case(f"SparseSparse{name}", *a, *b)
    for name in ("Sum", "SumSparse", "Max", "MaxSparse"):
        yield case(f"SparseReduce{name}", *a, 1)
    yield case("SparseReduceSum_columns", *a, 0)
    yield case("SparseSoftmax", *a)


def row_sums(values: Any, splits: Any) -> Any:
    rows = tf.RaggedTensor.from_row_splits(values, splits, validate=False)
    return tf.map_fn(tf.reduce_sum, rows, fn_output_signature=tf.float32)


def ragged(s: int) -> Cases:
    rows, n = s * 2000, s * 20_000
    splits = row_splits(rows, n)
    yield case("RaggedFillEmptyRows", ascending(n, n, dtype="i8"), normal(n), n, 0.0)
    yield case("RaggedTensorToTensor", i64([rows, 32]), normal(n), 0.0, [splits], ["ROW_SPLITS"])
    yield case("RaggedTensorToTensor_rows", i64([rows, 16, 16]), normal(n, 16), 0.0, [splits], ["ROW_SPLITS"])
    yield case("RaggedTensorToSparse", [splits], normal(n))
    yield case("RaggedGather", [splits], normal(n, 8), integers(0, rows, rows), 1)
    yield case("RaggedRange", 0, integers(0, 50, rows), 1)
    yield Case("RaggedTensorToVariant_map", call(row_sums, normal(n // 20), row_splits(rows // 20, n // 20)))


def sets(s: int) -> Cases:
    rows, n = s * 200, s * 4000
    a, b = (matrix(rows, integers(0, 50, n), n) for _ in range(2))
    dense = integers(0, 50, rows, 20)
    yield case("DenseToDenseSetOperation", dense, integers(0, 50, rows, 20), "intersection")
    yield case("DenseToSparseSetOperation", dense, *b, "a-b")
    yield case("SparseToSparseSetOperation", *a, *b, "union")
    yield case("SetSize", *a)


def ragged_cross(values: list[Any], splits: list[Any]) -> Any:
    features = [tf.RaggedTensor.from_row_splits(*pair, validate=False) for pair in zip(values, splits, strict=True)]
    return tf.ragged.cross_hashed(features, 10**6)


def crosses(s: int) -> Cases:
    rows, n = s * 1000, s * 3000
    ids = [integers(0, 10**6, n, dtype="i8") for _ in range(2)]
    features = [[coordinates(rows, 8, n) for _ in ids], ids, [i64([rows, 8]) for _ in ids], []]
    yield case("SparseCross", *features, True, 10**6, 1, tf.int64, tf.int64)
    yield case("SparseCrossHashed", *features, 10**6, False, [1, 2])
    yield case("SparseCrossV2", *features, "_X_")
    crossed = call(ragged_cross, ids, [row_splits(rows, n) for _ in ids])
    yield Case("RaggedCross", crossed, bound=f"RaggedCross/RaggedCross={6 * n}")


def cases(s: int) -> Cases:
    for group in (sparse, ragged, sets, crosses):
        yield from group(s)
