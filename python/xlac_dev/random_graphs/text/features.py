"""Crosses and lookup tables, as the feature columns of a model use them."""

import numpy as np

from .. import require
from ..dtypes import BOOL, I64, INDEX, RESOURCE, STRING, DType
from ..facts import ZERO, Facts, Need
from ..graph import Value
from .builder import TextBuilder, up_to
from .registry import text_recipe
from .tokens import even_splits, row_ids, separator, to_rows, tokenize
from .words import PIECES

LONGEST = 24
BUCKETS = 1000


def dense_feature(g: TextBuilder, rows: int) -> Value:
    g.allow(rows)
    return g.operand(g.draw.one_of([STRING, I64]), (rows, g.length(3)), Need(0, LONGEST))


def crossed(is_hashed: bool) -> tuple[DType, Facts]:
    return (I64, Facts(0, BUCKETS - 1)) if is_hashed else (STRING, up_to(2 * LONGEST + len("_X_")))


def hashing(g: TextBuilder, is_hashed: bool) -> dict[str, object]:
    return {"hashed_output": is_hashed, "num_buckets": BUCKETS * is_hashed, "hash_key": g.draw.between(0, 9)}


@text_recipe("RaggedCross", 0.7)
def cross_ragged(g: TextBuilder, op: str) -> list[Value]:
    x, is_hashed = g.few(2, LONGEST, room=20), g.draw.chance()
    rows = x.shape[0]
    y, (dtype, facts) = dense_feature(g, rows), crossed(is_hashed)
    values, splits = g.ops(
        op,
        [g.reshape(x, [x.size]), even_splits(g, x, I64), y],
        [(dtype, (x.size * y.shape[1],), facts), (I64, (rows + 1,), Facts(0, 1 << 20))],
        input_order=g.draw.one_of(["RD", "DR"]),
        ragged_values_types=[STRING],
        ragged_splits_types=[I64],
        Nsparse=0,
        sparse_values_types=[],
        dense_types=[y.dtype],
        out_values_type=dtype,
        out_row_splits_type=I64,
        **hashing(g, is_hashed),
    )
    return [splits, to_rows(g, values, rows, splits)]


@text_recipe("SparseCross SparseCrossV2 SparseCrossHashed", 0.7)
def cross_sparse(g: TextBuilder, op: str) -> list[Value]:
    x, is_hashed = g.few(1, LONGEST, room=9), g.draw.chance() if op == "SparseCross" else "Hashed" in op
    rows = x.shape[0]
    y, (dtype, facts) = dense_feature(g, rows), crossed(is_hashed)
    inputs = [*tokenize(g, "StringSplitV2", x), y]
    attributes: dict[str, object] = {"N": 1, "sparse_types": [STRING], "dense_types": [y.dtype]}
    if op == "SparseCross":
        attributes |= hashing(g, is_hashed) | {"out_type": dtype, "internal_type": y.dtype}
    elif is_hashed:
        inputs += [g.constant(BUCKETS, I64), g.constant(g.draw.chance(), BOOL), g.constant([137, 173], I64)]
    else:
        inputs.append(g.constant(separator(g)[0].encode(), STRING))
    count, places = inputs[1].size * int(y.shape[1]), Facts(0, 1 << 20)
    results = [(I64, (count, 2), places), (dtype, (count,), facts), (I64, (2,), places)]
    indices, values, shape = g.ops(op, inputs, results, **attributes)
    return [shape, to_rows(g, values, rows, g.constant(rows, I64), row_ids(g, indices))]


@text_recipe("Unique UniqueWithCounts", 0.5)
def unique(g: TextBuilder, op: str) -> list[Value]:
    """What is known of each different string goes back to the places that had it."""
    x, dtype = g.text(1, 1), g.dtype(INDEX)
    results = [(STRING, x.shape, x.facts), *[(dtype, x.shape, Facts(0, x.size))] * (1 if op == "Unique" else 2)]
    different, places, *counts = g.ops(op, [x], results, out_idx=dtype)
    return [places, *(g.move("GatherV2", [y, places, g.constant(0)], x.shape) for y in (*counts, different))]


@text_recipe("HashTableV2 MutableHashTableV2")
def look_up(g: TextBuilder, op: str) -> Value:
    """The keys are the pieces that strings are made of, or small numbers, so some are found."""
    require(g.scope is g.top)
    key, value = g.draw.one_of([(STRING, I64), (I64, STRING), (STRING, STRING)])
    candidates = np.array(sorted(set(PIECES)) if key is STRING else range(-9, 17))
    keys = g.generator().permutation(candidates)[: g.draw.between(1, len(candidates))]
    values = g.constant(g.array(value, keys.shape, Facts(0, 24)), value)
    handle = g.op(op, [], (RESOURCE, (), ZERO), key_dtype=key, value_dtype=value, shared_name=g.name("shared"))
    inputs = [handle, g.constant(keys, key), values]
    handle.node.initializer = g.op("LookupTableImportV2", inputs, (RESOURCE, (), ZERO)).node
    x, default = g.pick([key]), g.operand(value, (), Need(0, 9))
    return g.op("LookupTableFindV2", [handle, x, default], (value, x.shape, values.facts | default.facts))
