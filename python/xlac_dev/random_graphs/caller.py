"""Calls a shared library from xlac through the C interface, in memory that shows any stray access."""

import ctypes
import math
import mmap
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_int32, c_int64, c_size_t, c_void_p
from pathlib import Path
from typing import Any

import numpy as np

from ..compare import Array

# By xlac_type. numpy has no bf16, so that comes as its bits.
DTYPES = dict(enumerate(["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "u2", "f4", "f8", "c8"]))
DTYPES[15] = "c16"
BF16 = 10
TASK = CFUNCTYPE(None, c_void_p, c_int32)
PARALLEL_FOR = CFUNCTYPE(None, c_void_p, TASK, c_void_p, c_int32)


def structure(**fields: Any) -> Any:
    return type("Structure", (ctypes.Structure,), {"_fields_": list(fields.items())})


Tensor = structure(name=c_char_p, type=c_int32, rank=c_int32, shape=POINTER(c_int64), bytes=c_size_t)
Dimension = structure(is_output=c_int32, tensor=c_int32, axis=c_int32, size=c_int32, least=c_int64, most=c_int64)
Description = structure(
    **{"size": c_size_t, "name": c_char_p, "input_count": c_int32, "output_count": c_int32},
    **{"inputs": POINTER(Tensor), "outputs": POINTER(Tensor)},
    **{"size_count": c_int32, "dimension_count": c_int32, "dimensions": POINTER(Dimension)},
)
Threads = structure(pool=c_void_p, count=c_int32, parallel_for=PARALLEL_FOR)
Extras = structure(size=c_size_t, sizes=c_void_p, output_shapes=c_void_p)
Context = structure(
    workspace=c_void_p, workspace_bytes=c_size_t, state=c_void_p, threads=c_void_p, stream=c_void_p, extras=c_void_p
)


def guarded(size: int) -> Array:
    """Bytes that are NaN in every float type, and that end where a page without access begins."""
    room = -(-size // mmap.PAGESIZE) * mmap.PAGESIZE
    memory = np.frombuffer(mmap.mmap(-1, room + mmap.PAGESIZE), np.uint8)
    memory[:] = 0xFF
    if ctypes.CDLL(None).mprotect(c_void_p(memory.ctypes.data + room), c_size_t(mmap.PAGESIZE), 0):
        raise OSError("mprotect failed")
    return memory[room - size : room]


def guarded_copy(array: Array) -> Array:
    if array.dtype.kind == "S":
        starts = array.ctypes.data + array.itemsize * np.arange(array.size)
        array = np.stack([starts, np.strings.str_len(array).ravel()], -1)
    memory = guarded(array.nbytes)
    memory[:] = np.frombuffer(array.tobytes(), np.uint8)
    return memory


def addresses(arrays: Sequence[Array]) -> Any:
    return (c_void_p * len(arrays))(*(array.ctypes.data if array.size else None for array in arrays))


def run_side_by_side(_: int, task: Any, argument: int, count: int) -> None:
    with ThreadPoolExecutor(count or 1) as pool:
        list(pool.map(task, [argument] * count, reversed(range(count))))


class Library:
    """A model that is called `model`."""

    def __init__(self, path: Path) -> None:
        self.code = ctypes.CDLL(str(path))
        self.code.model_describe.restype = POINTER(Description)
        self.code.model_error.restype = c_char_p
        self.code.model_workspace_bytes.restype = self.code.model_state_bytes.restype = c_size_t
        self.model = self.code.model_describe().contents
        self.outputs = self.model.outputs[: self.model.output_count]

    def run(self, inputs: Sequence[Array], counts: Sequence[int] | None, threads: int) -> list[Array] | str:
        """The outputs, or the message of a status. Each output has room for its number of elements in `counts`."""
        sizes = np.zeros(self.model.size_count, np.int64)
        for dimension in self.model.dimensions[: self.model.dimension_count]:
            if not dimension.is_output:
                sizes[dimension.size] = inputs[dimension.tensor].shape[dimension.axis]
        shapes = guarded(8 * sum(tensor.rank for tensor in self.outputs)).view(np.int64)
        outputs = [
            guarded(counts[i] * np.dtype(DTYPES[tensor.type]).itemsize if counts else tensor.bytes)
            for i, tensor in enumerate(self.outputs)
        ]
        copies = [guarded_copy(array) for array in inputs]
        workspace, state = guarded(self.code.model_workspace_bytes(threads)), guarded(self.state_bytes())
        pool = Threads(None, threads, PARALLEL_FOR(run_side_by_side))
        extras = Extras(ctypes.sizeof(Extras), sizes.ctypes.data, shapes.ctypes.data)
        context = Context(workspace.ctypes.data, workspace.size, state.ctypes.data, extras=ctypes.addressof(extras))
        context.threads = ctypes.addressof(pool) if threads > 1 else None
        status = self.code.model_init(ctypes.byref(context))
        status = status or self.code.model_run(addresses(copies), addresses(outputs), ctypes.byref(context))
        self.code.model_release(ctypes.byref(context))
        return str(self.code.model_error(status).decode()) if status else self.unpack(outputs, list(map(int, shapes)))

    def state_bytes(self) -> int:
        """Rounded up, so that the state is aligned."""
        return -(-int(self.code.model_state_bytes()) // 64) * 64

    def unpack(self, outputs: Sequence[Array], sizes: list[int]) -> list[Array]:
        results = []
        for tensor, memory in zip(self.outputs, outputs, strict=True):
            shape, sizes = sizes[: tensor.rank], sizes[tensor.rank :]
            elements = memory.view(DTYPES[tensor.type])
            if tensor.type == BF16:
                elements = (elements.astype(np.uint32) << 16).view(np.float32)
            # With a wrong shape there may be more elements than there is room for.
            results.append(np.resize(elements[: math.prod(shape)], np.maximum(shape, 0).astype(int)))
        return results
