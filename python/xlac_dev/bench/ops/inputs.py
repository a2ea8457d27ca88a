"""The data that several families feed."""

from typing import Any

import numpy as np
from numpy.random import Generator

from ...compare import Array
from .cases import data

# The elements of a tensor at the base size.
N = 200_000
Shape = int | tuple[int, ...]


@data
def fed(_: Generator, value: Any, dtype: Any = "f4") -> Array:
    return np.array(value, dtype)


@data
def normal(random: Generator, *shape: int, dtype: str = "f4", deviation: float = 1) -> Array:
    values = random.standard_normal(shape, np.float32) * deviation
    if np.dtype(dtype).kind == "c":
        return np.asarray(values + 1j * deviation * random.standard_normal(shape, np.float32), dtype)
    return np.asarray(values, dtype)


@data
def uniform(random: Generator, low: float, high: float, *shape: int, dtype: str = "f4") -> Array:
    return np.asarray(low + (high - low) * random.random(shape, np.float32), dtype)


@data
def integers(random: Generator, low: int, high: int, *shape: int, dtype: str = "i4") -> Array:
    return np.asarray(random.integers(low, high, shape), dtype)


@data
def mask(random: Generator, *shape: int, share: float = 0.5) -> Array:
    return np.asarray(random.random(shape, np.float32) < share)


@data
def distinct(random: Generator, limit: int, *shape: int, dtype: str = "i4") -> Array:
    return random.choice(limit, shape, replace=False).astype(dtype)


@data
def ascending(random: Generator, limit: int, *shape: int, dtype: str = "i4") -> Array:
    return np.sort(random.integers(0, limit, shape)).astype(dtype)


@data
def row_splits(random: Generator, rows: int, count: int) -> Array:
    return np.concatenate([[0], np.sort(random.integers(0, count, rows - 1)), [count]])


@data
def coordinates(random: Generator, rows: int, columns: int, count: int, is_sorted: bool = True) -> Array:
    """The indices of a sparse matrix."""
    positions = random.choice(rows * columns, count, replace=False)
    return np.stack(np.divmod(np.sort(positions) if is_sorted else positions, columns), -1)
