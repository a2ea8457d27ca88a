import struct
from dataclasses import replace
from math import inf, nan

from xlac_dev.end_to_end.tensors import FORMATS, Tensor, difference


def tensor(*values, dtype="f4"):
    return Tensor(dtype, (len(values),), struct.pack(f"<{len(values)}{FORMATS[dtype]}", *values))


for name, got, want in [
    ("rounding", tensor(1.000001), tensor(1)),
    ("cancellation", tensor(1, 1e-7), tensor(1, 0)),
    ("special values", tensor(nan, inf, -inf), tensor(nan, inf, -inf)),
    ("empty", tensor(), tensor()),
    ("one wrong value", tensor(1, 2.0625, 3), tensor(1, 2, 3)),
    ("unwritten", tensor(nan), tensor(1)),
    ("lost NaN", tensor(0), tensor(nan)),
    ("other infinity", tensor(-inf), tensor(inf)),
    ("beside infinity", tensor(inf, 2), tensor(inf, 1)),
    ("large integer", tensor(2**62 + 1, dtype="i8"), tensor(2**62, dtype="i8")),
    ("improper bool", tensor(255, dtype="b1"), tensor(1, dtype="b1")),
    ("type", tensor(1, dtype="i4"), tensor(1, dtype="u4")),
    ("shape", replace(tensor(1), shape=()), tensor(1)),
]:
    print(f"{name}: {difference(got, want, 1e-5)}")
