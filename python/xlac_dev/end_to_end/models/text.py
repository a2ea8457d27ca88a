"""Strings. Each case fetches some, which marks it as one that a GPU does not run."""

import numpy as np
import tensorflow as tf

from ..builder import Builder, Outputs

MALFORMED = [b"\x80\x80a", b"\xc0\x80", b"\xe2\x82A", b"\xe0\x9f\xbf", b"\xed\xa0\x80", b"\xf4\x90\x80\x80", b"\xff"]


def _feed(b: Builder, texts: list[str] | list[bytes]) -> tf.Tensor:
    return b.feed([text.encode() if isinstance(text, str) else text for text in texts], "S")


def parsing(b: Builder) -> Outputs:
    """Numbers at the ends of their types, and halfway between two floats."""
    integers = _feed(b, [" \t+12\n", "-0", "010", "0" * 100 + "1", "-2147483648", "2147483647"])
    floats = [".5", "1.", "-1e-400", "1e400", "0e99999999999", "0x.8p1", "-0X1f", "-INFINITY", "nan", "16777217"]
    floats += ["9007199254740993", "9007199254740993." + "0" * 900 + "1", "2.4703282292062328e-324", "7.038531e-26"]
    floats += ["1.7976931348623158e308", "1.00000005960464477539062500001", "7.1e-46", "3.4028235677973366e38"]
    x = _feed(b, floats)
    return [
        tf.strings.strip(integers),
        tf.strings.to_number(integers, tf.int32),
        tf.strings.to_number(_feed(b, ["-9223372036854775808", "9223372036854775807"]), tf.int64),
        tf.raw_ops.StringToNumber(string_tensor=_feed(b, ["18446744073709551615"]), out_type=tf.uint64),
        tf.bitcast(tf.strings.to_number(x, tf.float32), tf.int32),
        tf.bitcast(tf.strings.to_number(x, tf.float64), tf.int64),
    ]


def spelling(b: Builder) -> Outputs:
    ties = [0.5, 1.5, 2.5, 0.125, 0.995, 999999.5, 1e5, 9.99999999e-5]
    x = b.feed([*ties, -0.0, np.inf, -np.inf, np.nan, 1e23, 5e-324, 1.7976931348623157e308])
    integers = b.feed([0, -1, 9, 10, 100, -(2**63), 2**63 - 1])
    return [
        tf.as_string(x),
        tf.as_string(x, precision=0, width=8, fill="0"),
        tf.as_string(x, precision=2, fill="+"),
        tf.as_string(x, shortest=True),
        tf.as_string(x, scientific=True, precision=40),
        tf.as_string(b.feed([1e-40, -1e-40, 3.4e38], np.float32), scientific=True),
        tf.as_string(b.feed([1e-7, 65504], np.float16), shortest=True),
        tf.as_string(integers, width=7, fill="-"),
        tf.as_string(tf.cast(integers, tf.uint64)),
    ]


def unicode(b: Builder) -> Outputs:
    b.bound = 64
    letters = ["ΑΣ", "Σ", "ΑΣΑ", "Α'Σ'", "ΑΣ\u0301α", "İı", "ßẞ", "ΐ", "ﬃ", "ǅ", "ᾳᾼ", "𐐀𐐨", "\u2c2f", "@AZ[`az{", ""]  # noqa: RUF001
    x = _feed(b, [*(text.encode() for text in letters), *MALFORMED])
    return [
        tf.strings.lower(x, "utf-8"),
        tf.strings.upper(x, "utf-8"),
        tf.strings.upper(x),
        tf.strings.length(x, "UTF8_CHAR"),
        tf.strings.substr(x, 0, 2, "UTF8_CHAR"),
        *tf.raw_ops.UnicodeDecodeWithOffsets(input=x, input_encoding="UTF-8"),
    ]


def bag_of_words(b: Builder) -> Outputs:
    """From raw text to the name of a class."""
    b.bound = 64
    x = _feed(b, ["The cat, the HAT!", "", " one ", "A longer sentence,\tof some <br /> more words."])
    cleaned = tf.strings.regex_replace(tf.strings.lower(x), r"<br\s*/?>|[[:punct:]]", "")
    grams = tf.strings.ngrams(tf.strings.split(cleaned), [1, 2], pad_values=("<", ">"))
    ids = tf.strings.to_hash_bucket_strong(grams.values, 37, [3, -5]) + tf.strings.to_hash_bucket(grams.values, 5)
    scores = tf.math.unsorted_segment_sum(tf.gather(b.normal(41, 3), ids), grams.value_rowids(), 4)
    labels = tf.gather(["first", "second", "third"], tf.argmax(scores, 1))
    return [
        grams.values,
        scores,
        tf.strings.join([labels, tf.strings.regex_replace(x, r"(\w+), (\w+)", r"\2 \1")], ": "),
    ]
