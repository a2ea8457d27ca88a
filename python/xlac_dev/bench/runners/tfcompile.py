"""Calls a model from tfcompile, on its own buffers, in the loop of converters/tfcompile_caller.cc."""

import ctypes
from pathlib import Path

import numpy as np

from ..cases import Case
from ..processes import BenchError
from . import Runner


def load(case: Case, folder: Path, threads: int) -> Runner:
    library = ctypes.CDLL(str(folder / "model.so"))
    library.caller_input.restype = library.caller_output.restype = ctypes.c_void_p
    library.caller_start(threads)
    for i, x in enumerate(case.inputs):
        ctypes.memmove(library.caller_input(i), x.tobytes(), x.nbytes)

    def run(count: int) -> None:
        if library.caller_run(ctypes.c_int64(count)):
            raise BenchError("the model reported a failure")

    return Runner(
        run,
        lambda: [
            np.frombuffer(ctypes.string_at(library.caller_output(i), y.nbytes), y.dtype).reshape(y.shape)
            for i, y in enumerate(case.expected)
        ],
    )
