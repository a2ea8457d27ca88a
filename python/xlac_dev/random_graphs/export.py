"""Writes graphs as the text of one GraphDef."""

from collections.abc import Callable, Sequence

import numpy as np

from .dtypes import BF16, F32, I32, DType
from .graph import Dims, Function, Graph, Node, Tensor, Value
from .signatures import OUTPUT_NAMES

ESCAPES = [f"\\{byte:03o}" for byte in range(256)]

# TensorFlow accepts a deprecated op only in a GraphDef that is old enough.
PRESENT_VERSION = 2129
LAST_VERSIONS = {"AdjustContrast": 1, "TopK": 6, "QuantizeAndDequantize": 21, "TensorArrayV2": 25}


def shape_text(shape: Sequence[int]) -> str:
    return " ".join(f"dim {{ size: {size} }}" for size in shape)


def tensor_text(tensor: Tensor) -> str:
    array = tensor.array
    if tensor.dtype in (I32, F32) and array.size <= 8:
        key = "int_val" if tensor.dtype.is_integer else "float_val"
        content = " ".join(f"{key}: {item}" for item in array.ravel().tolist())
    else:
        if tensor.dtype is BF16:
            array = (array.ravel().view(np.uint32) >> 16).astype(np.uint16)
        content = f'tensor_content: "{"".join(map(ESCAPES.__getitem__, array.tobytes()))}"'
    return f"dtype: {tensor.dtype.enum} tensor_shape {{ {shape_text(tensor.array.shape)} }} {content}"


def attribute_text(value: object) -> str:
    match value:
        case bool():
            return f"b: {str(value).lower()}"
        case int():
            return f"i: {value}"
        case float():
            return f"f: {value}"
        case str():
            return f's: "{value}"'
        case DType():
            return f"type: {value.enum}"
        case Dims():
            return f"shape {{ {shape_text(value.shape)} }}"
        case Tensor():
            return f"tensor {{ {tensor_text(value)} }}"
        case Function():
            return f'func {{ name: "{value.name}" }}'
        case list() | tuple():
            return f"list {{ {' '.join(map(attribute_text, value))} }}"
    raise TypeError(f"no attribute can be {value!r}")


def node_text(node: Node, refer: Callable[[Value], str]) -> str:
    inputs = [*map(refer, node.inputs), *(f"^{control.name}" for control in node.controls)]
    fields = [f'name: "{node.name}" op: "{node.op}"', *(f'input: "{name}"' for name in inputs)]
    fields += [f'attr {{ key: "{key}" value {{ {attribute_text(item)} }} }}' for key, item in node.attributes.items()]
    return f"{{ {' '.join(fields)} }}"


def name_in_function(value: Value) -> str:
    if value.node.op == "_Arg":
        return value.node.name
    names = OUTPUT_NAMES.get(value.node.op, ["output"])
    return f"{value.node.name}:" + (f"{names[0]}:{value.index}" if len(names) == 1 else f"{names[value.index]}:0")


def function_text(function: Function) -> str:
    lines = [f'signature {{ name: "{function.name}" is_stateful: true']
    lines += [f'  input_arg {{ name: "{x.name}" type: {x.dtype.enum} }}' for x in function.arguments]
    lines += [f'  output_arg {{ name: "result{i}" type: {x.dtype.enum} }}' for i, x in enumerate(function.results)]
    lines += ["}", *(f"node_def {node_text(node, name_in_function)}" for node in function.nodes())]
    lines += [f'ret {{ key: "result{i}" value: "{name_in_function(x)}" }}' for i, x in enumerate(function.results)]
    return "\n    ".join(["  function {", *lines]) + "\n  }"


def graph_text(graphs: Sequence[Graph]) -> str:
    lines = [f"node {node_text(node, lambda value: value.name)}" for graph in graphs for node in graph.nodes]
    if functions := [function_text(function) for graph in graphs for function in graph.functions]:
        lines += ["library {", *functions, "}"]
    ops = {node.op for graph in graphs for node in graph.all_nodes}
    version = min([PRESENT_VERSION, *(last for op, last in LAST_VERSIONS.items() if op in ops)])
    return "\n".join([*lines, f"versions {{ producer: {version} }}", ""])
