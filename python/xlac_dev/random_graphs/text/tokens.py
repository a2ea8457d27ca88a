"""Splitting and joining.

The generator does not know how many tokens there will be. So it gives them their greatest number as a shape, applies
only what takes any shape, and then puts them into rows of a known length.
"""

import math
from dataclasses import replace

from .. import require
from ..dtypes import I32, I64, INDEX, STRING, DType
from ..facts import UNFORESEEN, ZERO, Facts, Need
from ..graph import Value
from ..sizes import highest
from .builder import TextBuilder, up_to
from .registry import text_recipe
from .strings import UNARY, decoding, transform
from .words import CHARACTERS, NOT_CHARACTERS, SEPARATORS


def separator(g: TextBuilder) -> tuple[str, int]:
    """A separator, and its bytes."""
    text = g.draw.one_of(SEPARATORS)
    return text, len(text.encode())


def to_rows(g: TextBuilder, values: Value, rows: int, *partition: Value) -> Value:
    """The partition is either the splits of the rows, or their number and the row of each value."""
    shape, default = (rows, g.size(9)), g.fresh(values.dtype, (), Need(0, 4))
    kinds = ["ROW_SPLITS"] if len(partition) == 1 else ["FIRST_DIM_SIZE", "VALUE_ROWIDS"]
    inputs = [g.constant(shape, partition[0].dtype), values, default, *partition]
    result = (values.dtype, shape, values.facts | default.facts)
    return g.op("RaggedTensorToTensor", inputs, result, row_partition_types=kinds)


def even_splits(g: TextBuilder, x: Value, dtype: DType) -> Value:
    rows, columns = x.shape
    numbers = g.op("Range", [g.constant(n, dtype) for n in (0, rows + 1, 1)], (dtype, [rows + 1], up_to(x.size)))
    return g.move("Mul", [numbers, g.constant(columns, dtype)], numbers.shape)


def unforeseen(g: TextBuilder, *values: Value) -> list[Value]:
    return [replace(x, facts=UNFORESEEN) for x in g.draw.some(values)] if g.plan.has_sizes else []


def ngrams(g: TextBuilder, tokens: Value, splits: Value) -> list[Value]:
    widths, padding = [g.draw.between(1, 3) for _ in range(g.draw.between(1, 2))], g.draw.one_of([0, 0, -1, 1, 2])
    (between, size), left, right = separator(g), g.draw.one_of(["", "<"]), g.draw.one_of(["", "é"])
    longest = (max(widths) + 2 * max(padding, 0)) * (max(tokens.facts.high, 2) + size)
    results = [(STRING, tokens.shape, up_to(longest)), (splits.dtype, splits.shape, Facts(0, 1 << 20))]
    attributes = {"separator": between, "left_pad": left, "right_pad": right, "pad_width": padding}
    keeps = g.draw.chance() and padding >= 0
    inputs = [tokens, splits]
    return g.ops("StringNGrams", inputs, results, ngram_widths=widths, preserve_short_sequences=keeps, **attributes)


@text_recipe("StringNGrams")
def ngrams_of_rows(g: TextBuilder, op: str) -> list[Value]:
    x = g.few(2, 12)
    grams, splits = ngrams(g, g.reshape(x, [x.size]), even_splits(g, x, g.dtype(INDEX)))
    return [splits, *unforeseen(g, grams), to_rows(g, grams, x.shape[0], splits)]


def tokenize(g: TextBuilder, op: str, x: Value) -> list[Value]:
    """The indices, the values and the shape of a sparse matrix."""
    rows, most = x.shape[0], int(x.facts.high) + 1
    g.allow(most)
    attributes = {"skip_empty": g.draw.chance()} if op == "StringSplit" else {"maxsplit": g.draw.one_of([-1, -1, 1, 2])}
    count, places = highest(rows) * most, Facts(0, max(highest(rows), most))
    results = [(I64, (count, 2), places), (STRING, (count,), x.facts), (I64, (2,), places)]
    return g.ops(op, [x, g.word(separator(g)[0])], results, **attributes)


def row_ids(g: TextBuilder, indices: Value) -> Value:
    return g.move("GatherV2", [indices, g.constant(0), g.constant(1)], indices.shape[:1])


@text_recipe("StringSplit StringSplitV2", 1.5)
def split(g: TextBuilder, op: str) -> list[Value]:
    x = g.few(1, 40)
    rows, most = x.shape[0], int(x.facts.high) + 1
    indices, tokens, shape = tokenize(g, op, x)
    if g.draw.chance():
        tokens = transform(g, g.draw.one_of(UNARY.split()), tokens)
    ids = row_ids(g, indices)
    if g.draw.chance(0.3):
        inputs = [indices, g.constant([rows, most], I64), tokens, g.constant(b"", STRING)]
        whole = g.op("SparseToDense", inputs, (STRING, (rows, most), tokens.facts))
    elif g.draw.chance(0.4):
        result = (STRING, (rows,), up_to(most * 4))
        whole = g.op("UnsortedSegmentJoin", [g.cut(tokens, 3), ids, g.constant(rows)], result, separator="|")
    else:
        whole = to_rows(g, tokens, rows, g.constant(rows, I64), ids)
    return [shape, *unforeseen(g, indices, tokens), whole]


@text_recipe("StringJoin")
def join(g: TextBuilder, op: str) -> Value:
    x, (between, size) = g.text(longest=40), separator(g)
    others = [g.operand(STRING, g.draw.one_of([x.shape, ()]), Need(0, 40)) for _ in range(g.draw.between(0, 3))]
    longest = x.facts.high + sum(y.facts.high + size for y in others)
    return g.op(op, g.draw.shuffled([x, *others]), (STRING, x.shape, up_to(longest)), separator=between)


def short_enough(g: TextBuilder, x: Value, count: int, between: int) -> tuple[Value, Facts]:
    """`x` cut so that `count` of its strings can be joined, and what is known of the result."""
    longest = 200 // max(highest(count), 1) - between
    require(longest > 0)
    x = g.cut(x, longest)
    return x, up_to(highest(count) * (x.facts.high + between))


@text_recipe("ReduceJoin", 1.5)
def reduce_join(g: TextBuilder, op: str) -> Value:
    x, (between, size), keeps = g.text(1, 5), separator(g), g.draw.chance(0.3)
    axes = g.draw.shuffled(range(x.rank))[: g.draw.weighted([1, 2, 3, 0], [6, 3, 1, 1])]
    x, facts = short_enough(g, x, math.prod(x.shape[axis] for axis in axes), size)
    shape = [1 if axis in axes else n for axis, n in enumerate(x.shape) if keeps or axis not in axes]
    written = g.constant([axis - x.rank * g.draw.chance(0.3) for axis in axes])
    return g.op(op, [x, written], (STRING, shape, facts), keep_dims=keeps, separator=between)


@text_recipe("UnsortedSegmentJoin")
def segment_join(g: TextBuilder, op: str) -> Value:
    x, (between, size), count = g.text(1, 4), separator(g), g.length(9)
    ids = g.indices(x.shape[: g.draw.between(1, x.rank)], count)
    x, facts = short_enough(g, x, ids.size, size)
    return g.op(op, [x, ids, g.ints(count)], (STRING, (count, *x.shape[ids.rank :]), facts), separator=between)


def encode(g: TextBuilder, codes: Value, splits: Value, most: int) -> Value:
    result = (STRING, (splits.size - 1,), up_to(4 * highest(most)))
    errors, replacement = g.draw.one_of(["replace", "ignore"]), g.draw.one_of([0xFFFD, 0x3F])
    attributes = {"output_encoding": "UTF-8", "errors": errors, "replacement_char": replacement}
    return g.op("UnicodeEncode", [codes, splits], result, **attributes)


@text_recipe("UnicodeEncode")
def encode_rows(g: TextBuilder, op: str) -> Value:
    codes = g.choose(CHARACTERS + NOT_CHARACTERS * g.draw.chance(), I32, g.shape(2, 2, room=60))
    return encode(g, g.reshape(codes, [codes.size]), even_splits(g, codes, g.dtype(INDEX)), codes.shape[1])


@text_recipe("UnicodeDecode UnicodeDecodeWithOffsets")
def decode(g: TextBuilder, op: str) -> list[Value]:
    x, dtype = g.few(g.draw.between(0, 2), 40), g.dtype(INDEX)
    most = int(x.facts.high)
    count = highest(x.size) * most
    results = [(dtype, (x.size + 1,), up_to(count)), (I32, (count,), up_to(0x10FFFF)), (I64, (count,), x.facts | ZERO)]
    splits, *parts = g.ops(op, [x], results[: 2 + ("Offsets" in op)], Tsplits=dtype, **decoding(g))
    again = [encode(g, parts[0], splits, most)] if g.draw.chance() else []
    return [splits, *unforeseen(g, *parts), *(to_rows(g, part, x.size, splits) for part in parts), *again]
