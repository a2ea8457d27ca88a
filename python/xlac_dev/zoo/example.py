"""Makes a model's weights, draws its inputs from a seed, and computes its outputs in f64."""

from dataclasses import dataclass

import numpy as np

from ..compare import Array
from .in_numpy import NumpyLayers
from .layers import Builder, Feed, Indices, Mask, Normal
from .weights import weight_array


@dataclass(frozen=True)
class Example:
    inputs: list[Array]
    weights: list[Array]
    expected: list[Array]


def draw(feed: Feed, generator: np.random.Generator) -> Array:
    match feed:
        case Normal(shape, scale, mean):
            return np.asarray(generator.standard_normal(shape, np.float32) * scale + mean, np.float32)
        case Indices(shape, limit):
            return generator.integers(0, limit, shape, np.int32)
        case Mask(shape, ones):
            return np.asarray(np.indices(shape)[-1] < ones, np.int32)


def widen(x: Array) -> Array:
    return x.astype(np.float64) if x.dtype.kind == "f" else x


def make_example(build: Builder, seed: int) -> Example:
    generator = np.random.default_rng(seed)
    weights: list[Array] = []

    def weight(feed: Normal) -> Array:
        weights.append(weight_array(feed, len(weights)))
        return widen(weights[-1])

    apply, feeds = build(NumpyLayers(weight))
    inputs = [draw(feed, generator) for feed in feeds]
    return Example(inputs, weights, [np.asarray(y) for y in apply(*map(widen, inputs))])
