"""Puts random graphs side by side in one graph that the GraphDef writer takes."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..graphdef import graph as graphdef
from .dtypes import BF16, F32, I32, STRING, DType
from .graph import Function, Graph, Node, Tensor, Value
from .sizes import is_fixed

# TensorFlow accepts a deprecated op only in a GraphDef that is old enough.
LAST_VERSIONS = {
    "AdjustContrast": 1,
    "TopK": 6,
    "BatchNormWithGlobalNormalization": 8,
    "QuantizeAndDequantize": 21,
    "TensorArrayV2": 25,
}


def export_type(dtype: DType) -> graphdef.DataType:
    return graphdef.DataType(dtype.enum)


def export_tensor(tensor: Tensor) -> graphdef.Tensor:
    """Small tensors of the commonest types list their elements, so that a failing graph is easy to read."""
    array = tensor.array.ravel()
    if tensor.dtype is BF16:
        array = (array.view(np.uint32) >> 16).astype(np.uint16)
    is_listed = tensor.dtype is STRING or (tensor.dtype in (I32, F32) and array.size <= 8)
    content: Any = array.tolist() if is_listed else array.tobytes()
    return graphdef.Tensor(export_type(tensor.dtype), tensor.array.shape, content)


def export_attribute(value: object) -> Any:
    match value:
        case DType():
            return export_type(value)
        case Tensor():
            return export_tensor(value)
        case Function():
            return graphdef.Callee(value.name)
        case graphdef.Dims(shape):
            return graphdef.Dims([size if is_fixed(size) else -1 for size in shape])
        case list() | tuple():
            return list(map(export_attribute, value))
    return value


def export_node(node: Node, refer: Callable[[Value], str]) -> graphdef.Node:
    inputs = [*map(refer, node.inputs), *(f"^{control.name}" for control in node.controls)]
    return graphdef.Node(node.name, node.op, inputs, {key: export_attribute(x) for key, x in node.attributes.items()})


def name_in_function(value: Value) -> str:
    node = value.node
    return node.name if node.op == "_Arg" else graphdef.output_in_function(node.name, node.op, value.index)


def export_function(function: Function) -> graphdef.Function:
    return graphdef.Function(
        function.name,
        [(x.name, export_type(x.dtype)) for x in function.arguments],
        [export_node(node, name_in_function) for node in function.nodes()],
        [(name_in_function(x), export_type(x.dtype)) for x in function.results],
        is_stateful=True,
    )


def export(graphs: Sequence[Graph]) -> graphdef.Graph:
    ops = {node.op for graph in graphs for node in graph.all_nodes}
    return graphdef.Graph(
        [export_node(node, lambda value: value.name) for graph in graphs for node in graph.nodes],
        [export_function(function) for graph in graphs for function in graph.functions],
        min([graphdef.PRODUCER, *(last for op, last in LAST_VERSIONS.items() if op in ops)]),
    )
