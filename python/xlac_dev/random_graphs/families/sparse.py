"""Sparse tensors, sets and crosses."""

from typing import NamedTuple

from .. import require
from ..builder import Builder
from ..dtypes import ANY, BOOL, C64, F32, F64, I32, I64, INDEX, REAL, DType
from ..facts import EXACT, FINITE, ONE, SMALL, UNFORESEEN, ZERO, Facts, Need, smooth
from ..graph import Shape, Value
from ..signatures import types_of
from ..sizes import lowest
from .data_dependent import true_places
from .registry import recipe, sized_recipe
from .slicing import with_size

ARITHMETIC = (F32, F64, I32, I64)


class Sparse(NamedTuple):
    indices: Value
    values: Value
    shape: Value


def thin(g: Builder, x: Value) -> Sparse:
    """Some elements of `x`, in order. A feed says which."""
    places = true_places(g, BOOL, x.shape)
    return Sparse(places, g.move("GatherNd", [x, places], places.shape[:1]), g.constant(x.shape, I64))


def scattered(g: Builder, dtype: DType, shape: Shape, need: Need = FINITE) -> Sparse:
    """Elements in any order, and some at one index."""
    count = g.length(17)
    require(all(map(lowest, shape)))
    columns = [g.indices([count], size, [I64]) for size in shape]
    indices = g.op("Pack", columns, (I64, (count, len(shape)), Facts(0, max(shape))), axis=1)
    return Sparse(indices, g.operand(dtype, [count], need), g.constant(shape, I64))


def unforeseen(g: Builder, op: str, inputs: list[Value], dtypes: list[DType], **attributes: object) -> list[Value]:
    return g.ops(op, inputs, [(dtype, [1], UNFORESEEN) for dtype in dtypes], **attributes)


@recipe("SparseReshape")
def reshape(g: Builder, op: str) -> list[Value]:
    shape = g.shape(1, 4)
    x, new = scattered(g, F32, shape), g.with_rank(shape, g.draw.between(1, 4))
    stated = with_size(new, g.axis(len(new))[0], -1) if g.draw.chance() else new
    facts = Facts(0, max(new))
    results = [(I64, (x.values.size, len(new)), facts), (I64, (len(new),), facts)]
    return g.ops(op, [x.indices, x.shape, g.constant(stated, I64)], results)


@sized_recipe("SparseFillEmptyRows RaggedFillEmptyRows")
def fill_empty_rows(g: Builder, op: str) -> list[Value]:
    dtype, shape = g.dtype(ANY), g.shape(1, 3, room=200)
    x = scattered(g, dtype, shape) if g.draw.chance() else thin(g, g.operand(dtype, shape))
    inputs = list(x)
    if op == "RaggedFillEmptyRows":
        inputs = [g.indices(x.values.shape, shape[0], [I64]), x.values, g.constant(shape[0], I64)]
    g.allow(shape[0])
    return unforeseen(g, op, [*inputs, g.operand(dtype, ())], [I64, dtype, BOOL, I64])


@sized_recipe("SparseReorder")
def reorder(g: Builder, op: str) -> list[Value]:
    """As a transposition does. TensorFlow leaves open the order of elements at one index."""
    dense = g.pick(ANY, 1, 4)
    x = thin(g, dense)
    indices = g.move("ReverseV2", [x.indices, g.constant([1])], x.indices.shape)
    results = [(part.dtype, part.shape, part.facts) for part in (indices, x.values)]
    return g.ops(op, [indices, x.values, g.constant(dense.shape[::-1], I64)], results)


@sized_recipe("SparseConcat")
def concat(g: Builder, op: str) -> list[Value]:
    x = g.pick(ANY, 1, 4)
    axis, written = g.axis(x.rank)
    others = [g.operand(x.dtype, with_size(x.shape, axis, g.length(5))) for _ in range(g.draw.between(1, 2))]
    parts = [thin(g, part) for part in (x, *others)]
    inputs = [part[kind] for kind in range(3) for part in parts]
    return unforeseen(g, op, inputs, [I64, x.dtype, I64], N=len(parts), T=x.dtype, concat_dim=written)


@sized_recipe("SparseSlice")
def take_box(g: Builder, op: str) -> list[Value]:
    x = g.pick(ANY, 1, 4)
    box = [g.given([g.draw.between(0, int(size) + 1) for size in x.shape], I64) for _ in range(2)]
    return unforeseen(g, op, [*thin(g, x), *box], [I64, x.dtype, I64])


@sized_recipe("SparseSplit")
def split(g: Builder, op: str) -> list[Value]:
    x = g.pick(ANY, 1, 4)
    axis, written = g.axis(x.rank)
    require(lowest(x.shape[axis]))
    # Within a function, only the first of a list of outputs has a name here.
    count = 1 if g.scope.in_function else g.draw.between(1, min(lowest(x.shape[axis]), 3))
    dtypes = [dtype for dtype in (I64, x.dtype, I64) for _ in range(count)]
    return unforeseen(g, op, [g.constant(written, I64), *thin(g, x)], dtypes, num_split=count)


@recipe("SparseTensorDenseMatMul", 2)
def multiply(g: Builder, op: str) -> Value:
    dtype, (rows, depth, columns) = g.dtype([F32, F64, I32, C64]), (g.length(33) for _ in range(3))
    adjoint_a, adjoint_b = g.draw.chance(), g.draw.chance()
    a = scattered(g, dtype, (depth, rows) if adjoint_a else (rows, depth), SMALL)
    b = g.operand(dtype, (columns, depth) if adjoint_b else (depth, columns), SMALL)
    facts = a.values.facts.symmetric().times(b.facts.symmetric(), dtype).summed(a.values.size, dtype)
    g.allow(rows)
    return g.op(op, [*a, b], (dtype, (rows, columns), facts), adjoint_a=adjoint_a, adjoint_b=adjoint_b)


@recipe("SparseTensorDenseAdd")
def add_to_dense(g: Builder, op: str) -> Value:
    b = g.pick([*ARITHMETIC, C64], 1, 5)
    a = scattered(g, b.dtype, b.shape)
    facts = (a.values.facts | b.facts).symmetric().summed(a.values.size + 1, b.dtype)
    return g.op(op, [*a, b], (b.dtype, b.shape, facts))


@recipe("SparseDenseCwiseAdd SparseDenseCwiseMul SparseDenseCwiseDiv")
def combine_with_dense(g: Builder, op: str) -> Value:
    dtype, shape = g.dtype(ARITHMETIC), g.shape(1, 4)
    x = scattered(g, dtype, shape, SMALL)
    y = g.operand(dtype, g.broadcastable(shape), Need(1, 4, exact=True) if op.endswith("Div") else SMALL)
    facts = (x.values.facts + y.facts if op.endswith("Add") else x.values.facts * y.facts).rounded(dtype)
    if op.endswith("Div"):
        facts = x.values.facts | ZERO
        facts = facts if dtype.is_integer else smooth(dtype, facts.low, facts.high, facts.error, 2)
    return g.op(op, [*x, y], (dtype, x.values.shape, facts))


@sized_recipe("SparseAdd SparseSparseMaximum SparseSparseMinimum")
def combine_two(g: Builder, op: str) -> list[Value]:
    need = Need(-4, 4, grain=1 / 4)
    x = g.pick(ARITHMETIC, 1, 4, need, empty=False)
    require(lowest(x.size))
    inputs = [*thin(g, x), *thin(g, g.like(x, need))]
    if op == "SparseAdd":
        return unforeseen(g, op, [*inputs, g.given(g.draw.between(0, 2), x.dtype)], [I64, x.dtype, I64])
    return unforeseen(g, op, inputs, [I64, x.dtype])


@sized_recipe("SparseReduceSum SparseReduceMax SparseReduceSumSparse SparseReduceMaxSparse")
def reduce(g: Builder, op: str) -> list[Value]:
    x, keep = g.pick(ARITHMETIC, 1, 4, Need(-4, 4, grain=1 / 4), empty=False), g.draw.chance()
    require(lowest(x.size))
    axes = dict(g.axis(x.rank) for _ in range(g.draw.between(1, x.rank)))
    inputs = [*thin(g, x), g.constant(list(axes.values()))]
    if op.endswith("Sparse"):
        return unforeseen(g, op, inputs, [I64, x.dtype, I64], keep_dims=keep)
    shape = [1 if axis in axes else size for axis, size in enumerate(x.shape) if keep or axis not in axes]
    facts = x.facts.symmetric().summed(x.size, x.dtype) if "Sum" in op else x.facts | ZERO
    g.allow(*shape)
    return g.ops(op, inputs, [(x.dtype, shape, facts)], keep_dims=keep)


@sized_recipe("SparseSoftmax")
def softmax(g: Builder, op: str) -> Value:
    dense = g.pick([F32, F64], 2, 4, Need(-4, 4, exact=True))
    x = thin(g, dense)
    return g.op(op, list(x), (dense.dtype, x.values.shape, smooth(dense.dtype, 0, 1, 0, 32 + dense.shape[-1])))


@recipe("SparseBincount")
def bincount(g: Builder, op: str) -> Value:
    shape, size, dtype = g.shape(1, 2, room=60), g.size(9), g.dtype(ARITHMETIC)
    x = scattered(g, g.dtype(INDEX), shape, Need(0, size + 1))
    weights = g.operand(dtype, x.values.shape if g.draw.chance() else [0])
    facts = (weights.facts | ONE).symmetric().summed(x.values.size, dtype)
    g.allow(shape[0])
    inputs = [*x, g.constant(size, x.values.dtype), weights]
    return g.op(op, inputs, (dtype, (*shape[:-1], size), facts), binary_output=g.draw.chance())


def count_sparsely(g: Builder, op: str, inputs: list[Value], values: Value) -> list[Value]:
    weights = g.operand(g.dtype(ARITHMETIC), values.shape if g.draw.chance() else [0], Need(-4, 4, grain=1))
    options = {name: g.draw.one_of([None, g.size(9)]) for name in ("minlength", "maxlength")}
    binary = not weights.size and g.draw.chance()
    return unforeseen(g, op, [*inputs, weights], [I64, weights.dtype, I64], binary_output=binary, **options)


@sized_recipe("DenseCountSparseOutput SparseCountSparseOutput")
def count(g: Builder, op: str) -> list[Value]:
    x = g.pick(INDEX, 1, 2, Need(0, 9), empty=False)
    require(lowest(x.size))
    if op.startswith("Dense"):
        return count_sparsely(g, op, [x], x)
    sparse = thin(g, x)
    return count_sparsely(g, op, list(sparse), sparse.values)


@sized_recipe("DenseToDenseSetOperation DenseToSparseSetOperation SparseToSparseSetOperation SetSize")
def sets(g: Builder, op: str) -> list[Value]:
    need, validate = Need(0, g.size(17)), g.draw.chance()
    a = g.pick([dtype for dtype in types_of(op) if dtype in REAL], 2, 4, need, empty=False)
    require(lowest(a.size))
    if op == "SetSize":
        g.allow(*a.shape)
        return g.ops(op, thin(g, a), [(I32, a.shape[:-1], Facts(0, a.shape[-1]))], validate_indices=validate)
    b = g.operand(a.dtype, (*a.shape[:-1], g.size(9)), need)
    inputs = [*(thin(g, a) if op.startswith("Sparse") else [a]), *(thin(g, b) if "ToSparse" in op else [b])]
    operation = g.draw.one_of(["a-b", "b-a", "intersection", "union"])
    return unforeseen(g, op, inputs, [I64, a.dtype, I64], set_operation=operation, validate_indices=validate)


def features(g: Builder, rows: int) -> tuple[list[Value], int, int]:
    """The inputs for some sparse and some dense features, and how many of each there are."""
    sparse, dense = g.draw.one_of([(0, 2), (1, 0), (1, 1), (2, 0), (2, 1)])
    matrices = [g.operand(I64, (rows, g.length(3)), EXACT) for _ in range(sparse + dense)]
    parts = [thin(g, x) for x in matrices[:sparse]]
    return [part[kind] for kind in range(3) for part in parts] + matrices[sparse:], sparse, dense


def hashing(g: Builder) -> dict[str, object]:
    return {"hashed_output": True, "num_buckets": g.draw.one_of([0, 7, 1000]), "hash_key": g.draw.between(-9, 9)}


@sized_recipe("SparseCross")
def cross(g: Builder, op: str) -> list[Value]:
    rows = g.length(9)
    inputs, sparse, dense = features(g, rows)
    types = {"sparse_types": [I64] * sparse, "dense_types": [I64] * dense, "out_type": I64, "internal_type": I64}
    g.allow(rows)
    return unforeseen(g, op, inputs, [I64, I64, I64], N=sparse, **types, **hashing(g))


@sized_recipe("SparseCrossHashed")
def cross_with_salt(g: Builder, op: str) -> list[Value]:
    rows = g.length(9)
    inputs, sparse, dense = features(g, rows)
    salt = [g.draw.between(-9, 9) for _ in range(2)]
    # TensorFlow crashes on a strong hash of dense integers.
    strong = not dense and g.draw.chance()
    inputs += [g.given(g.draw.one_of([0, 7]), I64), g.constant(strong, BOOL), g.constant(salt, I64)]
    g.allow(rows)
    return unforeseen(g, op, inputs, [I64] * 3, N=sparse, sparse_types=[I64] * sparse, dense_types=[I64] * dense)
