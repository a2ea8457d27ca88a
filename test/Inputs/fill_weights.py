"""Prints a file with each @[EXPRESSION]@ replaced by the dense attribute of the array that the expression gives.

Equal expressions give equal arrays, so `normal(8, 4)` and `normal(8, 4).T` are the same weights.
"""

import math
import re
import sys
from pathlib import Path

import numpy as np


def normal(*shape, seed=0):
    """Scaled so that contracting all axes but the last keeps the variance."""
    return (np.random.RandomState(seed).standard_normal(shape) / math.sqrt(math.prod(shape[:-1]))).astype(np.float32)


def codes(*shape, least=-128, most=127, dtype=np.int8):
    return np.random.RandomState(0).randint(least, most + 1, shape).astype(dtype)


def f16(array):
    return array.astype(np.float16)


def bf16(array):
    return (array.view(np.uint32) >> 16).astype(np.uint16)


def put(array, index, value):
    array[index] = value
    return array


def fill(text):
    def attribute(match):
        array = eval(match[1], globals())
        return f'dense<"0x{array.tobytes().hex()}">'

    return re.sub(r"@\[(.*?)\]@", attribute, text)


if __name__ == "__main__":
    print(fill(Path(sys.argv[1]).read_text()), end="")
