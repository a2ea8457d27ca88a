"""What a model of models/ is written with: the `case` decorator and seeded inputs."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import jax
import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ...compare import Array

Tensor: TypeAlias = jax.Array
# Each key says what its output tests, as that is what a failure prints.
Outputs: TypeAlias = dict[str, Tensor]


class Builder:
    """A model runs once to state its inputs, and then again, with the same seed, on each set of JAX's tracers."""

    def __init__(self, seed: int, tracers: Mapping[str, Tensor] | None = None) -> None:
        self.random = np.random.RandomState(seed)
        self.tracers = tracers
        self.feeds: dict[str, Array] = {}
        # Such as "batch,3", and empty for an input of one fixed shape.
        self.shapes: dict[str, str] = {}

    def feed(self, value: ArrayLike, dtype: DTypeLike = None, shape: str = "") -> Tensor:
        """An input with this value. `shape` is what the model declares, if that has named sizes."""
        name = f"x{len(self.feeds)}"
        self.feeds[name], self.shapes[name] = np.asarray(value, dtype), shape
        return jax.numpy.asarray(self.feeds[name]) if self.tracers is None else self.tracers[name]

    def normal(self, *sizes: int, scale: float = 1, dtype: DTypeLike = np.float32) -> Array:
        values = np.asarray(self.random.standard_normal(sizes))
        if np.dtype(dtype).kind == "c":
            values = values + 1j * self.random.standard_normal(sizes)
        return np.asarray(values * scale, dtype)

    def input(self, *sizes: int, dtype: DTypeLike = np.float32, shape: str = "") -> Tensor:
        """An input with standard normal values."""
        return self.feed(self.normal(*sizes, dtype=dtype), shape=shape)

    def integers(self, low: int, high: int, *sizes: int, dtype: DTypeLike = np.int32, shape: str = "") -> Tensor:
        """An input with values from `low` up to but not including `high`."""
        return self.feed(self.random.randint(low, high, sizes, np.int64), dtype, shape)

    def weights(self, *sizes: int) -> Array:
        """Scaled so that contracting all axes but the last keeps the variance."""
        return self.normal(*sizes, scale=math.prod(sizes[:-1]) ** -0.5)

    def key(self, implementation: str = "threefry2x32") -> Tensor:
        words = 2 if implementation == "threefry2x32" else 4
        return jax.random.wrap_key_data(self.integers(0, 2**32, words, dtype=np.uint32), impl=implementation)


@dataclass(frozen=True)
class Model:
    build: Callable[[Builder], Outputs]
    # Whether JAX has 64-bit types.
    x64: bool = False
    # The least and the greatest value of each named size.
    sizes: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    # What JAX may assume of the named sizes, such as "k <= n".
    constraints: tuple[str, ...] = ()
    platforms: tuple[str, ...] = ("cpu",)
    # The version of JAX that records it, unless that is the one that the project pins.
    version: str | None = None


def case(**settings: Any) -> Callable[[Callable[[Builder], Outputs]], Model]:
    """Makes a function a case of the same name. The settings are fields of `Model`."""
    return lambda build: Model(build, **settings)


def prefixed(prefix: str, outputs: Outputs) -> Outputs:
    return {f"{prefix}_{key}": value for key, value in outputs.items()}
