"""A graph in memory. This module goes into packs for a GPU, so it must not import protobuf."""

import pkgutil
import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

# The GraphDef version of TensorFlow 2.19. In a graph without a version, a placeholder's empty shape is an unknown one.
PRODUCER = 2129


@dataclass(frozen=True)
class DataType:
    # The enumerator in TensorFlow.proto.
    name: str


BOOL, INT32, INT64 = DataType("DT_BOOL"), DataType("DT_INT32"), DataType("DT_INT64")
FLOAT, DOUBLE, VARIANT = DataType("DT_FLOAT"), DataType("DT_DOUBLE"), DataType("DT_VARIANT")
STRING = DataType("DT_STRING")


@dataclass(frozen=True)
class Dims:
    """An attribute that is a shape."""

    shape: Sequence[int]


@dataclass(frozen=True)
class Tensor:
    """An attribute that is a tensor."""

    dtype: DataType
    shape: Sequence[int]
    # Either the bytes of all elements, or a list of elements whose last one repeats to fill the shape.
    content: bytes | Sequence[float] | Sequence[bytes]


@dataclass(frozen=True)
class Callee:
    """An attribute that names a function of the graph."""

    name: str


SingleAttribute = bool | int | float | str | DataType | Dims | Tensor | Callee
Attribute = SingleAttribute | Sequence[SingleAttribute]


@dataclass(slots=True)
class Node:
    name: str
    op: str
    inputs: Sequence[str] = ()
    attributes: Mapping[str, Attribute] = field(default_factory=dict)


@dataclass(frozen=True)
class Function:
    name: str
    arguments: Sequence[tuple[str, DataType]]
    nodes: Sequence[Node]
    # The tensors that it returns.
    results: Sequence[tuple[str, DataType]]
    is_stateful: bool = False


def read_output_names() -> dict[str, list[str]]:
    lines = (pkgutil.get_data(__name__, "output_names.txt") or b"").decode().splitlines()
    rows = [line.split(":") for line in lines if not line.startswith("#")]
    return {op: names.split() for names, ops in rows for op in ops.split()}


OUTPUT_NAMES = read_output_names()


def output_in_function(node: str, op: str, index: int = 0) -> str:
    """Inside a function, a tensor is known by the name that its op gives to the output."""
    names = OUTPUT_NAMES.get(op, ["output"])
    return f"{node}:{names[0]}:{index}" if len(names) == 1 else f"{node}:{names[index]}:0"


def nth(first: str, index: int) -> str:
    """Another output of the node whose first output is given."""
    return f"{first.removesuffix(':0')}:{index}"


@dataclass
class Nodes:
    """Each method adds a node and returns its first output."""

    nodes: list[Node] = field(default_factory=list)

    def named(self, name: str, op: str, /, *inputs: str, **attributes: Attribute) -> str:
        self.nodes.append(Node(name, op, inputs, attributes))
        return name

    def node(self, op: str, /, *inputs: str, **attributes: Attribute) -> str:
        return self.named(f"{op}_{len(self.nodes)}", op, *inputs, **attributes)

    def apply(self, op: str, /, *inputs: str, **attributes: Attribute) -> str:
        """The node's type attribute `T` is f32, unless it is given."""
        return self.node(op, *inputs, **{"T": FLOAT, **attributes})

    def constant(self, dtype: DataType, shape: Sequence[int], values: Sequence[float]) -> str:
        content = struct.pack(f"<{len(values)}{ {FLOAT: 'f', INT32: 'i'}[dtype] }", *values)
        return self.node("Const", dtype=dtype, value=Tensor(dtype, shape, content))

    def scalar(self, value: float) -> str:
        return self.constant(FLOAT, (), [value])

    def integer(self, value: int) -> str:
        return self.constant(INT32, (), [value])

    def integers(self, *values: int) -> str:
        return self.constant(INT32, (len(values),), values)


class Body(Nodes):
    """The nodes of a function whose arguments have the given types."""

    def __init__(self, types: Sequence[DataType]) -> None:
        super().__init__()
        self.types = types
        self.arguments = [f"argument_{i}" for i in range(len(types))]

    def named(self, name: str, op: str, /, *inputs: str, **attributes: Attribute) -> str:
        return output_in_function(super().named(name, op, *inputs, **attributes), op)


@dataclass
class Graph(Nodes):
    functions: list[Function] = field(default_factory=list)
    producer: int = PRODUCER

    def input(self, dtype: DataType, shape: Sequence[int]) -> str:
        return self.node("Placeholder", dtype=dtype, shape=Dims(shape))

    def define(self, body: Body, results: Sequence[str], types: Sequence[DataType]) -> Callee:
        name = f"function_{len(self.functions)}"
        arguments = list(zip(body.arguments, body.types, strict=True))
        self.functions.append(Function(name, arguments, body.nodes, list(zip(results, types, strict=True))))
        return Callee(name)
