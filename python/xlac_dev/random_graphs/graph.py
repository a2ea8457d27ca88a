"""A graph in memory."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from ..compare import Array
from .dtypes import DType
from .facts import Facts
from .sizes import Size

Shape = tuple[int, ...]


@dataclass(eq=False)
class Scope:
    """A branch or a loop's body, or the top of the graph."""

    parent: "Scope | None" = None
    in_function: bool = False


@dataclass(eq=False)
class Node:
    name: str
    op: str
    inputs: list["Value"]
    attributes: dict[str, object]
    scope: Scope
    controls: list["Node"] = field(default_factory=list)
    feed: Array | None = None
    """The value in the first run."""
    feed_shape: Shape = ()
    fed_size: Size | None = None
    """The value in each run, of a feed that gives a size."""
    initializer: "Node | None" = None


@dataclass(frozen=True, eq=False)
class Value:
    node: Node
    index: int
    dtype: DType
    shape: Shape
    facts: Facts

    @property
    def name(self) -> str:
        return f"{self.node.name}:{self.index}" if self.index else self.node.name

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)


@dataclass(eq=False)
class Function:
    name: str
    arguments: list[Value]
    results: list[Value]

    def nodes(self) -> list[Node]:
        return reachable((value.node for value in self.results), lambda node: node.op != "_Arg")


@dataclass
class Tensor:
    """An attribute that is a tensor."""

    dtype: DType
    array: Array


class Graph:
    """What some fetches need, and the `--bound` that they need, or 0."""

    def __init__(self, fetches: list[Value], bound: int = 0) -> None:
        self.fetches, self.bound = fetches, bound
        self.nodes = reachable(value.node for value in fetches)
        self.feeds = {node.name: node.feed for node in self.nodes if node.feed is not None}
        self.functions: list[Function] = []
        self.all_nodes = list(self.nodes)
        for node in self.all_nodes:
            for function in called(node):
                self.functions.append(function)
                self.all_nodes += function.nodes()


def called(node: Node) -> Iterator[Function]:
    for attribute in node.attributes.values():
        for item in attribute if isinstance(attribute, list) else [attribute]:
            if isinstance(item, Function):
                yield item


def reachable(roots: Iterable[Node], within: Callable[[Node], bool] = lambda _: True) -> list[Node]:
    found: dict[Node, None] = {}
    pending = list(roots)
    while pending:
        node = pending.pop()
        if node not in found and within(node):
            found[node] = None
            pending += [value.node for value in node.inputs] + node.controls
            pending += [node.initializer] if node.initializer else []
    return list(reversed(found))
