"""Loads a case's model into TensorFlow, and into the code that xlac compiles from it."""

import ctypes
import math
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

from ...compare import Array
from ...random_graphs.caller import DTYPES, Context, Extras, Library, addresses
from ..processes import BenchError
from ..runners import Runner, aligned, input_buffer, output_buffer
from .cases import Model

XLAC_STRING = 14
# A model that needs more is reported, since it could starve the machine.
MOST_BYTES = 4 << 30


def plain(array: Array) -> Array:
    """A quantised tensor as the integers that store it."""
    return array.view(array.dtype[0]) if array.dtype.names else array


def tensor(array: Array) -> Any:
    if array.dtype.names:
        return tf.bitcast(plain(array), tf.as_dtype(array.dtype))
    return tf.constant(array.astype(object) if array.dtype.kind == "S" else array)


def load_tensorflow(model: Model) -> Runner:
    imported = tf.compat.v1.wrap_function(lambda: tf.graph_util.import_graph_def(model.graph_def, name=""), [])
    if model.initializers:
        imported.prune([], [imported.graph.get_operation_by_name(name) for name in model.initializers])()
    function = imported.prune(*([f"{node}:0" for node in nodes] for nodes in (model.feeds, model.fetches)))
    inputs = [tensor(x) for x in model.inputs]
    if any(name.startswith("Xla") for name in model.ops):
        # These have no other kernels.
        body = function
        function = tf.function(lambda *xs: body(*xs), jit_compile=True, autograph=False).get_concrete_function(*inputs)
    latest: list[Any] = []

    def run(count: int) -> None:
        for _ in range(count):
            latest.clear()
            # A plain call would spend tens of microseconds on each argument in Python.
            latest.extend(function.inference_fn.call_flat(*inputs))

    return Runner(run, lambda: [plain(np.array(y.numpy(), object if y.dtype == tf.string else None)) for y in latest])


def c_input(array: Array) -> Array:
    """Strings point into `array`."""
    if array.dtype.kind == "S":
        starts = array.ctypes.data + array.itemsize * np.arange(array.size)
        array = np.stack([starts, np.strings.str_len(array).ravel()], -1)
    return input_buffer(plain(array))


def read_output(memory: Array, xlac_type: int, shape: list[int]) -> Array:
    count = math.prod(shape)
    if xlac_type == XLAC_STRING:
        pairs = memory.view(np.uint64)[: 2 * count].reshape(-1, 2).tolist()
        return np.array([ctypes.string_at(*pair) if pair[1] else b"" for pair in pairs], object).reshape(shape)
    return memory.view(DTYPES[xlac_type])[:count].reshape(shape)


class Compiled(Library):
    """A model whose memory stays in place from run to run."""

    def __init__(self, path: Path, inputs: list[Array]) -> None:
        super().__init__(path)
        if (needed := self.code.model_workspace_bytes(1) + sum(output.bytes for output in self.outputs)) > MOST_BYTES:
            raise BenchError(f"the workspace and the outputs take {needed / 1e9:.0f} GB")
        # Strings point into these.
        self.sources = inputs
        self.inputs = [c_input(x) for x in inputs]
        self.results = [output_buffer(np.empty(output.bytes, np.uint8)) for output in self.outputs]
        self.shapes = np.zeros(sum(output.rank for output in self.outputs), np.int64)
        self.workspace, self.state = aligned(self.code.model_workspace_bytes(1)), aligned(self.state_bytes())
        self.extras = Extras(ctypes.sizeof(Extras), None, self.shapes.ctypes.data)
        self.context = Context(self.workspace.ctypes.data, self.workspace.size, self.state.ctypes.data)
        self.context.extras = ctypes.addressof(self.extras)
        self.arguments = addresses(self.inputs), addresses(self.results), ctypes.byref(self.context)
        self.check(self.code.model_init(ctypes.byref(self.context)))

    def check(self, status: int) -> None:
        if status:
            raise BenchError(f"the run failed: {self.code.model_error(status).decode()}")

    def repeat(self, count: int) -> None:
        for _ in range(count):
            self.check(self.code.model_run(*self.arguments))

    def read(self) -> list[Array]:
        sizes = iter(self.shapes.tolist())
        return [
            read_output(memory, output.type, [next(sizes) for _ in range(output.rank)])
            for memory, output in zip(self.results, self.outputs, strict=True)
        ]


def load_xlac(library: Path, model: Model) -> Runner:
    compiled = Compiled(library, model.inputs)
    return Runner(compiled.repeat, compiled.read)
