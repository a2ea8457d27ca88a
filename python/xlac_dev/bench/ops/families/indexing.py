"""Gathers, scatters, counts and segments."""

from ..cases import Cases, case, const
from ..inputs import ascending, coordinates, distinct, integers, normal, row_splits, uniform

ROWS = 20_000


def gathers(s: int) -> Cases:
    table, n = normal(ROWS, 64), s * 50_000
    yield case("Gather", table, integers(0, ROWS, s * 4000))
    yield case("GatherV2", const(table), integers(0, ROWS, s * 32, 128), 0)
    yield case("GatherV2_scalars", normal(ROWS), integers(0, ROWS, n), 0)
    yield case("GatherV2_columns", normal(s * 256, 512), integers(0, 512, 256), 1)
    yield case("GatherV2_batched", normal(s * 256, 1000), integers(0, 1000, s * 256, 100), 1, batch_dims=1)
    yield case("GatherNd", normal(128, 128, 32), integers(0, 128, s * 8000, 2))
    yield case("GatherNd_scalars", normal(512, 512), integers(0, 512, n, 2))
    yield case("InvertPermutation", distinct(n, n))
    order = distinct(s * 4000, 2, s * 2000).parts(2)
    yield case("DynamicStitch", order, [normal(s * 2000, 64) for _ in range(2)])
    yield case("DynamicStitch_scalars", distinct(n, 2, n // 2).parts(2), [normal(n // 2) for _ in range(2)])


def scatters(s: int) -> Cases:
    rows, count, n = s * 4000, s * 2000, s * 20_000
    x, updates = normal(rows, 64), normal(count, 64)
    yield case("ScatterNd", integers(0, rows, count, 1), updates, [rows, 64])
    yield case("ScatterNd_scalars", integers(0, 512, n, 2), normal(n), [512, 512])
    yield case("TensorScatterUpdate", x, distinct(rows, count, 1), updates)
    for name in ("Add", "Sub", "Min", "Max"):
        yield case(f"TensorScatter{name}", x, integers(0, rows, count, 1), updates)
    yield case("TensorScatterAdd_scalars", normal(512, 512), integers(0, 512, n, 2), normal(n))
    for name in ("Update", "Add", "Sub"):
        yield case(f"Inplace{name}", x, distinct(rows, count), updates, allowed=None)
    yield case("SparseToDense", coordinates(s * 500, 500, n), const([s * 500, 500], "int64"), normal(n), 0.0)


def counts(s: int) -> Cases:
    rows, n = s * 100, s * 20_000
    values, weights, shape = integers(0, 1000, n), uniform(0, 1, n), const([rows, 1000], "int64")
    indices, splits, none = coordinates(rows, 1000, n), row_splits(rows, n), const([], "float32")
    yield case("Bincount", integers(0, 256, 5 * n), 256, none)
    yield case("Bincount_weighted", values, 1000, weights)
    yield case("DenseBincount", integers(0, 1000, rows, 200), 1000, none)
    yield case("SparseBincount", indices, values, shape, 1000, weights)
    yield case("RaggedBincount", splits, values, 1000, weights)
    yield case("DenseCountSparseOutput", integers(0, 1000, rows, 200), none, False)
    yield case("SparseCountSparseOutput", indices, values, shape, weights, False)
    yield case("RaggedCountSparseOutput", splits, values, weights, False)


def segments(s: int) -> Cases:
    count, groups, n = s * 4000, s * 400, s * 50_000
    x, ids, picks = uniform(0.9, 1.1, count, 64), ascending(groups, count), integers(0, ROWS, count)
    for name in ("Sum", "Prod", "Min", "Max"):
        yield case(f"UnsortedSegment{name}", x, integers(0, groups, count), groups)
    for name in ("Sum", "Mean", "Prod", "Min", "Max"):
        yield case(f"Segment{name}", x, ids)
    for name in ("Sum", "Max"):
        yield case(f"UnsortedSegment{name}_scalars", normal(n), integers(0, groups, n), groups)
        yield case(f"Segment{name}_scalars", normal(n), ascending(groups, n))
    for name in ("Sum", "Mean", "SqrtN"):
        yield case(f"SparseSegment{name}", normal(ROWS, 64), picks, ids)
        yield case(f"SparseSegment{name}WithNumSegments", normal(ROWS, 64), picks, ids, groups)
        for version in ("", "V2"):
            yield case(f"SparseSegment{name}Grad{version}", normal(groups, 64), integers(0, count, count), ids, count)


def cases(s: int) -> Cases:
    for group in (gathers, scatters, counts, segments):
        yield from group(s)
