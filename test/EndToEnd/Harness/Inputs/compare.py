import sys
from math import inf, nan

import numpy as np

from xlac_dev.compare import difference, relative_difference, strict_difference


def tensor(*values, dtype="f4"):
    return np.array(values, dtype)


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
    ("largest float", tensor(0, dtype="f8"), tensor(sys.float_info.max, dtype="f8")),
    ("scalar", np.array(2.0), np.array(1.0)),
    ("beside a NaN part", tensor(complex(nan, 2), dtype="c8"), tensor(complex(nan, 1), dtype="c8")),
    ("large integer", tensor(2**62 + 1, dtype="i8"), tensor(2**62, dtype="i8")),
    ("improper bool", tensor(255, dtype="u1").view(bool), tensor(1, dtype="b1")),
    ("type", tensor(1, dtype="i4"), tensor(1, dtype="u4")),
    ("shape", tensor(1).reshape(()), tensor(1)),
]:
    print(f"{name}: {strict_difference(got, want, 1e-5)}")

print("of the largest:", relative_difference(tensor(100, 1.75, 3), tensor(100, 1, 1), 0.01, per_element=False))
print("given bounds:", difference(tensor(nan, 3, 3, 3), tensor(1, 1, 1, 1), [inf, 2, 1, 0]))
large = tensor(2**62, 5, dtype="i8")
print("exact beside inexact:", difference(large + 1, large, [0, 1]))
