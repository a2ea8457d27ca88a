"""Adds nodes to a graph."""

import math
import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..compare import Array
from ..graphdef.graph import Dims
from . import require
from .choices import Choices
from .data import facts_of, random_array
from .dtypes import BF16, F32, I32, INDEX, DType
from .facts import Facts
from .graph import Node, Scope, Shape, Tensor, Value
from .signatures import signatures

Result = tuple[DType, Sequence[int], Facts]


def implied_attributes(op: str, inputs: Sequence[Value]) -> dict[str, object]:
    """The types and the count that follow from a node's inputs."""
    attributes: dict[str, object] = {}
    if signature := signatures().get(op):
        position, spread = 0, len(inputs) - len(signature.inputs) + 1
        for attribute, many in signature.inputs:
            if attribute and (spread or not many):
                attributes[attribute] = inputs[position].dtype
            position += spread if many else 1
        if signature.count:
            attributes[signature.count] = spread
    return attributes


class Nodes:
    def __init__(self, seed: int, draw: Choices, limit: int) -> None:
        self.prefix = f"g{seed}"
        self.draw = draw
        self.limit = limit
        """About the most elements of a tensor."""
        self.top = self.scope = Scope()

    def name(self, stem: str) -> str:
        """A name that only changes if its own step does."""
        self.draw.names += 1
        return "_".join(map(str, [self.prefix, *self.draw.step, stem.strip("_").lower() + str(self.draw.names)]))

    def generator(self) -> np.random.Generator:
        return np.random.default_rng(zlib.crc32(self.name("data").encode()))

    def ops(self, op: str, inputs: Sequence[Value], results: Sequence[Result], **attributes: object) -> list[Value]:
        """Adds a node. An attribute of None is left out, even if the inputs imply it."""
        require(all(math.prod(shape) <= 4 * self.limit and len(shape) <= 8 for _, shape, _ in results))
        given = {key: item for key, item in (implied_attributes(op, inputs) | attributes).items() if item is not None}
        node = Node(self.name(op), op, list(inputs), given, self.scope)
        return [Value(node, i, dtype, tuple(shape), facts) for i, (dtype, shape, facts) in enumerate(results)]

    def op(self, op: str, inputs: Sequence[Value], result: Result, /, **attributes: object) -> Value:
        return self.ops(op, inputs, [result], **attributes)[0]

    def move(self, op: str, inputs: Sequence[Value], shape: Sequence[int], /, **attributes: object) -> Value:
        """Adds a node that only moves the elements of its first input."""
        return self.op(op, inputs, (inputs[0].dtype, shape, inputs[0].facts), **attributes)

    def reshape(self, x: Value, shape: Sequence[int]) -> Value:
        return x if x.shape == tuple(shape) else self.move("Reshape", [x, self.constant(shape)], shape)

    def constant(self, elements: ArrayLike, dtype: DType = I32, facts: Facts | None = None) -> Value:
        array = np.array(elements, dtype.storage)
        result = (dtype, array.shape, facts or facts_of(array))
        return self.op("Const", [], result, dtype=dtype, value=Tensor(dtype, array))

    def ints(self, elements: ArrayLike) -> Value:
        """A constant of either index type."""
        return self.constant(elements, INDEX[self.draw.chance(0.25)])

    def feed(self, elements: ArrayLike, dtype: DType = I32, facts: Facts | None = None) -> Value:
        array = np.array(elements, dtype.storage)
        stored = F32 if dtype is BF16 else dtype
        result = (stored, array.shape, facts or facts_of(array))
        value = self.op("Placeholder", [], result, dtype=stored, shape=Dims(array.shape))
        value.node.feed, value.node.scope = array, self.top
        return value if stored is dtype else self.op("Cast", [value], (dtype, *result[1:]), DstT=dtype)

    def given(self, elements: ArrayLike, dtype: DType = I32, facts: Facts | None = None) -> Value:
        """A feed or a constant."""
        return (self.constant if self.draw.chance(0.4) else self.feed)(elements, dtype, facts)

    def array(self, dtype: DType, shape: Shape, facts: Facts) -> Array:
        require(math.prod(shape) <= 4 * self.limit and not facts.is_wild)
        return random_array(self.generator(), dtype, shape, facts)
