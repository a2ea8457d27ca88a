"""Reads .npy files and compares their tensors, with the standard library alone."""

from __future__ import annotations

import ast
import math
import struct
from dataclasses import dataclass
from pathlib import Path

# numpy's element types as struct's formats. A complex number is read as two floats.
FORMATS = {
    **{"b1": "B", "i1": "b", "i2": "h", "i4": "i", "i8": "q", "u1": "B", "u2": "H", "u4": "I", "u8": "Q"},
    **{"f2": "e", "f4": "f", "f8": "d", "c8": "f"},
}


@dataclass(frozen=True)
class Tensor:
    dtype: str
    shape: tuple[int, ...]
    data: bytes

    @staticmethod
    def load(file: Path) -> Tensor:
        content = file.read_bytes()
        if not content.startswith(b"\x93NUMPY\x01\x00"):
            raise ValueError(f"{file} is not a .npy file of version 1.0")
        start = 10 + int.from_bytes(content[8:10], "little")
        header = ast.literal_eval(content[10:start].decode())
        if header["fortran_order"] or header["descr"].startswith(">"):
            raise ValueError(f"{file} is not row-major and little-endian")
        return Tensor(header["descr"][1:], header["shape"], content[start:])

    def save(self, file: Path) -> None:
        header = repr({"descr": f"<{self.dtype}", "fortran_order": False, "shape": self.shape}).encode() + b"\n"
        file.write_bytes(b"\x93NUMPY\x01\x00" + len(header).to_bytes(2, "little") + header + self.data)

    @property
    def alignment(self) -> int:
        return struct.calcsize(FORMATS[self.dtype])

    def values(self) -> list[float]:
        return [value for (value,) in struct.iter_unpack(f"<{FORMATS[self.dtype]}", self.data)]

    def __str__(self) -> str:
        return f"{self.dtype}{list(self.shape)} in {len(self.data)} bytes"


def difference(got: Tensor, want: Tensor, tolerance: float) -> str | None:
    """Why `got` is wrong, or None.

    Integers, booleans, NaNs and infinities must match exactly. Another float may be off by `tolerance` times
    its own magnitude plus the tensor's mean magnitude; the mean allows for sums that cancel.
    """
    if (got.dtype, got.shape, len(got.data)) != (want.dtype, want.shape, len(want.data)):
        return f"got {got}, expected {want}"
    actual, expected = got.values(), want.values()
    finite = [abs(value) for value in expected if math.isfinite(value)]
    mean = sum(value / len(finite) for value in finite)

    def matches(a: float, e: float) -> bool:
        if math.isnan(e):
            return math.isnan(a)
        if want.dtype[0] in "biu" or math.isinf(e):
            return a == e
        return abs(a - e) <= tolerance * abs(e) + tolerance * mean

    wrong = [i for i in range(len(expected)) if not matches(actual[i], expected[i])]
    if not wrong:
        return None
    examples = "; ".join(f"[{i}] is {actual[i]}, expected {expected[i]}" for i in wrong[:3])
    return f"{len(wrong)} of {len(expected)} values differ: {examples}"
