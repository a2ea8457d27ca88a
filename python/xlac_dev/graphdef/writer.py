"""Serializes a graph with the protobuf library, by the same definition of GraphDef that xlac is built with."""

import functools
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2, message_factory, text_format

from .. import ROOT
from .graph import DOUBLE, FLOAT, INT64, STRING, Attribute, Callee, DataType, Dims, Function, Graph, Node, Tensor

DEFINITIONS = ROOT / "lib/TensorFlow/Proto/TensorFlow.proto"
# The field of a TensorProto that lists the elements of each type. Narrower integers go into int_val.
ELEMENT_FIELDS = {FLOAT: "float_val", DOUBLE: "double_val", INT64: "int64_val", STRING: "string_val"}

# The fields of a message, as its constructor takes them. The definitions declare every string as bytes.
Fields = dict[str, Any]


@functools.cache
def graph_def_class() -> Any:
    """protoc needs only milliseconds, so there is no generated module that a build would have to keep current."""
    with tempfile.NamedTemporaryFile() as output:
        subprocess.run(["protoc", f"-I{DEFINITIONS.parent}", f"-o{output.name}", DEFINITIONS], check=True)
        descriptors = descriptor_pb2.FileDescriptorSet.FromString(output.read())
    return message_factory.GetMessages(descriptors.file)["xlac.proto.GraphDef"]


def shape_fields(shape: Sequence[int]) -> Fields:
    return {"dim": [{"size": size} for size in shape]}


def tensor_fields(tensor: Tensor) -> Fields:
    key = "tensor_content" if isinstance(tensor.content, bytes) else ELEMENT_FIELDS.get(tensor.dtype, "int_val")
    return {"dtype": tensor.dtype.name, "tensor_shape": shape_fields(tensor.shape), key: tensor.content}


def attribute_field(value: Attribute) -> tuple[str, Any]:
    """The field of an AttrValue that holds the value, and its content."""
    match value:
        case bool():
            return "b", value
        case int():
            return "i", value
        case float():
            return "f", value
        case str():
            return "s", value.encode()
        case DataType(name):
            return "type", name
        case Dims(shape):
            return "shape", shape_fields(shape)
        case Tensor():
            return "tensor", tensor_fields(value)
        case Callee(name):
            return "func", {"name": name.encode()}
    lists: Fields = {}
    for key, content in map(attribute_field, value):
        lists.setdefault(key, []).append(content)
    return "list", lists


def node_fields(node: Node) -> Fields:
    return {
        "name": node.name.encode(),
        "op": node.op.encode(),
        "input": [source.encode() for source in node.inputs],
        "attr": [{"key": key.encode(), "value": dict([attribute_field(x)])} for key, x in node.attributes.items()],
    }


def function_fields(function: Function) -> Fields:
    results = [(f"result{i}".encode(), source, dtype) for i, (source, dtype) in enumerate(function.results)]
    return {
        "signature": {
            "name": function.name.encode(),
            "input_arg": [{"name": name.encode(), "type": dtype.name} for name, dtype in function.arguments],
            "output_arg": [{"name": name, "type": dtype.name} for name, _, dtype in results],
            "is_stateful": function.is_stateful,
        },
        "node_def": [node_fields(node) for node in function.nodes],
        "ret": [{"key": name, "value": source.encode()} for name, source, _ in results],
    }


def to_message(graph: Graph) -> Any:
    message = graph_def_class()(versions={"producer": graph.producer})
    for node in graph.nodes:
        message.node.add(**node_fields(node))
    for function in graph.functions:
        message.library.function.add(**function_fields(function))
    return message


def to_bytes(graph: Graph) -> bytes:
    return bytes(to_message(graph).SerializeToString())


def to_text(graph: Graph) -> str:
    """This is much slower than `to_bytes`."""
    return str(text_format.MessageToString(to_message(graph), use_short_repeated_primitives=True))


def write(graph: Graph, file: Path) -> None:
    """Writes text if the file's name ends in .pbtxt, and the binary format otherwise."""
    file.write_bytes(to_text(graph).encode() if file.suffix == ".pbtxt" else to_bytes(graph))
