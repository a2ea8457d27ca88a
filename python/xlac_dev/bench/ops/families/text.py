"""Strings, Unicode and lookup tables."""

import string
import uuid
from typing import Any

import numpy as np
import tensorflow as tf
from numpy.random import Generator

from ....compare import Array
from ..cases import INITIALIZERS, Case, Cases, call, case, const, data
from ..inputs import ascending, distinct, integers, normal, row_splits

WORDS = 10_000


def vocabulary() -> Array:
    """Different words of up to ten letters, a few of which are not ASCII."""
    random = np.random.default_rng(0)
    letters = random.choice([*string.ascii_lowercase * 4, *"AEST.,éü"], (2 * WORDS, 10)).tolist()
    made = ("".join(row[:length]) for row, length in zip(letters, random.integers(2, 11, 2 * WORDS), strict=True))
    return np.array([word.encode() for word in dict.fromkeys(made)][:WORDS])


VOCABULARY = vocabulary()


@data
def words(random: Generator, *shape: int) -> Array:
    return random.choice(VOCABULARY, shape)


@data
def sentences(random: Generator, count: int) -> Array:
    return np.array([b" ".join(row) + b" " for row in random.choice(VOCABULARY, (count, 20)).tolist()])


@data
def numerals(random: Generator, count: int, decimals: int) -> Array:
    return np.array([b"%.*f" % (decimals, x) for x in random.uniform(-1e4, 1e4, count)])


def look_up(keys: Any, queries: Any) -> Any:
    # TensorFlow keeps a table under its name for as long as the process lives.
    table = tf.raw_ops.HashTableV2(key_dtype=keys.dtype, value_dtype=tf.int64, shared_name=uuid.uuid4().hex)
    ids = tf.range(keys.shape[0], dtype=tf.int64)
    fill = tf.raw_ops.LookupTableImportV2(table_handle=table, keys=keys, values=ids)
    tf.compat.v1.add_to_collection(INITIALIZERS, fill)
    return tf.raw_ops.LookupTableFindV2(table_handle=table, keys=queries, default_value=tf.constant(-1, tf.int64))


def each_string(s: int) -> Cases:
    n = s * 10_000
    tokens, lines = words(n), sentences(s * 500)
    for name in ("StringToHashBucket", "StringToHashBucketFast"):
        yield case(name, tokens, 10**6)
    yield case("StringToHashBucketFast_sentences", sentences(s * 4000), 10**6)
    yield case("StringToHashBucketStrong", tokens, 10**6, [1, 2])
    yield case("StringLength", lines, unit="UTF8_CHAR")
    yield case("StringStrip", tokens)
    yield case("Substr", tokens, 1, 3)
    yield case("Substr_utf8", lines, 20, 40, unit="UTF8_CHAR")
    for name in ("StringLower", "StringUpper"):
        yield case(name, lines)
    yield case("StringLower_utf8", lines, "utf-8")
    yield case("StaticRegexFullMatch", tokens, "[a-z]+(ing|ed|s)")
    yield case("RegexFullMatch", lines, ".*[A-Z][a-z]+,.*")
    yield case("StaticRegexReplace", lines, "[[:punct:]]", "")
    yield case("RegexReplace", lines, r"([a-z]+)\.", r"\1 .")
    yield case("StringToNumber", numerals(n, 3))
    yield case("StringToNumber_i32", numerals(n, 0), tf.int32)
    yield case("AsString", normal(n // 2))
    yield case("AsString_i64", integers(0, 10**9, n // 2, dtype="i8"))
    yield case("Equal_strings", tokens, words(n))
    yield case("Unique_strings", tokens)
    yield case("GatherV2_strings", const(VOCABULARY), integers(0, WORDS, n), 0)
    yield Case("LookupTableFindV2", call(look_up, const(VOCABULARY[::2]), tokens))
    ids = const(distinct(10**5, 50_000, dtype="i8"))
    yield Case("LookupTableFindV2_i64", call(look_up, ids, integers(0, 10**5, 2 * n, dtype="i8")))


def splitting(s: int) -> Cases:
    rows, n = s * 500, s * 10_000
    tokens, lines = words(n), sentences(rows)
    for name in ("StringSplit", "StringSplitV2"):
        yield case(name, lines, " ")
    yield case("StringJoin", [tokens, words(n)], "_")
    yield case("ReduceJoin", words(rows, 20), 1, separator=" ")
    yield case("UnsortedSegmentJoin", tokens, ascending(rows, n), rows, " ")
    yield case("StringNGrams", tokens, row_splits(rows, n), " ", [1, 2], "", "", 0, False)
    yield case("UnicodeDecode", lines, "UTF-8")
    yield case("UnicodeEncode", integers(32, 300, 5 * n), row_splits(rows, 5 * n), "UTF-8")
    yield case("UnicodeTranscode", lines, "UTF-8", "UTF-8")


def cases(s: int) -> Cases:
    yield from each_string(s)
    yield from splitting(s)
