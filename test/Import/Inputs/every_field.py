"""Writes a text SavedModel and a text config that use every field and enum value of TensorFlow's own descriptors."""

from collections.abc import Iterator
from pathlib import Path

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from tensorflow.compiler.tf2xla import tf2xla_pb2
from tensorflow.core.protobuf import meta_graph_pb2


def uses(message: Descriptor, outer: tuple[Descriptor, ...] = ()) -> Iterator[str]:
    """One text for each field of `message`, and of each message that can be reached from it."""
    if message.full_name == "google.protobuf.Any":
        yield '[type.googleapis.com/tensorflow.SaverDef] { restore_op_name: "a" }'
    for field in message.fields:
        if field.message_type:
            yield f"{field.name} {{}}"
            if field.message_type not in outer:
                yield from (f"{field.name} {{ {inner} }}" for inner in uses(field.message_type, (*outer, message)))
        elif field.enum_type:
            yield from (f"{field.name}: {value.name}" for value in field.enum_type.values)
        elif field.cpp_type == FieldDescriptor.CPPTYPE_STRING:
            yield f'{field.name}: "a"'
        else:
            yield f"{field.name}: {'true' if field.cpp_type == FieldDescriptor.CPPTYPE_BOOL else 1}"


graphs = ['meta_info_def { tags: "serve" } graph_def { node { name: "served" op: "NoOp" } }']
graphs += uses(meta_graph_pb2.MetaGraphDef.DESCRIPTOR)
Path("saved").write_text("saved_model_schema_version: 1\n" + "".join(f"meta_graphs {{ {text} }}\n" for text in graphs))
Path("config").write_text("\n".join(uses(tf2xla_pb2.Config.DESCRIPTOR)))
