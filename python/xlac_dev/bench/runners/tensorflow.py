"""The runtimes in TensorFlow's package: its executor, XLA's just-in-time compiler, and TFLite."""

import functools
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

from .. import frozen
from ..cases import Case
from . import Runner
from .interpreter import load_with


def load_function(case: Case, folder: Path, jit: bool) -> Runner:
    function = frozen.read_function(case, folder, jit).get_concrete_function()
    inputs = [tf.constant(x) for x in case.inputs]
    latest: list[Any] = []

    def run(count: int) -> None:
        for _ in range(count):
            latest.clear()
            # A plain call would spend tens of microseconds on each argument in Python.
            latest.extend(function.inference_fn.call_flat(*inputs))

    return Runner(run, lambda: [np.asarray(y) for y in latest])


def load(case: Case, folder: Path, threads: int, jit: bool = False) -> Runner:
    tf.config.threading.set_intra_op_parallelism_threads(threads)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    runner = load_function(case, folder, jit)
    try:
        runner.run(1)
    except tf.errors.UnimplementedError:
        # Remapping selects fused kernels that refuse grouped convolutions.
        tf.config.optimizer.set_experimental_options({"remapping": False})
        return load_function(case, folder, jit)
    return runner


load_jit = functools.partial(load, jit=True)
load_lite = functools.partial(load_with, tf.lite.Interpreter)
