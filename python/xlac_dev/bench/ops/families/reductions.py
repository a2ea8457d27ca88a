"""Reductions, scans, sorting and searching, and the normalisations that are made of them."""

import tensorflow as tf

from ..cases import Case, Cases, call, case, op
from ..inputs import N, ascending, distinct, integers, mask, normal, uniform


def reductions(s: int) -> Cases:
    for name in ("Sum", "Prod", "Min", "Max", "Mean", "EuclideanNorm", "ArgMin", "ArgMax"):
        yield case(f"{name}_rows", uniform(0.9, 1.1, s * 400, 1000), 1)
        yield case(f"{name}_columns", uniform(0.99, 1.01, s * 1600, 256), 0)
    for name in ("Sum", "Max", "ArgMax"):
        yield case(f"{name}_all", uniform(0, 1, s * 2 * N), 0)
        yield case(f"{name}_short", normal(s * 50_000, 4), 1)
        yield case(f"{name}_narrow", normal(s * 50_000, 3), 0)
        yield case(f"{name}_middle", normal(s * 16, 196, 128), 1)
    for suffix, dtype in (("f64", "f8"), ("i32", "i4"), ("f16", "f2")):
        # TensorFlow sums f16 in f16.
        yield case(f"Sum_{suffix}", uniform(0, 4, s * 1600, 256, dtype=dtype), 1, allowed=5e-2)
    yield case("All", mask(s * 1000, 1000, share=0.999), 1)
    yield case("Any", mask(s * 1000, 1000, share=0.001), 1)
    yield case("L2Loss", normal(s * 2 * N))
    yield case("BiasAddGrad", normal(s, 112, 112, 32))
    for name in ("Cumsum", "Cumprod", "CumulativeLogsumexp"):
        rows = s * (20 if name == "CumulativeLogsumexp" else 200)
        yield case(f"{name}_rows", uniform(0.99, 1.01, rows, 500), 1)
        yield case(f"{name}_columns", uniform(0.99, 1.01, rows, 500), 0)
    yield case("Cumsum_long", uniform(0, 1, s * N // 2), 0)
    yield case("Cumsum_i32", integers(0, 10, s * N), 0)


def sorting(s: int) -> Cases:
    yield case("TopKV2", normal(s * 64, 1000), 5)
    yield case("TopKV2_1", normal(s * 64, 1000), 1)
    yield case("TopKV2_vocabulary", normal(1, s * 50_000), 40)
    yield case("TopKV2_1000", normal(s * 50_000), 1000)
    yield case("TopKV2_experts", normal(s * 4096, 8), 2)
    yield case("TopKV2_neighbours", normal(s * 64, 1024), 32)
    yield Case("TopKV2_sort", call(tf.sort, normal(s * 20_000)))
    yield Case("TopKV2_sort_rows", call(tf.sort, normal(s * 256, 100)))
    yield Case("TopKV2_argsort_i32", call(tf.argsort, distinct(10**6, s * 20_000)))
    yield case("NthElement", normal(s * 100_000), s * 50_000)
    yield case("NthElement_rows", normal(s * 10_000, 9), 4)
    yield case("InTopK", normal(s * 256, 1000), integers(0, 1000, s * 256), k=5)
    yield case("InTopKV2", normal(s * 256, 1000), integers(0, 1000, s * 256), 5)
    yield case("HistogramFixedWidth", normal(s * N), [-4.0, 4.0], 100)


def searching(s: int) -> Cases:
    n = s * 20_000
    for name in ("LowerBound", "UpperBound"):
        yield case(name, ascending(10**6, 1, 10_000, dtype="f4"), uniform(0, 10**6, 1, n))
    yield case("LowerBound_rows", ascending(10**6, s * 256, 64, dtype="f4"), uniform(0, 10**6, s * 256, 128))
    for count in (10, 1000):
        yield case(f"Bucketize_{count}", uniform(0, count, 2 * n), boundaries=list(map(float, range(count))))
    yield case("Where", mask(s * 200, 500))
    yield case("Where_few", mask(s * N, share=0.01))
    for name in ("Unique", "UniqueWithCounts"):
        yield case(name, integers(0, n, n, dtype="i8"))
    yield case("Unique_few", integers(0, 100, 2 * n))
    yield case("Unique_f32", normal(n))
    yield case("UniqueV2_rows", integers(0, 30, n // 2, 3), [0])
    yield case("ListDiff", integers(0, n, n), integers(0, n, n // 2))
    yield case("DynamicPartition", normal(s * 4000, 64), integers(0, 4, s * 4000), num_partitions=4)
    yield case("DynamicPartition_scalars", normal(2 * n), integers(0, 2, 2 * n), num_partitions=2)
    yield Case("Where_boolean_mask", call(tf.boolean_mask, normal(s * 4000, 64), mask(s * 4000)))
    yield case("CTCGreedyDecoder", normal(200, s * 8, 100), integers(100, 201, s * 8), merge_repeated=True)


def normalisation(s: int) -> Cases:
    for name in ("Softmax", "LogSoftmax"):
        yield case(name, normal(s * 128, 1000))
        yield case(f"{name}_short", normal(s * 20_000, 5))
    yield case("Softmax_f64", normal(s * 64, 1000, dtype="f8"))
    yield case("SoftmaxCrossEntropyWithLogits", normal(s * 128, 1000), uniform(0, 0.002, s * 128, 1000))
    yield case("SparseSoftmaxCrossEntropyWithLogits", normal(s * 128, 1000), integers(0, 1000, s * 128))
    x, dy = normal(s, 56, 56, 64), normal(s, 56, 56, 64)
    scale, offset, mean, variance = (uniform(0.5, 1, 64) for _ in range(4))
    yield case("FusedBatchNorm", x, scale, offset, mean, variance, is_training=False, fetch=1)
    yield case("FusedBatchNormV3", x, scale, offset, mean, variance, is_training=False, fetch=1)
    yield case("FusedBatchNormV3_training", x, scale, offset, mean, variance, fetch=3)
    yield case("FusedBatchNormGrad", dy, x, scale, mean, variance, is_training=False, fetch=3)
    yield case("FusedBatchNormGradV3", dy, x, scale, mean, variance, 0.0, fetch=3)
    x, dy = normal(s, 27, 27, 96), normal(s, 27, 27, 96)
    yield case("LRN", x, depth_radius=2, alpha=1e-4, beta=0.75)
    yield case("LRN_default", x)
    x, dy = normal(s, 13, 13, 96), normal(s, 13, 13, 96)
    yield case("LRNGrad", dy, x, op("LRN", x, 2, 1.0, 1e-4, 0.75), 2, 1.0, 1e-4, 0.75)


def cases(s: int) -> Cases:
    for group in (reductions, sorting, searching, normalisation):
        yield from group(s)
