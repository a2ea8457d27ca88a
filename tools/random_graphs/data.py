"""Values for feeds and constants."""

import math

import numpy as np

from .dtypes import BF16, C64, Array, DType
from .facts import Facts
from .graph import Shape


def random_array(generator: np.random.Generator, dtype: DType, shape: Shape, facts: Facts) -> Array:
    """Elements of which `facts` are true."""
    if dtype.is_integer:
        low, high = math.ceil(facts.low), math.floor(facts.high)
        array = np.array(generator.integers(low, high, shape, np.dtype(dtype.storage), endpoint=True))
        array[generator.random(shape) < 0.05] = low
        array[generator.random(shape) < 0.05] = high
        return array

    def part() -> Array:
        if facts.grain:
            least, most = math.ceil(facts.low / facts.grain), math.floor(facts.high / facts.grain)
            return np.array(generator.integers(least, most, shape, endpoint=True) * facts.grain)
        return np.array(generator.uniform(facts.low, facts.high, shape))

    array = np.array(part() + 1j * part() if dtype is C64 else part(), dtype.storage)
    if facts.special:
        for special in (np.nan, np.inf, -np.inf):
            array[generator.random(shape) < 0.08] = special
    if dtype is BF16:
        array.reshape(-1).view(np.uint32)[:] &= 0xFFFF0000
    return array


def facts_of(array: Array) -> Facts:
    parts = np.stack([array.real, array.imag]) if array.dtype.kind == "c" else array
    if not parts.size:
        return Facts(0, 0)
    if array.dtype.kind in "biu":
        return Facts(int(parts.min()), int(parts.max()))
    grain = next((2.0**-bits for bits in range(9) if not (parts * 2**bits % 1).any()), 0)
    return Facts(float(parts.min()), float(parts.max()), grain)
