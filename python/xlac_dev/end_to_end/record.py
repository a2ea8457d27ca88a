"""Writes the models of models/ to test/EndToEnd/Cases, with the outputs that TensorFlow computes. Needs tensorflow."""

from __future__ import annotations

import argparse
import importlib
import os
import re
import shutil
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

# TensorFlow reads this as it loads. Its own kernels define the ops; oneDNN's treat NaN differently.
os.environ["TF_ENABLE_ONEDNN_OPTS"] = "0"

import numpy as np
import tensorflow as tf

from ..cases import write_case
from ..compare import Array
from . import CASES, tolerance_for
from .builder import Builder, Model


def find_models() -> Iterator[tuple[str, Model]]:
    """Each public function of a file in models/, named family/function."""
    for file in sorted(Path(__file__).with_name("models").glob("[!_]*.py")):
        module = importlib.import_module(f".models.{file.stem}", __package__)
        for name, value in vars(module).items():
            if not name.startswith("_") and getattr(value, "__module__", None) == module.__name__:
                yield f"{file.stem}/{name}", value


def evaluate(outputs: list[tf.Tensor], builder: Builder) -> list[Array]:
    """Runs the graph on one thread, and as it is written unless the model asks otherwise."""
    config = tf.compat.v1.ConfigProto(intra_op_parallelism_threads=1, inter_op_parallelism_threads=1)
    config.graph_options.rewrite_options.disable_meta_optimizer = not builder.optimized
    with tf.compat.v1.Session(config=config) as session:
        values = [np.asarray(value) for value in session.run(outputs, builder.feeds)]
    return [value.astype("S") if value.dtype.kind in "OS" else value for value in values]


def serialize(graph: tf.compat.v1.GraphDef) -> bytes:
    """Renumbers the functions, whose names hold a counter that depends on what else the process has built."""
    functions = graph.library.function
    counter = re.compile(r"\d+(?=_grad|_rewritten|$)")
    functions.sort(key=lambda function: (int(counter.findall(function.signature.name)[-1]), function.signature.name))
    names = {f.signature.name: counter.sub(str(i), f.signature.name) for i, f in enumerate(functions)}
    nodes = list(graph.node)
    for function in functions:
        function.signature.name = names[function.signature.name]
        nodes += function.node_def
    for node in nodes:
        for attribute in node.attr.values():
            for reference in [attribute.func] if attribute.HasField("func") else attribute.list.func:
                reference.name = names[reference.name]
    return bytes(graph.SerializeToString(deterministic=True))


def record(name: str, model: Model) -> None:
    builder = Builder(seed=zlib.crc32(name.encode()))
    with tf.Graph().as_default() as graph:
        outputs = tf.nest.flatten(model(builder))
        graph_def = graph.as_graph_def()
        values = builder.expected or evaluate(outputs, builder)

    tolerance = tolerance_for([*builder.feeds.values(), *values])
    nodes = [*graph_def.node, *(node for function in graph_def.library.function for node in function.node_def)]
    has_strings = any(output.dtype == tf.string for output in outputs)
    optional: dict[str, Any] = {"precisions": builder.precisions, "bound": builder.bound, "strings": has_strings}
    shutil.rmtree(CASES / name, ignore_errors=True)
    write_case(
        CASES / name,
        serialize(graph_def),
        list(builder.feeds.items()),
        [(output.name, value) for output, value in zip(outputs, values, strict=True)],
        tolerance=tolerance if builder.tolerance is None else builder.tolerance,
        parallel=builder.parallel,
        **{key: value for key, value in optional.items() if value},
        ops=sorted({node.op for node in nodes}),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="a family, or family/case; default: all")
    names = set(parser.parse_args().names)
    models = dict(find_models())
    if unknown := names - set(models) - {name.partition("/")[0] for name in models}:
        parser.error(f"models/ has no {', '.join(sorted(unknown))}")
    for name, model in models.items():
        if not names or names & {name, name.partition("/")[0]}:
            record(name, model)
            print(name)


if __name__ == "__main__":
    main()
