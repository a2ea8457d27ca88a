"""Cases that are GraphDefs, in which XlaCallModule holds what JAX exported. TensorFlow computes their outputs."""

from __future__ import annotations

import os
import tempfile
import zlib
from pathlib import Path
from typing import Any

# Keras reads this as it loads.
os.environ["KERAS_BACKEND"] = "jax"

import jax
import jax.numpy as jnp
import keras
import tensorflow as tf
from jax.experimental import jax2tf
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

from ...cases import write_case
from .. import tolerance_for
from ..record import serialize
from . import artifacts
from .builder import Builder, Tensor


def jax2tf_modules(b: Builder) -> Any:
    """Two modules, with TensorFlow's ops before, between and after them."""
    b.input(5, 7, shape="batch,7")
    b.integers(0, 11, 5, shape="batch")
    weights, table = b.weights(7, 13), b.normal(11, 13)

    def encode(x: Tensor, ids: Tensor, weights: Tensor) -> tuple[Tensor, Tensor]:
        hidden = jax.nn.gelu(x @ weights + jnp.asarray(table)[ids])
        return hidden, hidden.mean(0)

    def rank(x: Tensor) -> tuple[Tensor, Tensor]:
        values, indices = jax.lax.top_k(jax.nn.softmax(x), 3)
        return jnp.cumsum(values, 1), indices

    def model(x: tf.Tensor, ids: tf.Tensor) -> list[tf.Tensor]:
        first = jax2tf.convert(encode, polymorphic_shapes=["batch, 7", "batch", None])
        second = jax2tf.convert(rank, polymorphic_shapes=["rows, 13"], with_gradient=False)
        hidden, mean = first(tf.tanh(x), ids, tf.constant(weights))
        mass, indices = second(tf.concat([hidden, mean[None]], 0))
        return [tf.math.log(mass), indices + 1, mean]

    specs = tf.TensorSpec([None, 7], name="x"), tf.TensorSpec([None], tf.int32, name="ids")
    return convert_variables_to_constants_v2(tf.function(model, autograph=False).get_concrete_function(*specs))


def keras_export(b: Builder) -> Any:
    """What Keras exports from its JAX back end, with the variables frozen.

    Keras assigns to each variable that is not trainable, such as a batch norm's, and TensorFlow cannot freeze those.
    """
    b.input(3, 9, 9, 2, shape="batch,9,9,2")
    layers = keras.layers
    model = keras.Sequential(
        [
            keras.Input((9, 9, 2), name="image"),
            layers.Conv2D(5, 3, padding="same"),
            layers.ReLU(),
            layers.MaxPooling2D(),
            layers.DepthwiseConv2D(2),
            layers.Reshape((9, 5)),
            layers.LayerNormalization(),
            layers.GlobalAveragePooling1D(),
            layers.Dense(4, activation="softmax"),
        ]
    )
    for variable in model.weights:
        variable.assign(b.weights(*variable.shape))
    with tempfile.TemporaryDirectory() as folder:
        model.export(folder, verbose=False)
        loaded = tf.saved_model.load(folder)
        return convert_variables_to_constants_v2(loaded.signatures["serving_default"])


def record(folder: Path) -> None:
    builder = Builder(zlib.crc32(folder.name.encode()))
    function = {"jax2tf_modules": jax2tf_modules, "keras_export": keras_export}[folder.name](builder)
    inputs = list(builder.feeds.values())
    outputs = [value.numpy() for value in tf.nest.flatten(function(*map(tf.constant, inputs)))]
    graph = function.graph.as_graph_def()
    graph.ClearField("debug_info")
    ops = set()
    for node in [*graph.node, *(node for callee in graph.library.function for node in callee.node_def)]:
        # Both depend on the process: one holds a counter, the other the paths of source files.
        node.attr.pop("_gradient_op_type", None)
        node.ClearField("experimental_debug_info")
        ops.add(node.op)
        if node.op == "XlaCallModule":
            ops |= artifacts.op_names(artifacts.parse(node.attr["module"].s))
    write_case(
        folder,
        serialize(graph),
        [(tensor.name, value) for tensor, value in zip(function.inputs, inputs, strict=True)],
        [(tensor.name, value) for tensor, value in zip(function.outputs, outputs, strict=True)],
        list(builder.shapes.values()),
        tolerance=tolerance_for([*inputs, *outputs]),
        sizes={"batch": "1..8"},
        ops=sorted(ops),
    )
