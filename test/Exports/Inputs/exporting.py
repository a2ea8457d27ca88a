"""Saves models in both of TensorFlow's ways, and compares `xlac run` with what TensorFlow computes from the files."""

import os
import subprocess
from collections.abc import Callable, Mapping, Sequence
from typing import Any

os.environ["TF_CPP_MIN_LOG_LEVEL"] = "3"
import numpy as np
import tensorflow as tf

v1 = tf.compat.v1
tf.get_logger().setLevel("FATAL")
Tensors = Mapping[str, Any]


def describe(name: str, value: Any) -> tf.TensorSpec:
    """The first size is left open."""
    tensor = tf.constant(value)
    return tf.TensorSpec([None, *tensor.shape[1:]][: tensor.shape.rank], tensor.dtype, name)


def save(folder: str, function: Callable[..., Tensors], inputs: Tensors, tracked: object = None) -> None:
    module = tf.Module()
    module.tracked = tracked
    module.serve = tf.function(function, input_signature=[describe(*item) for item in inputs.items()])
    tf.saved_model.save(module, folder, module.serve)


def save_tf1(folder: str, function: Callable[..., Tensors], inputs: Tensors) -> None:
    """As an estimator does, with control flow of Switch and Merge."""
    v1.disable_control_flow_v2()
    with tf.Graph().as_default(), v1.Session() as session:
        specs = [describe(*item) for item in inputs.items()]
        feeds = {spec.name: v1.placeholder(spec.dtype, spec.shape, spec.name) for spec in specs}
        signatures = {"serving_default": v1.saved_model.predict_signature_def(feeds, function(**feeds))}
        session.run([v.assign(tf.random.normal(v.shape, seed=1)) for v in v1.global_variables()])
        builder = v1.saved_model.Builder(folder)
        assets = v1.get_collection(v1.GraphKeys.ASSET_FILEPATHS)
        builder.add_meta_graph_and_variables(
            session, ["serve"], signatures, assets, main_op=v1.tables_initializer(), strip_default_attrs=True
        )
        builder.save()
    v1.enable_control_flow_v2()


def to_array(tensor: Any) -> np.ndarray:
    array = np.asarray(tensor)
    return array.astype("S") if array.dtype == object else array


def compare(folder: str, inputs: Tensors, feeds: Tensors, options: Sequence[str]) -> None:
    """TensorFlow runs the model on `inputs`, and xlac on `feeds`."""
    model = tf.saved_model.load(folder)
    expected = model.signatures["serving_default"](**{name: tf.constant(x) for name, x in inputs.items()})
    command = ["xlac", "run", folder, *options, "--out-dir", folder + "-out"]
    for number, (name, value) in enumerate(feeds.items()):
        np.save(f"in{number}.npy", to_array(tf.convert_to_tensor(value).numpy()))
        command += ["--feed", f"{name}=in{number}.npy"]
    subprocess.run(command, check=True)
    for number, key in enumerate(sorted(expected)):
        found, wanted = np.load(f"{folder}-out/out{number}.npy"), to_array(expected[key].numpy())
        if wanted.dtype.kind == "f":
            np.testing.assert_allclose(found, wanted, rtol=2e-5, atol=2e-5, err_msg=key, strict=True)
        else:
            assert found.tolist() == wanted.tolist(), f"{key} is {found}, not {wanted}"
