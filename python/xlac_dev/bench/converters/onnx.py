"""Writes an ONNX model with tf2onnx."""

from collections import Counter
from typing import Any

import numpy as np
import onnx
import tf2onnx
from onnx.helper import make_node
from onnx.numpy_helper import from_array, to_array

from .. import frozen
from . import Job

# The newest that tf2onnx supports.
OPSET = 18


def constant(graph: Any, name: str, value: float) -> str:
    graph.initializer.append(from_array(np.array(value, np.float32), name))
    return name


def replace_unknown_ops(graph: Any) -> None:
    """tf2onnx copies the ops that it does not know. This writes L2Loss, and the Erfc of a GELU, in ONNX's own."""
    producers = {name: node for node in graph.node for name in node.output}
    constants = {tensor.name: tensor for tensor in graph.initializer}
    uses = Counter(name for node in graph.node for name in node.input)

    def private_operand(node: Any, op_type: str) -> Any:
        producer = producers.get(node.input[0])
        return producer if producer and producer.op_type == op_type and uses[node.input[0]] == 1 else None

    nodes = []
    for node in graph.node:
        inner = f"{node.name}/inner"
        if node.op_type == "L2Loss":
            nodes.append(make_node("ReduceSumSquare", node.input, [inner], keepdims=0))
            nodes.append(make_node("Mul", [inner, constant(graph, f"{inner}/half", 0.5)], node.output))
        elif (
            node.op_type == "Erfc"
            and (product := private_operand(node, "Mul"))
            and (negation := private_operand(product, "Neg"))
            and (factor := constants.get(product.input[1]))
        ):
            # erfc(-x * c) becomes erf(x / (1 / c)) + 1, the form that ONNX Runtime fuses.
            negation.op_type, product.op_type = "Identity", "Div"
            product.input[1] = constant(graph, f"{inner}/divisor", 1 / to_array(factor).item())
            nodes.append(make_node("Erf", node.input, [inner]))
            nodes.append(make_node("Add", [inner, constant(graph, f"{inner}/one", 1)], node.output))
        else:
            nodes.append(node)
    del graph.node[:]
    graph.node.extend(nodes)


def convert(job: Job) -> None:
    model, _ = tf2onnx.convert.from_graph_def(
        frozen.read_graph(job.source),
        input_names=[f"{node}:0" for node in job.case.input_nodes],
        output_names=[f"{node}:0" for node in job.case.output_nodes],
        opset=OPSET,
    )
    replace_unknown_ops(model.graph)
    onnx.save(model, job.output / "model.onnx")
