"""Writes generated models as case folders, with the outputs that TensorFlow computes for them."""

import argparse
import json
from collections.abc import Callable
from pathlib import Path

import numpy as np
import tensorflow as tf
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

from . import SETS, batched, others, zoo
from .layers import Array, Layers, Model

TOLERANCES = {"float32": 2e-4, "float64": 1e-10}


def write_case(folder: Path, build: Callable[[Layers], Model]) -> None:
    apply, inputs = build(Layers())
    shapes = [(None, *x.shape[1:]) if folder.name in SETS["batched"] else x.shape for x in inputs]
    specs = [tf.TensorSpec(shapes[i], x.dtype, name=f"x{i}") for i, x in enumerate(inputs)]
    traced = tf.function(lambda *xs: tf.nest.flatten(apply(*xs)), autograph=False)
    frozen = convert_variables_to_constants_v2(traced.get_concrete_function(*specs), lower_control_flow=False)
    outputs = [np.asarray(y) for y in frozen(*map(tf.constant, inputs))]

    def save(prefix: str, tensors: list[tf.Tensor], values: list[Array]) -> list[dict[str, str]]:
        for i, value in enumerate(values):
            np.save(folder / f"{prefix}{i}.npy", value)
        return [{"name": tensor.name, "file": f"{prefix}{i}.npy"} for i, tensor in enumerate(tensors)]

    folder.mkdir(parents=True, exist_ok=True)
    (folder / "model.pb").write_bytes(frozen.graph.as_graph_def().SerializeToString())
    case = {
        "model": "model.pb",
        "feeds": save("in", frozen.inputs, inputs),
        "fetches": save("out", frozen.outputs, outputs),
        "tolerance": TOLERANCES[outputs[0].dtype.name],
    }
    # Written last, since it marks the folder as complete.
    (folder / "case.json").write_text(json.dumps(case, indent=1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="each is named after the model to write into it")
    # The fused kernels that remapping selects refuse grouped convolutions.
    tf.config.optimizer.set_experimental_options({"remapping": False})
    for folder in parser.parse_args().folders:
        print(f"Generating {folder}", flush=True)
        write_case(folder, (vars(zoo) | vars(others) | vars(batched))[folder.name])


if __name__ == "__main__":
    main()
