"""jax.jit of a model of `bench jax`, with the weights as arguments or as constants."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jax
import numpy as np

from ..cases import Case
from ..models import KERAS_MODELS, jax_programs
from . import Runner

# On one core, handing a run to another thread only costs time.
jax.config.update("jax_cpu_enable_async_dispatch", False)


def load_program(case: Case) -> jax_programs.Program:
    if case.folder.name not in KERAS_MODELS:
        return jax_programs.build(case.folder.name)
    # Keras takes seconds to import.
    from ..models import keras_models

    return keras_models.as_program(keras_models.load(case.folder), *case.inputs)


def jitted(function: Callable[..., object], *arguments: object) -> Runner:
    compiled, on_device = jax.jit(function), jax.device_put(arguments)
    latest: list[Any] = []

    def run(count: int) -> None:
        for _ in range(count):
            latest.clear()
            latest.append(jax.block_until_ready(compiled(*on_device)))

    return Runner(run, lambda: [np.asarray(y) for y in jax.tree.leaves(latest)])


def arguments(case: Case, folder: Path, threads: int) -> Runner:
    program = load_program(case)
    return jitted(program.apply, program.weights, *case.inputs)


def constants(case: Case, folder: Path, threads: int) -> Runner:
    program = load_program(case)
    return jitted(functools.partial(program.apply, jax.tree.map(jax.numpy.asarray, program.weights)), *case.inputs)
