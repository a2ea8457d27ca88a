"""Ragged tensors."""

from ..builder import Builder
from ..dtypes import ANY, F32, F64, I64, INDEX, VARIANT, DType
from ..facts import EXACT, ONE, Facts, Need
from ..graph import Value
from .registry import recipe, sized_recipe
from .sparse import ARITHMETIC, count_sparsely, features, hashing, unforeseen


def some_rows(g: Builder) -> int:
    """At least one, even in the run whose sizes are arbitrary."""
    return g.length(8) + 1


def cut(g: Builder, count: int, rows: int, dtype: DType = I64) -> Value:
    """Splits that share `count` values among `rows` rows."""
    facts = Facts(0, count)
    steps = g.indices([rows - 1], 2 * int(count) // int(rows) + 2, [dtype])
    ends = g.op("Cumsum", [steps, g.constant(0)], (dtype, steps.shape, Facts(0, 2 * count + 2 * rows)))
    ends = g.op("Minimum", [ends, g.constant(count, dtype)], (dtype, ends.shape, facts))
    parts = [g.constant([0], dtype), ends, g.constant([count], dtype), g.constant(0)]
    return g.op("ConcatV2", parts, (dtype, [rows + 1], facts))


def nest(g: Builder, x: Value, depth: int) -> list[Value]:
    """The splits of `depth` ragged dimensions over the rows of `x`, the outermost first."""
    dtype, sizes = g.dtype(INDEX), [*(some_rows(g) for _ in range(depth)), x.shape[0]]
    return [cut(g, sizes[level + 1], sizes[level], dtype) for level in range(depth)]


def some_depth(g: Builder) -> int:
    """Within a function, only the first of a list of outputs has a name here."""
    return 1 if g.scope.in_function else g.draw.between(1, 2)


@recipe("RaggedTensorToTensor", 2)
def to_tensor(g: Builder, op: str) -> list[Value]:
    x = g.pick(ANY, 1, 3)
    partitions = nest(g, x, g.draw.between(1, 2))
    outer, kinds = [g.length(7) for _ in range(len(partitions) + 1)], ["ROW_SPLITS"] * len(partitions)
    if g.draw.chance(0.3):
        splits, dtype = partitions[-1], partitions[-1].dtype
        places = g.op("Range", [g.constant(n, dtype) for n in (0, x.shape[0], 1)], (dtype, x.shape[:1], splits.facts))
        pair = [g.reshape(splits, (1, splits.size)), g.reshape(places, (1, places.size))]
        ids = g.op("UpperBound", pair, (dtype, pair[1].shape, Facts(1, splits.size)), out_type=dtype)
        ids = g.op("Sub", [g.reshape(ids, places.shape), g.constant(1, dtype)], (dtype, places.shape, ids.facts - ONE))
        partitions, kinds = [g.constant(splits.size - 1, dtype), ids], ["FIRST_DIM_SIZE", "VALUE_ROWIDS"]
        outer = outer[:2]
    # TensorFlow's check of a default of lower rank aligns its first axes, where the kernel aligns the last.
    dims = g.broadcastable(x.shape[1:])
    default, shape = g.operand(x.dtype, dims if len(dims) == x.rank - 1 else ()), (*outer, *x.shape[1:])
    g.allow(*shape, 9)
    if g.plan.has_sizes and g.draw.chance():
        return unforeseen(g, op, [g.ints(-1), x, default, *partitions], [x.dtype], row_partition_types=kinds)
    results = [(x.dtype, shape, x.facts | default.facts)]
    return g.ops(op, [g.ints(shape), x, default, *partitions], results, row_partition_types=kinds)


@recipe("RaggedTensorToSparse")
def to_sparse(g: Builder, op: str) -> list[Value]:
    x = g.pick(ANY, 1, 3)
    nested = nest(g, x, g.draw.between(1, 2))
    rank, facts = len(nested) + x.rank, Facts(0, max(*x.shape, 9))
    return g.ops(op, [*nested, x], [(I64, (x.size, rank), facts), (x.dtype, [x.size], x.facts), (I64, [rank], facts)])


@sized_recipe("RaggedGather", 2)
def gather(g: Builder, op: str) -> list[Value]:
    x = g.pick(ANY, 1, 3)
    nested = nest(g, x, some_depth(g))
    indices = g.indices(g.shape(1, some_depth(g), room=9), nested[0].size - 1)
    depth = len(nested) + indices.rank - 1
    return unforeseen(g, op, [*nested, x, indices], [nested[0].dtype] * depth + [x.dtype], OUTPUT_RAGGED_RANK=depth)


@sized_recipe("RaggedRange")
def ranges(g: Builder, op: str) -> list[Value]:
    dtype, splits, rows = g.dtype([F32, F64, *INDEX]), g.dtype(INDEX), g.length(9)
    ends = [g.operand(dtype, [rows][: g.draw.chance(0.7)], Need(-4, 4, grain=1 / 2)) for _ in range(2)]
    g.allow(8 * rows, 8)
    return unforeseen(g, op, [*ends, g.given(g.draw.one_of([1, 3, -1, -2]), dtype)], [splits, dtype], Tsplits=splits)


@recipe("RaggedBincount")
def bincount(g: Builder, op: str) -> Value:
    rows, size, dtype = some_rows(g), g.size(9), g.dtype(ARITHMETIC)
    x = g.pick(INDEX, 1, 1, Need(0, size + 1))
    weights = g.operand(dtype, x.shape if g.draw.chance() else [0])
    facts = (weights.facts | ONE).symmetric().summed(x.size, dtype)
    inputs = [cut(g, x.size, rows), x, g.constant(size, x.dtype), weights]
    return g.op(op, inputs, (dtype, (rows, size), facts), binary_output=g.draw.chance())


@sized_recipe("RaggedCountSparseOutput")
def count(g: Builder, op: str) -> list[Value]:
    x = g.pick(INDEX, 1, 1, Need(0, 9))
    return count_sparsely(g, op, [cut(g, x.size, some_rows(g)), x], x)


@sized_recipe("RaggedCross")
def cross(g: Builder, op: str) -> list[Value]:
    rows, values, index = some_rows(g), g.operand(I64, [g.length(9)], EXACT), g.dtype(INDEX)
    splits, (inputs, sparse, dense) = cut(g, values.size, rows, index), features(g, rows)
    attributes = {"ragged_values_types": [I64], "ragged_splits_types": [splits.dtype], "Nsparse": sparse}
    attributes |= {"sparse_values_types": [I64] * sparse, "dense_types": [I64] * dense, "out_values_type": I64}
    attributes |= {"input_order": "".join(g.draw.shuffled(["R", *"S" * sparse, *"D" * dense])), **hashing(g)}
    g.allow(rows)
    return unforeseen(g, op, [values, splits, *inputs], [I64, index], out_row_splits_type=index, **attributes)


@recipe("RaggedTensorToVariant RaggedTensorFromVariant", 0.5)
def through_variant(g: Builder, op: str) -> list[Value]:
    x, batched = g.pick([F32, F64, *INDEX], 1, 3), g.draw.chance()
    nested = nest(g, x, some_depth(g))
    options = {"RAGGED_RANK": len(nested), "batched_input": batched}
    variant = g.op("RaggedTensorToVariant", [*nested, x], (VARIANT, (), x.facts), **options)
    options = {"input_ragged_rank": len(nested) - batched, "output_ragged_rank": len(nested)}
    results = [(part.dtype, part.shape, part.facts) for part in (*nested, x)]
    return g.ops("RaggedTensorFromVariant", [variant], results, Tvalues=x.dtype, Tsplits=nested[0].dtype, **options)
