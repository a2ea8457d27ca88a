"""Writes a model of any format as a frozen GraphDef of fixed shapes, with only the nodes that it needs."""

import json
from pathlib import Path
from typing import Any

import tensorflow as tf
from google.protobuf import message, text_format
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2
from tensorflow.python.keras.optimizer_v2.optimizer_v2 import RestoredOptimizer
from tensorflow.python.saved_model import revived_types
from tensorflow.python.saved_model.loader_impl import parse_saved_model

from .. import flops
from ..cases import Case
from . import Job

# A GraphDef without variables, and the names of the feeds and the fetches in it.
Source = tuple[Any, list[str], list[str]]


def parse_graph(file: Path) -> Any:
    try:
        return tf.compat.v1.GraphDef.FromString(file.read_bytes())
    except message.DecodeError:
        return text_format.Parse(file.read_text(), tf.compat.v1.GraphDef())


def freeze_function(case: Case, signature: str) -> Source:
    # Many SavedModels hold an optimiser of Keras 2, which loads only if something has registered its type.
    optimizer = revived_types.VersionedTypeRegistration(lambda _: RestoredOptimizer(), 2, 1, 1)
    revived_types.register_revived_type("optimizer", lambda _: False, [optimizer])
    loaded = tf.saved_model.load(str(case.model), case.tags)

    def call(*inputs: tf.Tensor) -> list[tf.Tensor]:
        outputs = loaded.signatures[signature](**dict(zip(case.feeds, inputs, strict=True)))
        return [outputs[name] for name in case.fetches]

    traced = tf.function(call, autograph=False).get_concrete_function(*map(tf.constant, case.inputs))
    function = convert_variables_to_constants_v2(traced, lower_control_flow=False, aggressive_inlining=True)
    return function.graph.as_graph_def(), [x.name for x in function.inputs], [y.name for y in function.outputs]


def freeze_session(case: Case, signature: str) -> Source:
    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        meta = tf.compat.v1.saved_model.load(session, case.tags or ["serve"], str(case.model))
        feeds = [meta.signature_def[signature].inputs[name].name for name in case.feeds]
        fetches = [meta.signature_def[signature].outputs[name].name for name in case.fetches]
        nodes = [name.partition(":")[0] for name in fetches]
        return tf.compat.v1.graph_util.convert_variables_to_constants(session, meta.graph_def, nodes), feeds, fetches


def read(case: Case) -> Source:
    if case.model.is_file():
        return parse_graph(case.model), case.feeds, case.fetches
    is_tf2 = parse_saved_model(str(case.model)).meta_graphs[0].HasField("object_graph_def")
    return (freeze_function if is_tf2 else freeze_session)(case, case.signature or "serving_default")


def cut_out(case: Case, graph: Any, feeds: list[str], fetches: list[str]) -> Any:
    """Works on the protobuf, since the rest of the graph may have ops that TensorFlow does not know."""
    result = tf.compat.v1.GraphDef(versions=graph.versions, library=graph.library)
    replacements = {}
    for feed, name, value in zip(feeds, case.input_nodes, case.inputs, strict=True):
        node = result.node.add(name=name, op="Placeholder")
        node.attr["dtype"].type = tf.as_dtype(value.dtype).as_datatype_enum
        node.attr["shape"].shape.CopyFrom(tf.TensorShape(value.shape).as_proto())
        replacements[feed.removesuffix(":0")] = name
        replacements[f"^{feed.partition(':')[0]}"] = f"^{name}"

    pending = []
    for fetch, name, value in zip(fetches, case.output_nodes, case.expected, strict=True):
        pending.append(result.node.add(name=name, op="Identity", input=[fetch]))
        pending[-1].attr["T"].type = tf.as_dtype(value.dtype).as_datatype_enum

    unvisited = {node.name: node for node in graph.node}
    while pending:
        node = pending.pop()
        # These describe the uncut graph and the machine that trained it.
        node.ClearField("device")
        for attribute in {"_class", "_output_shapes"} & set(node.attr):
            del node.attr[attribute]
        node.input[:] = [replacements.get(name.removesuffix(":0"), name) for name in node.input]
        for name in node.input:
            if producer := unvisited.pop(name.lstrip("^").partition(":")[0], None):
                pending.append(result.node.add())
                pending[-1].CopyFrom(producer)
    return result


def convert(job: Job) -> None:
    graph = cut_out(job.case, *read(job.case))
    (job.output / "model.pb").write_bytes(graph.SerializeToString())
    with tf.Graph().as_default() as imported:
        tf.graph_util.import_graph_def(graph, name="")
    (job.output / "flops.json").write_text(json.dumps(flops.count(imported)))
