"""Writes a text GraphDef without TensorFlow. An attribute is the text of an AttrValue."""

import struct
from collections.abc import Sequence

FLOAT, INT32, BOOL, VARIANT = "DT_FLOAT", "DT_INT32", "DT_BOOL", "DT_VARIANT"
# That of TensorFlow 2.19. In a graph without a version, a placeholder's empty shape is an unknown one.
PRODUCER = 2129

# Inside a function, a tensor is known by the name that its op gives to the output. Most say "output".
OUTPUT_NAMES = {
    **dict.fromkeys(["AddV2", "Less", "LogicalAnd", "Mul"], "z"),
    **dict.fromkeys(["Sigmoid", "Tanh"], "y"),
    "MatMul": "product",
    "TensorListGetItem": "item",
    "TensorListSetItem": "output_handle",
}


def shape_text(shape: Sequence[int]) -> str:
    return " ".join(f"dim {{ size: {size} }}" for size in shape)


def list_attribute(kind: str, values: Sequence[object]) -> str:
    return f"list {{ {' '.join(f'{kind}: {value}' for value in values)} }}"


def nth(first: str, index: int) -> str:
    """Another output of the node whose first output is given."""
    return f"{first.removesuffix(':0')}:{index}"


class Nodes:
    """Each method adds a node and returns its first output."""

    def __init__(self) -> None:
        self.nodes: list[str] = []

    def node(self, op: str, *inputs: str, **attributes: str) -> str:
        name = f"{op}_{len(self.nodes)}"
        fields = [f'name: "{name}" op: "{op}"', *(f'input: "{source}"' for source in inputs)]
        fields += [f'attr {{ key: "{key}" value {{ {value} }} }}' for key, value in attributes.items()]
        self.nodes.append(" ".join(fields))
        return name

    def apply(self, op: str, *inputs: str, dtype: str = FLOAT, **attributes: str) -> str:
        return self.node(op, *inputs, T=f"type: {dtype}", **attributes)

    def constant(self, dtype: str, shape: Sequence[int], values: Sequence[float]) -> str:
        content = struct.pack(f"<{len(values)}{'f' if dtype == FLOAT else 'i'}", *values)
        escaped = "".join(f"\\{byte:03o}" for byte in content)
        value = f'tensor {{ dtype: {dtype} tensor_shape {{ {shape_text(shape)} }} tensor_content: "{escaped}" }}'
        return self.node("Const", dtype=f"type: {dtype}", value=value)

    def scalar(self, value: float) -> str:
        return self.constant(FLOAT, (), [value])

    def integer(self, value: int) -> str:
        return self.constant(INT32, (), [value])

    def integers(self, *values: int) -> str:
        return self.constant(INT32, (len(values),), values)


class Function(Nodes):
    def __init__(self, types: Sequence[str]) -> None:
        super().__init__()
        self.types = types
        self.arguments = [f"argument_{i}" for i in range(len(types))]

    def node(self, op: str, *inputs: str, **attributes: str) -> str:
        return f"{super().node(op, *inputs, **attributes)}:{OUTPUT_NAMES.get(op, 'output')}:0"


class Graph(Nodes):
    def __init__(self) -> None:
        super().__init__()
        self.functions: list[str] = []

    def input(self, dtype: str, shape: Sequence[int]) -> str:
        return self.node("Placeholder", dtype=f"type: {dtype}", shape=f"shape {{ {shape_text(shape)} }}")

    def define(self, function: Function, results: Sequence[str], types: Sequence[str]) -> str:
        """Adds the function to the library, and returns an attribute that names it."""
        name = f"function_{len(self.functions)}"
        arguments = zip(function.arguments, function.types, strict=True)
        signature = [f'input_arg {{ name: "{argument}" type: {dtype} }}' for argument, dtype in arguments]
        signature += [f'output_arg {{ name: "result_{i}" type: {dtype} }}' for i, dtype in enumerate(types)]
        lines = [f'signature {{ name: "{name}" {" ".join(signature)} }}']
        lines += [f"node_def {{ {node} }}" for node in function.nodes]
        lines += [f'ret {{ key: "result_{i}" value: "{result}" }}' for i, result in enumerate(results)]
        self.functions.append("\n".join(lines))
        return f'func {{ name: "{name}" }}'

    def text(self) -> str:
        library = "".join(f"function {{\n{function}\n}}\n" for function in self.functions)
        nodes = "".join(f"node {{ {node} }}\n" for node in self.nodes)
        return f"{nodes}library {{\n{library}}}\nversions {{ producer: {PRODUCER} }}\n"
