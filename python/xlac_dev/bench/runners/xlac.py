"""Calls an object from xlac through its C interface, in the loop of caller.c."""

import ctypes
from pathlib import Path

from ..cases import Case
from ..processes import BenchError
from . import Runner, input_buffer, output_buffer


def load(case: Case, folder: Path, threads: int) -> Runner:
    library = ctypes.CDLL(str(folder / "model.so"))
    library.model_error.restype = ctypes.c_char_p
    buffers = [input_buffer(x) for x in case.inputs], [output_buffer(y) for y in case.expected]
    pointers = [(ctypes.c_void_p * len(arrays))(*(array.ctypes.data for array in arrays)) for arrays in buffers]

    def check(status: int) -> None:
        if status:
            raise BenchError(library.model_error(status).decode())

    check(library.caller_start(threads))
    return Runner(lambda count: check(library.caller_run(*pointers, ctypes.c_int64(count))), lambda: buffers[1])
