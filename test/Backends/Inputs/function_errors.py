"""Holds the functions that xlac approximates itself to their bounds in docs/architecture.md.

function_errors.py FOLDER [OPTION...]
"""

import array
import math
import random
import subprocess
import sys
from pathlib import Path

# The type's code in array, the bits of its fraction, and its least normal and greatest numbers.
TYPES = {"f32": ("f", 23, 2.0**-126, float.fromhex("0x1.fffffep127")), "f64": ("d", 52, 2.0**-1022, sys.float_info.max)}
# In units in the last place. Those of f64 include the error of the C library.
BOUNDS = [("exp", "f32", 2), ("erf", "f32", 8), ("erfc", "f32", 8), ("exp", "f64", 2), ("tanh", "f64", 4)]
BOUNDS += [("expm1", "f32", 3), ("expm1", "f64", 3), ("sin", "f32", 2), ("cos", "f32", 2), ("pow", "f32", 1)]
# The exponent of pow. It is large and no integer, so negative bases give NaN.
EXPONENT = 20.5


def get_arguments(element):
    code, _, least, greatest = TYPES[element]
    rng, reach = random.Random(0), math.log(greatest) + 2
    values = [0.0, -0.0, math.inf, -math.inf, math.nan, greatest, -greatest]
    for _ in range(20000):
        size = math.exp(rng.uniform(math.log(least) + 1, reach - 3))
        values += [size, -size, rng.uniform(-reach, reach), rng.uniform(-10, 10), rng.uniform(-1, 1)]
    # Neighbours share a vector, and one hard case sends all of it another way.
    values += (
        [rng.uniform(-70000, 70000) for _ in range(10000)] + [rng.uniform(0, 80) for _ in range(10000)] + [0.0] * 64
    )
    return array.array(code, values)


def run(folder, function, element, arguments, options):
    tensor = f"tensor<{len(arguments)}x{element}>"
    op = "binary pow %x, %y" if function == "pow" else f"unary {function} %x"
    (folder / "model.mlir").write_text(
        f'func.func @main(%x: {tensor} {{core.name = "x"}}) -> {tensor} {{\n'
        f"  %y = core.constant dense<{EXPONENT}> : {tensor}\n"
        f"  %0 = core.{op} : {tensor} -> {tensor}\n  return %0 : {tensor}\n}}\n"
    )
    header = f"{{'descr': '<f{arguments.itemsize}', 'fortran_order': False, 'shape': ({len(arguments)},)}}"
    (folder / "x.npy").write_bytes(b"\x93NUMPY\1\0\x76\0" + header.ljust(117).encode() + b"\n" + arguments.tobytes())
    command = ["xlac", "run", "model.mlir", "--feed", "x=x.npy", "--out-dir", ".", *options]
    subprocess.run(command, cwd=folder, check=True)
    return array.array(arguments.typecode, (folder / "out0.npy").read_bytes()[-len(arguments) * arguments.itemsize :])


def get_error(function, element, x, got):
    _, bits, least, greatest = TYPES[element]
    try:
        want = math.pow(x, EXPONENT) if function == "pow" else getattr(math, function)(x)
    except ValueError:
        want = math.nan
    except OverflowError:
        want = math.inf
    if want > greatest:
        want = math.inf
    if math.isnan(want) or math.isinf(want) or math.isinf(x) or x == 0:
        return 0 if repr(got) == repr(want) else math.inf
    if abs(want) < 32 * least and abs(got - want) < 2 * least:
        return 0
    error = abs(got - want) / math.ldexp(1, math.frexp(want)[1] - 1 - bits)
    return math.inf if math.isnan(error) else error


def main(folder, *options):
    Path(folder).mkdir(parents=True, exist_ok=True)
    failed = False
    for function, element, bound in BOUNDS:
        arguments = get_arguments(element)
        results = run(Path(folder), function, element, arguments, options)
        error, x = max((get_error(function, element, x, got), x) for x, got in zip(arguments, results, strict=True))
        print(f"{function} of {element}: {error:.2f} at {x}, of at most {bound}")
        failed |= error > bound
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
