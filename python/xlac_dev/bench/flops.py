"""Counts the operations of a graph's matrix products and convolutions, as the direct algorithms do them.

The count comes from TensorFlow's graph, so it stays the same when xlac learns to do fewer multiplications.
"""

import math

import tensorflow as tf
from tensorflow.python.framework.function_def_to_graph import function_def_to_graph

# Whether or how often the nodes after these run is not known without running them.
UNCOUNTED = {"Switch", "If", "StatelessIf", "Case", "StatelessCase", "Einsum"}


class UncountableError(Exception):
    pass


def size(shape: tf.TensorShape) -> int:
    if not shape.is_fully_defined():
        raise UncountableError
    return int(math.prod(shape))


def called(op: tf.Operation, attribute: str) -> int:
    definition = op.graph._get_function(op.get_attr(attribute).name).cached_definition
    with op.graph.as_default():
        return products(function_def_to_graph(definition, input_shapes=[x.shape for x in op.inputs]))


def products_of(op: tf.Operation) -> int:
    match op.type:
        case "MatMul" | "BatchMatMul" | "BatchMatMulV2" | "BatchMatMulV3":
            is_transposed = op.get_attr("transpose_b" if op.type == "MatMul" else "adj_y")
            depth = op.inputs[1].shape[-1:] if is_transposed else op.inputs[1].shape[-2:-1]
            return size(op.outputs[0].shape) * size(depth)
        case "Conv2D" | "Conv3D":
            return size(op.outputs[0].shape) * size(op.inputs[1].shape[:-1])
        case "DepthwiseConv2dNative":
            return size(op.outputs[0].shape) * size(op.inputs[1].shape[:2])
        case "Conv2DBackpropInput":
            return size(op.inputs[2].shape) * size(op.inputs[1].shape[:-1])
        case "PartitionedCall" | "StatefulPartitionedCall":
            return called(op, "f")
        case "While" | "StatelessWhile":
            # Keras's recurrent layers take a step for each element of a list.
            lists = [x.op.inputs[0] for x in op.inputs if x.op.type == "TensorListFromTensor"]
            if not lists:
                raise UncountableError
            return size(lists[0].shape[:1]) * called(op, "body")
        case name if name in UNCOUNTED:
            raise UncountableError
    return 0


def products(graph: tf.Graph) -> int:
    return sum(map(products_of, graph.get_operations()))


def count(graph: tf.Graph) -> int | None:
    """A multiplication and an addition for each product; None if that depends on the inputs."""
    try:
        return 2 * products(graph)
    except UncountableError:
        return None
