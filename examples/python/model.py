"""Calls any shared library that xlac wrote for a CPU, with ctypes and numpy."""

import ctypes
from ctypes import POINTER, c_char_p, c_int32, c_int64, c_size_t, c_void_p
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

ALIGNMENT = 64
# By xlac_type. numpy has no bf16, so that is given as its bits.
DTYPES = dict(enumerate(["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "u2", "f4", "f8", "c8"]))
DTYPES[15] = "c16"


class Tensor(ctypes.Structure):
    _fields_ = (
        *(("name", c_char_p), ("type", c_int32), ("rank", c_int32)),
        *(("shape", POINTER(c_int64)), ("bytes", c_size_t)),
    )


class Description(ctypes.Structure):
    _fields_ = (
        *(("size", c_size_t), ("name", c_char_p), ("input_count", c_int32), ("output_count", c_int32)),
        *(("inputs", POINTER(Tensor)), ("outputs", POINTER(Tensor))),
    )


class Context(ctypes.Structure):
    _fields_ = (
        *(("workspace", c_void_p), ("workspace_bytes", c_size_t), ("state", c_void_p)),
        *(("threads", c_void_p), ("stream", c_void_p), ("extras", c_void_p)),
    )


def allocate(size: int) -> NDArray[np.uint8]:
    memory = np.empty(size + ALIGNMENT, np.uint8)
    return memory[-memory.ctypes.data % ALIGNMENT :]


def pointers(arrays: list[NDArray[Any]]) -> ctypes.Array[c_void_p]:
    return (c_void_p * len(arrays))(*(array.ctypes.data for array in arrays))


class Model:
    """The model of `path`, whose stem is the prefix of its functions. Its shapes are fixed."""

    def __init__(self, path: Path) -> None:
        self.library, self.prefix = ctypes.CDLL(str(path.absolute())), path.stem
        description = self.call("describe", POINTER(Description)).contents
        self.inputs = description.inputs[: description.input_count]
        self.outputs = description.outputs[: description.output_count]
        size = self.call("workspace_bytes", c_size_t, 1)
        self.workspace, self.state = allocate(size), allocate(self.call("state_bytes", c_size_t))
        self.context = Context(self.workspace.ctypes.data, size, self.state.ctypes.data)
        self.check(self.call("init", c_int32, ctypes.byref(self.context)))

    def call(self, name: str, result: Any, *arguments: Any) -> Any:
        function = self.library[f"{self.prefix}_{name}"]
        function.restype = result
        return function(*arguments)

    def check(self, status: int) -> None:
        if status:
            raise RuntimeError(self.call("error", c_char_p, status).decode())

    def __call__(self, *values: ArrayLike) -> list[NDArray[Any]]:
        inputs = [
            np.ascontiguousarray(value, DTYPES[tensor.type]).reshape(tensor.shape[: tensor.rank])
            for value, tensor in zip(values, self.inputs, strict=True)
        ]
        outputs = [np.empty(tensor.shape[: tensor.rank], DTYPES[tensor.type]) for tensor in self.outputs]
        self.check(self.call("run", c_int32, pointers(inputs), pointers(outputs), ctypes.byref(self.context)))
        return outputs


def main() -> None:
    stroke = np.zeros([8, 8])
    stroke[:, 3:5] = 16
    [scores] = Model(Path("digits.so"))(stroke)
    print(f"This is a {scores.argmax()}.")


if __name__ == "__main__":
    main()
