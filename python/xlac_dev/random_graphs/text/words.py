"""The strings and the patterns that graphs are made of."""

import numpy as np

from ...compare import Array

PLAIN = ["", "", "a", "b", "ab", "AB", "aab", "abab", "The", "cat", "x1", "42", "-7", "0.5", "xlac" * 9]
SEPARATORS = ["", " ", " ", ",", ", ", "ab", "--", "é"]
SPACES = [" ", "  ", "\t", "\n", "\r\n", "\v\f", "\u00a0", "a\0b"]
# Some of these change their length with their case, and one does so only at the end of a word.
LETTERS = ["é", "É", "ß", "\u0130", "\u0149", "\u0390", "ΟΔΟΣ", "\u01c5", "日本", "😀", "\ufffd", "e\u0301"]
# Stray and missing continuations, an overlong form, a surrogate, and a code beyond Unicode.
MALFORMED = [b"\x80", b"\xff", b"\xc3", b"\xe2\x82", b"\xf0\x9f\x98", b"\xc0\xaf", b"\xed\xa0\x80", b"\xf4\x90\x80\x80"]
PIECES = [*(piece.encode() for piece in 2 * (PLAIN + SEPARATORS) + SPACES + LETTERS), *MALFORMED]

PATTERNS = [
    *("", "a", "ab", ".", ".*", "(?s).+", "a*", "a|ab", "^", "$", r"\b", r"\s+", r"^\s|\s$", r"\d+", r"\w*", r"\C"),
    *("[[:punct:]]", "[^a-z]", r"\pL+", r"\P{Greek}*", "(?i)é|ab.*", "(?m)^.", ".{0,3}", "[^ ]*( [^ ]*)?"),
    *("(a)(b)?", "(.)(.)", r"(\w+) (\w+)", "(a|b)*?b", "(.*),(.*)", "(a*)+"),
]
REWRITES = ["", " ", "é", "<>", r"\0", r"\0\0", r"[\1]", r"\2\1", "\\\\"]

INTEGERS = {b"0": 0, b"7": 7, b"007": 7, b" 12": 12, b"99 ": 99, b"\t5\n": 5, b"+3": 3}
NEGATIVE = {b"-1": -1, b" -64 ": -64, b"-0": 0}
FRACTIONS = {b"0.5": 0.5, b".25": 0.25, b"-2.": -2, b"1e2": 100, b"125E-3": 0.125, b"0x10": 16}

CHARACTERS = [0, 9, 0x20, 0x41, 0x61, 0x7F, 0x80, 0xE9, 0x7FF, 0x800, 0x65E5, 0xFFFD, 0x10000, 0x1F600, 0x10FFFD]
NOT_CHARACTERS = [-1, 0xD83D, 0xDE00, 0xFDD0, 0xFFFF, 0x110000]


def random_words(generator: np.random.Generator, shape: tuple[int, ...], longest: int) -> Array:
    """Few enough different strings that some are equal. None ends in a NUL, which numpy would drop."""
    pieces = [generator.integers(0, len(PIECES), count) for count in generator.choice([1, 1, 2, 3, 6], 12)]
    words = np.array([b"".join(PIECES[i] for i in each)[:longest] for each in pieces], "S")
    return np.array(words[generator.integers(0, len(words), shape)], "S")
