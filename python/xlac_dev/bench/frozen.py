"""Makes a TensorFlow function of the graph that converters/graph.py wrote."""

from pathlib import Path
from typing import Any

import tensorflow as tf

from .cases import Case


def read_graph(folder: Path) -> Any:
    return tf.compat.v1.GraphDef.FromString((folder / "model.pb").read_bytes())


def read_function(case: Case, folder: Path, jit: bool = False) -> Any:
    imported = tf.compat.v1.wrap_function(lambda: tf.graph_util.import_graph_def(read_graph(folder), name=""), [])
    body = imported.prune(*([f"{node}:0" for node in nodes] for nodes in (case.input_nodes, case.output_nodes)))
    specs = [tf.TensorSpec(x.shape, x.dtype, name) for x, name in zip(case.inputs, case.input_nodes, strict=True)]
    return tf.function(lambda *xs: body(*xs), input_signature=specs, jit_compile=jit, autograph=False)
