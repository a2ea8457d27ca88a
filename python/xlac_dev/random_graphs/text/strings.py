"""Functions of each string, and conversions to and from numbers."""

import re

from ..dtypes import ANY, BOOL, F32, F64, I32, I64, INDEX, STRING, U32, U64
from ..facts import TRUTH, Facts, Need
from ..families.arithmetic import pair
from ..graph import Value
from .builder import TextBuilder, up_to
from .registry import text_recipe
from .words import FRACTIONS, INTEGERS, NEGATIVE, PATTERNS, REWRITES

UNITS = ["BYTE", "UTF8_CHAR"]
SHORT = Need(0, 40)
UNARY = "StringStrip StringLower StringUpper StaticRegexReplace RegexReplace UnicodeTranscode"


def decoding(g: TextBuilder) -> dict[str, object]:
    return {
        "input_encoding": "UTF-8",
        "errors": g.draw.one_of(["replace", "ignore"]),
        "replacement_char": g.draw.one_of([0xFFFD, 0x3F, 0x1F600]),
        "replace_control_characters": g.draw.chance(0.3),
    }


def replace(g: TextBuilder, op: str, x: Value) -> Value:
    pattern, is_global = g.draw.one_of(PATTERNS), g.draw.chance(0.7)
    groups = len(re.findall(r"\((?!\?)", pattern))
    rewrite = g.draw.one_of([each for each in REWRITES if all(int(n) <= groups for n in re.findall(r"\d", each))])
    literal, copies = re.subn(r"\\\d", "", rewrite)
    matches = x.facts.high + 1 if is_global else 1
    result = (STRING, x.shape, up_to(x.facts.high * max(copies, 1) + matches * len(literal.encode())))
    if op.startswith("Static"):
        return g.op(op, [x], result, pattern=pattern, rewrite=rewrite, replace_global=is_global)
    inputs = [x, *(g.constant(text.encode(), STRING) for text in (pattern, rewrite))]
    return g.op(op, inputs, result, replace_global=is_global)


def transform(g: TextBuilder, op: str, x: Value) -> Value:
    """Applies one of UNARY, which needs nothing of the shape of `x`."""
    if "Replace" in op:
        return replace(g, op, x)
    if op == "UnicodeTranscode":
        return g.op(op, [x], (STRING, x.shape, up_to(4 * x.facts.high)), output_encoding="UTF-8", **decoding(g))
    if op != "StringStrip" and g.draw.chance():
        return g.op(op, [x], (STRING, x.shape, up_to(3 * x.facts.high)), encoding="utf-8")
    return g.move(op, [x], x.shape)


@text_recipe(UNARY)
def unary(g: TextBuilder, op: str) -> Value:
    return transform(g, op, g.few(g.draw.between(0, 3), 60) if op == "UnicodeTranscode" else g.text(longest=60))


def length(g: TextBuilder, x: Value, unit: str) -> Value:
    return g.op("StringLength", [x], (I32, x.shape, x.facts), unit=unit)


@text_recipe("StringLength")
def measure(g: TextBuilder, op: str) -> Value:
    return length(g, g.text(), g.draw.one_of(UNITS))


@text_recipe("Substr", 1.5)
def substring(g: TextBuilder, op: str) -> Value:
    """A position beyond either end of its string would fail the run."""
    x, unit, dtype = g.text(), g.draw.one_of(UNITS), g.dtype(INDEX)
    position = g.constant(0, dtype)
    if g.draw.chance(0.8):
        position = g.move("Minimum", [length(g, x, unit), g.operand(I32, x.shape, Need(0, 9))], x.shape)
        if g.draw.chance():
            position = g.op("Neg", [position], (I32, x.shape, -position.facts))
    # In characters, a negative length counts back from the position, and may leave the string too.
    extent = [g.cast(position, dtype), g.operand(dtype, position.shape, Need(-(unit == "BYTE"), 9))]
    if position.rank:
        # TensorFlow refuses the two if it knows more of the shape of one.
        both = g.op("Pack", extent, (dtype, (2, *x.shape), Facts(-9, 9)), axis=0)
        extent = g.ops("Unpack", [both], [(dtype, x.shape, both.facts)] * 2, num=2)
    return g.move(op, [x, *extent], x.shape, unit=unit)


@text_recipe("StaticRegexFullMatch RegexFullMatch", 0.7)
def full_match(g: TextBuilder, op: str) -> Value:
    x, pattern = g.text(), g.draw.one_of(PATTERNS)
    if op.startswith("Static"):
        return g.op(op, [x], (BOOL, x.shape, TRUTH), pattern=pattern)
    return g.op(op, [x, g.constant(pattern.encode(), STRING)], (BOOL, x.shape, TRUTH))


@text_recipe("StringToHashBucket StringToHashBucketStrong", 0.7)
def hash_bucket(g: TextBuilder, op: str) -> Value:
    x, buckets = g.text(), g.draw.one_of([1, 7, 1000, 2**40 + 1])
    key = [g.draw.between(-9, 2**40) for _ in range(2)] if "Strong" in op else None
    return g.op(op, [x], (I64, x.shape, Facts(0, buckets - 1)), num_buckets=buckets, key=key)


@text_recipe("Equal NotEqual Add")
def binary(g: TextBuilder, op: str) -> Value:
    x, y, shape = pair(g, ANY, SHORT, SHORT)
    return g.op(op, [x, y], (STRING, shape, x.facts + y.facts) if op == "Add" else (BOOL, shape, TRUTH))


@text_recipe("AsString", 1.5)
def as_string(g: TextBuilder, op: str) -> Value:
    """Floats are new, since the sign of a computed zero may differ between right results."""
    dtype = g.dtype(list(ANY))
    if dtype.is_integer:
        x, attributes = g.pick([dtype]), {}
    else:
        x, notation = g.fresh(dtype, g.shape(empty=True)), g.draw.one_of(["", "scientific", "shortest"])
        attributes = {"precision": g.draw.one_of([-1, 0, 2, 9])} | ({notation: True} if notation else {})
    width, fill = g.draw.one_of([-1, -1, 1, 12]), g.draw.one_of(["", "", "0", " ", "+", "-"])
    return g.op(op, [x], (STRING, x.shape, up_to(40)), width=width, fill=fill, **attributes)


@text_recipe("StringToNumber")
def to_number(g: TextBuilder, op: str) -> Value:
    dtype = g.dtype([F32, F64, I32, I64, U32, U64])
    is_unsigned = dtype in (U32, U64)
    if g.draw.chance():
        numbers = g.pick([I32], need=Need(0 if is_unsigned else -9999, 9999))
        return g.op(op, [g.cast(numbers, STRING)], (dtype, numbers.shape, numbers.facts), out_type=dtype)
    numerals = INTEGERS | ({} if is_unsigned else NEGATIVE) | ({} if dtype.is_integer else FRACTIONS)
    x = g.choose(list(numerals), STRING, g.shape(empty=True))
    facts = Facts(min(numerals.values()), max(numerals.values()), 1 if dtype.is_integer else 1 / 8)
    return g.op(op, [x], (dtype, x.shape, facts), out_type=dtype)
