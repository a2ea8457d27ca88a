"""Element types."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class DType:
    name: str
    enum: str
    storage: str = ""
    """numpy's name for the type that holds it in a file."""
    digits: int = 0
    """The bits in the significand of a float, or of each part of a complex number."""

    @property
    def is_integer(self) -> bool:
        """Booleans count as integers from 0 to 1."""
        return self.digits == 0

    @property
    def epsilon(self) -> float:
        return 2.0 ** (1 - self.digits)

    @property
    def limits(self) -> tuple[int, int]:
        if self is BOOL:
            return 0, 1
        info = np.iinfo(self.storage)
        return int(info.min), int(info.max)

    def __repr__(self) -> str:
        return self.name


BOOL = DType("bool", "DT_BOOL", "bool")
I8, I16, I32, I64 = SIGNED = tuple(DType(f"i{n}", f"DT_INT{n}", f"int{n}") for n in (8, 16, 32, 64))
U8, U16, U32, U64 = UNSIGNED = tuple(DType(f"u{n}", f"DT_UINT{n}", f"uint{n}") for n in (8, 16, 32, 64))
F16 = DType("f16", "DT_HALF", "float16", 11)
BF16 = DType("bf16", "DT_BFLOAT16", "float32", 8)
F32 = DType("f32", "DT_FLOAT", "float32", 24)
F64 = DType("f64", "DT_DOUBLE", "float64", 53)
C64 = DType("c64", "DT_COMPLEX64", "complex64", 24)
C128 = DType("c128", "DT_COMPLEX128", "complex128", 53)
STRING = DType("string", "DT_STRING", "S")

# These pass between the nodes of one step, and are never fed or fetched.
RESOURCE = DType("resource", "DT_RESOURCE")
VARIANT = DType("variant", "DT_VARIANT")
QUANTIZED = {t: DType(f"q{t.name}", f"DT_Q{t.enum[3:]}", t.storage) for t in (I8, U8, I16, U16, I32)}

INDEX = (I32, I64)
INT = SIGNED + UNSIGNED
FLOAT = (F32, F64, F16, BF16)
REAL = FLOAT + INT
COMPLEX = (C64, C128)
PARTS = {C64: F32, C128: F64}
"""The type of the parts of each complex type."""
NUMBER = REAL + COMPLEX
ANY = (*NUMBER, BOOL)
