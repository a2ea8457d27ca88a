"""Values for feeds and constants."""

import math

import numpy as np

from ..compare import Array
from .dtypes import BF16, COMPLEX, DType
from .facts import WILD, Facts
from .graph import Shape

OUTLIERS = [1e7, -1e7, 1e30, -9999, float(np.finfo(np.float32).min), math.nan, math.inf, -math.inf]
"""-9999 and the least f32 are what maps and sensors write for "no data"."""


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

    array = np.array(part() + 1j * part() if dtype in COMPLEX else part(), dtype.storage)
    if facts.low <= 0 <= facts.high and generator.random() < 0.12:
        array[generator.random(shape) < 0.8] = 0
    if facts.special:
        for special in (np.nan, np.inf, -np.inf):
            array[generator.random(shape) < 0.08] = special
    if dtype is BF16:
        array.reshape(-1).view(np.uint32)[:] &= 0xFFFF0000
    return array


def with_outliers(generator: np.random.Generator, array: Array, outlier: float) -> Array:
    """A copy of `array` in which up to three elements are `outlier`."""
    array = array.copy()
    array.flat[generator.integers(0, array.size, min(array.size // 8 + 1, 3))] = outlier
    return array


def facts_of(array: Array) -> Facts:
    parts = np.stack([array.real, array.imag]) if array.dtype.kind == "c" else array
    if not parts.size:
        return Facts(0, 0)
    if array.dtype.kind in "biu":
        return Facts(int(parts.min()), int(parts.max()))
    if not np.isfinite(parts).all():
        return WILD
    # The grain is the lowest bit that any element has, from 1/256 to 1.
    scaled = (parts - np.trunc(parts)) * 2**8
    steps = int(np.bitwise_or.reduce(scaled.astype(int), axis=None)) | 2**8
    grain = 0 if (scaled != np.trunc(scaled)).any() else (steps & -steps) / 2**8
    return Facts(float(parts.min()), float(parts.max()), grain)
