"""Cases for ops that move, read and make strings."""

import numpy as np
from compare_sizes import case, main, tf

raw = tf.raw_ops
BOUND = "--bound 200"


@case("text[n,m]", "text[n,m]", "i32[k] in 0..n", n="1..3", m="0..3", k="0..2")
def moving(x, y, indices):
    names = tf.constant(["zero", "", "two", "three"])
    joined = tf.concat([x, tf.fill([tf.shape(x)[0], 1], "end"), y], 1)
    return [
        tf.where(x == y, "same", tf.reverse(y, [0])),
        x != "a",
        tf.reshape(tf.transpose(joined), [-1])[1:],
        tf.pad(x, [[1, 0], [0, 2]], constant_values="pad"),
        tf.strings.length(tf.gather(joined, indices)),
        tf.gather(names, indices),
        tf.tile(y, [2, 1]),
        tf.zeros_like(x),
    ]


@case("unicode[n,2]", n="0..4", runs=8)
def reading(x):
    return [
        tf.strings.length(x, "UTF8_CHAR"),
        tf.strings.strip(x),
        tf.strings.to_hash_bucket_fast(x, 1009),
        tf.strings.to_hash_bucket_strong(x, 2**63 - 1, [-1, 77]),
        tf.strings.to_hash_bucket(x, 2**40 + 1),
    ]


@case("unicode[n]", "i32[] in -3..3", "i32[] in -1..4", n="0..2", runs=60)
def substrings_of_characters(x, position, length):
    return tf.strings.substr(x, position, length, "UTF8_CHAR")


@case("text[n]", "i64[2,n] in -2..2", "i64[2,n] in -1..4", n="1..2", runs=30)
def substrings_of_bytes(x, position, length):
    return tf.strings.substr(x, position, length)


@case("unicode[n]", "text[n]", n="0..5", runs=10, options=BOUND)
def cases(x, y):
    return [change(z, how) for change in (tf.strings.lower, tf.strings.upper) for z in (x, y) for how in ("", "utf-8")]


@case("text[n]", n="0..5", runs=8, options=BOUND)
def patterns(x):
    cleaned = tf.strings.regex_replace(tf.strings.regex_replace(x, r"[[:punct:]]", ""), r"\s+", " ")
    return [
        cleaned,
        tf.strings.regex_replace(x, r"(\w)(\w*)", r"\2-\1", replace_global=False),
        raw.RegexReplace(input=x, pattern="b*", rewrite="<>"),
        raw.RegexFullMatch(input=x, pattern=r"(?i)[a-z\s]*"),
    ]


@case("integer[n]", n="0..2", runs=20)
def integers(x):
    return [tf.strings.to_number(x, dtype) for dtype in (tf.int32, tf.int64)]


@case("decimal[n]", n="0..2", runs=20)
def decimals(x):
    return [tf.bitcast(tf.strings.to_number(x, a), b) for a, b in ((tf.float32, tf.int32), (tf.float64, tf.int64))]


@case("f32[n] in -2000..2000", "i8[n] in -128..127", "c64[n]", n="0..3", runs=4)
def spelling(x, i, z):
    return [
        tf.as_string(x),
        tf.as_string(x * 1e35, precision=2),
        tf.as_string(tf.cast(x, tf.float64) * 1e300, scientific=True, precision=17),
        tf.as_string(tf.cast(x, tf.float16), shortest=True, width=9, fill="-"),
        tf.as_string(i, width=5, fill="0"),
        tf.as_string(tf.cast(i, tf.uint64)),
        tf.as_string(i > 0),
        tf.as_string(z, precision=1),
    ]


@case("text[n]", n="0..4", runs=8, options=BOUND)
def splitting(x):
    return [
        *(raw.StringSplitV2(input=x, sep=sep, maxsplit=most) for sep in ("", ":", "::") for most in (-1, 0, 2)),
        *(raw.StringSplit(input=x, delimiter=d, skip_empty=skip) for d in ("", " ", ":, ") for skip in (True, False)),
    ]


@case("text[n,m]", "text[]", "i32[n] in 0..2", n="0..3", m="0..3", runs=2, options=BOUND)
def joining(x, y, segments):
    return [
        tf.strings.join([x, y, "!", x], "--"),
        x + y,
        *(raw.ReduceJoin(inputs=x, reduction_indices=axes, separator=",") for axes in ([0], [-1], [0, 1], [1, 0])),
        tf.strings.reduce_join(x, 0, keepdims=True),
        tf.strings.unsorted_segment_join(x, segments, 3, "+"),
    ]


@case("text[n]", n="0..4", runs=8, options=BOUND)
def ngrams(x):
    words = tf.strings.split(x)
    return [
        raw.StringNGrams(
            data=words.values,
            data_splits=words.row_splits,
            separator="_",
            ngram_widths=widths,
            left_pad="<",
            right_pad=">>",
            pad_width=padding,
            preserve_short_sequences=keeps_short,
        )
        for widths, padding, keeps_short in (([1, 2], 0, False), ([3, 1], -1, False), ([5], 1, True), ([3], 0, True))
    ]


@case("unicode[n,2]", n="0..3", runs=6, options=BOUND)
def decoding(x):
    settings = [{}, {"errors": "ignore", "replace_control_characters": True}, {"replacement_char": 63}]
    return [
        *(raw.UnicodeDecodeWithOffsets(input=x, input_encoding="UTF-8", **more) for more in settings),
        *(tf.strings.unicode_transcode(x, "UTF-8", "UTF-8", **more) for more in settings),
    ]


@case("unicode[n]", n="1..2", runs=20, options=BOUND)
def decoding_strictly(x):
    return raw.UnicodeDecode(input=x, input_encoding="utf8", errors="strict", replace_control_characters=True)


@case("i32[n,3] in 0..9", n="0..4", runs=12)
def encoding(choices):
    codes = tf.gather([65, 0xE9, 0x20AC, 0x1F600, 0xD83D, 0xDE00, -1, 0x110000, 0xFDD0, 0xFFFF], choices)
    splits = tf.range(tf.shape(codes)[0] + 1) * 3
    return [
        raw.UnicodeEncode(input_values=tf.reshape(codes, [-1]), input_splits=splits, output_encoding="UTF-8", errors=e)
        for e in ("replace", "ignore")
    ]


@case("text[n]", "i32[] in 0..4", n="0..4", runs=3, options=BOUND)
def loops(x, rounds):
    """Text that an iteration has made is still there after the next."""
    mapped = tf.map_fn(lambda s: tf.strings.reduce_join(tf.strings.split(tf.strings.upper(s))[::-1], separator="|"), x)
    grown = tf.while_loop(lambda i, s: i < rounds, lambda i, s: (i + 1, tf.as_string(i) + s), (0, x))[1]
    counted = tf.map_fn(lambda s: tf.strings.length(s + s), x, fn_output_signature=tf.int32)
    return [mapped, grown, counted, tf.cond(rounds > 1, lambda: tf.strings.lower(x), lambda: x + "?")]


@case("f32[n,64]", n="1..64")
def labels_of_many_rows(x):
    """The rows are independent, but a run in pieces would overwrite the labels of the earlier ones."""
    for units in (256, 256, 10):
        x = tf.nn.relu(x @ np.random.RandomState(units).randn(x.shape[1], units).astype(np.float32))
    return tf.gather("class " + tf.as_string(tf.range(10)), tf.argmax(x, 1))


@case("i32[] in 1..3", runs=2)
def invariant_text_in_an_inner_loop(count):
    def outer(i, text, total):
        def inner(j, total):
            return j + 1, total + tf.strings.length(tf.as_string(i, width=60))

        return i + 1, tf.where(i > 1, "a", text), tf.while_loop(lambda j, _: j < count, inner, [0, total])[1]

    return tf.while_loop(lambda i, *_: i < 5, outer, [0, tf.constant("b"), 0])[1:]


main()
