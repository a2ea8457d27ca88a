"""The notation of the cases. Nothing in a case is computed until its graph is built, so listing them all is free.

Among the operands of an op, a NumPy array becomes an input of the model, and a Python number or list a constant.
"""

import functools
import inspect
import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Concatenate, ParamSpec

import numpy as np
import tensorflow as tf

from ...compare import Array

P = ParamSpec("P")
TOLERANCE = 1e-3
# The collection of the nodes that fill variables and tables.
INITIALIZERS = "initializers"


@dataclass(frozen=True, eq=False)
class Lazy:
    """A call that is made when the graph is built, and only once."""

    function: Callable[..., Any]
    arguments: Sequence[Any]
    keywords: Mapping[str, Any] = field(default_factory=dict)
    # Whether the function takes tensors, and not arrays.
    is_in_graph: bool = False

    def __getitem__(self, index: int | slice) -> "Lazy":
        return Lazy(operator.getitem, (self, index))

    def parts(self, count: int) -> list["Lazy"]:
        return [self[i] for i in range(count)]


# Stands for the random generator of the case.
GENERATOR = Lazy(np.random.default_rng, (0,))


def data(function: Callable[Concatenate[np.random.Generator, P], Any]) -> Callable[P, Lazy]:
    """Decorates a function that makes arrays from a random generator."""

    def delayed(*arguments: P.args, **keywords: P.kwargs) -> Lazy:
        return Lazy(function, (GENERATOR, *arguments), keywords)

    return delayed


def call(function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Lazy:
    """Calls a function that adds nodes to the graph."""
    return Lazy(function, arguments, keywords, is_in_graph=True)


def add_node(name: str, /, *operands: Any, **attributes: Any) -> Any:
    function = getattr(tf.raw_ops, name)
    return function(**dict(zip(inspect.signature(function).parameters, operands, strict=False)), **attributes)


def op(name: str, /, *operands: Any, **attributes: Any) -> Lazy:
    """The operands are in the order of `tf.raw_ops`."""
    return call(add_node, name, *operands, **attributes)


def const(value: Any, dtype: Any = None) -> Lazy:
    return Lazy(tf.constant, (value, dtype))


@dataclass(frozen=True)
class Case:
    name: str
    outputs: Lazy
    # Times the largest magnitude in an output. None if the result is not unique.
    allowed: float | None = TOLERANCE
    # NODE=N for --bound, where the limit that the graph gives is far too large.
    bound: str = ""


Cases = Iterator[Case]


def case(name: str, /, *operands: Any, allowed: float | None = TOLERANCE, fetch: int = 0, **attributes: Any) -> Case:
    """One node, whose op is the name up to an underscore. `fetch` keeps only so many of its outputs."""
    node = op(name.partition("_")[0], *operands, **attributes)
    return Case(name, node[:fetch] if fetch else node, allowed)


def root(size: int, scale: int, degree: int) -> int:
    """The size at which there is `scale` times the work, if the work goes with that power of the size."""
    return round(size * math.pow(scale, 1 / degree))


@dataclass(frozen=True)
class Model:
    """A case as a graph, whose inputs are called in0, in1, ... and whose outputs are out0, out1, ..."""

    graph_def: Any
    inputs: list[Array]
    output_count: int
    initializers: list[str]

    @property
    def feeds(self) -> list[str]:
        return [f"in{i}" for i in range(len(self.inputs))]

    @property
    def fetches(self) -> list[str]:
        return [f"out{i}" for i in range(self.output_count)]

    @functools.cached_property
    def ops(self) -> set[str]:
        bodies = [self.graph_def.node, *(function.node_def for function in self.graph_def.library.function)]
        return {node.op for body in bodies for node in body}


class Builder:
    def __init__(self) -> None:
        self.results: dict[Lazy, Any] = {}
        self.inputs: list[Array] = []
        self.placeholders: dict[int, Any] = {}

    def placeholder(self, array: Array) -> Any:
        if id(array) not in self.placeholders:
            dtype = tf.string if array.dtype.kind == "S" else tf.as_dtype(array.dtype)
            self.placeholders[id(array)] = tf.compat.v1.placeholder(dtype, array.shape, f"in{len(self.inputs)}")
            self.inputs.append(array)
        return self.placeholders[id(array)]

    def value(self, x: Any, is_in_graph: bool) -> Any:
        if isinstance(x, list):
            return [self.value(item, is_in_graph) for item in x]
        if isinstance(x, Lazy):
            if x not in self.results:
                arguments = self.value(list(x.arguments), x.is_in_graph)
                keywords = {key: self.value(item, x.is_in_graph) for key, item in x.keywords.items()}
                self.results[x] = x.function(*arguments, **keywords)
            x = self.results[x]
        return self.placeholder(x) if is_in_graph and isinstance(x, np.ndarray) else x


def build(case: Case) -> Model:
    builder = Builder()
    with tf.Graph().as_default() as graph:
        outputs = tf.nest.flatten(builder.value(case.outputs, True), expand_composites=True)
        for i, output in enumerate(outputs):
            tf.identity(output, f"out{i}")
    initializers = [node.name for node in graph.get_collection(INITIALIZERS)]
    return Model(graph.as_graph_def(), builder.inputs, len(outputs), initializers)
