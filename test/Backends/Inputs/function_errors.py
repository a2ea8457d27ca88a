"""Holds TensorFlow's element-wise functions, as xlac compiles them, to their bounds in docs/reference/numerics.md."""

import argparse
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import function_references as exact
import numpy as np

from xlac_dev.graphdef.graph import DataType, Dims, Graph, Tensor
from xlac_dev.graphdef.writer import write


@dataclass(frozen=True)
class Function:
    # An op and its inputs, which are x, y or numbers. The reference takes the x and y among them.
    call: str
    reference: Callable
    # In units in the last place. Zero demands the nearest number, and None leaves the type out.
    f32: float
    f64: float | None = None
    # Whether the reference first takes a function that rounds, for a step that TensorFlow rounds too.
    rounds: bool = False
    f32_without_fma: float | None = None


FUNCTIONS = [
    Function("Floor x", np.floor, 0, 0),
    Function("Ceil x", np.ceil, 0, 0),
    Function("Round x", np.rint, 0, 0),
    Function("Sign x", lambda x: np.where(x == 0, 0, np.sign(x)), 0, 0),
    Function("Sqrt x", np.sqrt, 0.5, 0.5),
    Function("Reciprocal x", np.reciprocal, 0.5, 0.5),
    Function("RealDiv x y", np.divide, 0.5, 0.5),
    Function("FloorDiv x y", lambda step, x, y: np.floor(step(x / y)), 0, rounds=True),
    Function("TruncateDiv x y", lambda step, x, y: np.trunc(step(x / y)), 0, rounds=True),
    Function("TruncateMod x y", np.fmod, 0, 0),
    Function("FloorMod x y", exact.floor_mod, 0.5, 0.5, rounds=True),
    Function("Rsqrt x", lambda x: 1 / np.sqrt(x), 1.5, 1.5),
    Function("Exp x", np.exp, 2, 2),
    Function("Expm1 x", np.expm1, 3, 3),
    Function("Log x", np.log, 1, 1),
    Function("Log1p x", np.log1p, 1, 1),
    Function("Pow x y", np.power, 1, 2),
    Function("Pow x 0.5", lambda x: np.power(x, np.full_like(x, 0.5)), 1, 2),
    Function("Pow x 3", lambda x: x * x * x, 2, 2),
    Function("Pow x 4", lambda x: x * x * x * x, 2, 2),
    Function("Pow x 20.5", lambda x: np.power(x, 20.5), 1),
    Function("Xlogy x y", lambda x, y: np.where(x == 0, 0, x * np.log(y)), 3, 3),
    Function("Xlog1py x y", lambda x, y: np.where(x == 0, 0, x * np.log1p(y)), 3, 3),
    Function("Sin x", np.sin, 2, 2),
    Function("Cos x", np.cos, 2, 2),
    Function("Tan x", np.tan, 4, 4),
    Function("Asin x", np.arcsin, 3, 3),
    Function("Acos x", np.arccos, 3, 3),
    Function("Atan x", np.arctan, 2, 2),
    Function("Atan2 x y", np.arctan2, 2, 2),
    Function("Sinh x", np.sinh, 5, 5),
    Function("Cosh x", np.cosh, 5, 5),
    Function("Tanh x", np.tanh, 6, 4),
    Function("Asinh x", np.arcsinh, 4, 4),
    Function("Acosh x", np.arccosh, 4, 4),
    Function("Atanh x", np.arctanh, 4, 4),
    Function("Sigmoid x", lambda x: 1 / (1 + np.exp(-x)), 4, 4),
    Function("Softplus x", lambda x: np.logaddexp(x, 0), 4, 4),
    Function("Softsign x", lambda x: x / (1 + abs(x)), 2, 2),
    Function("Elu x", exact.elu, 3, 3),
    Function("Selu x", exact.selu, 4, 4),
    Function("Erf x", exact.erf, 8),
    Function("Erfc x", exact.erfc, 8, f32_without_fma=72),
    Function("Erfinv x", exact.erfinv, 1),
    Function("Ndtri x", exact.ndtri, 1),
    Function("Lgamma x", exact.lgamma, 2),
    Function("Digamma x", exact.digamma, 1),
    Function("Polygamma 1 x", exact.trigamma, 1),
    Function("Zeta 2 x", exact.trigamma, 1),
    Function("Igamma 0.5 x", exact.igamma_of_half, 1),
    Function("Igammac 3 x", exact.igammac_of_three, 1),
    Function("Igamma x inf", lambda x: np.where(x > 0, 1, np.nan), 0),
    Function("Igammac x 0", lambda x: np.where(x > 0, 1, np.nan), 0),
    Function("Betainc 0.5 0.5 x", exact.betainc_of_halves, 1),
    Function("Betainc x 1 0.5", lambda x: np.where((x > 0) & (x < np.inf), 0.5**x, np.nan), 1),
    Function("BesselI0 x", lambda x: exact.bessel(0, x), 1),
    Function("BesselI1 x", lambda x: exact.bessel(1, x), 1),
    Function("BesselI0e x", lambda x: exact.scaled_bessel(0, x), 1),
    Function("BesselI1e x", lambda x: exact.scaled_bessel(1, x), 1),
]

# A result past 1 would make NaN of an inverse function.
WITHIN_ONE = {"Sin x", "Cos x", "Tanh x", "Sigmoid x", "Softsign x", "Erf x"}
WITHOUT_FMA = {"--cpu x86-64", "--cpu x86-64-v2"}

# Each type, TensorFlow's name for it, and the type of its references.
TYPES = {"f32": (np.float32, "float", np.float64), "f64": (np.float64, "double", np.longdouble)}


def get_arguments(narrow, count, seed):
    """Pairs (x, y). Each kind stays together, since one hard case sends its whole vector another way."""
    info, rng = np.finfo(narrow), np.random.default_rng(seed)
    reach = np.log(float(info.max))

    def uniform(limit):
        return rng.uniform(-limit, limit, count)

    def spread(low, high):
        """Of either sign, and going through the exponents from low to high."""
        exponents = rng.permutation(np.resize(np.arange(low, high), count))
        return np.ldexp(rng.uniform(1, 2, count) * rng.choice([-1, 1], count), exponents)

    def near(points):
        return rng.choice(points, count) * (1 + spread(-info.nmant - 2, -2))

    def anywhere():
        return spread(info.minexp - info.nmant, info.maxexp)

    edges = [0, info.smallest_subnormal, info.tiny, info.eps, 0.5, 1 - info.epsneg, 1, 1 + info.eps, 1.5, 2, 2.5, 3]
    edges += [2**16, 1 / info.eps - 0.5, 1 / info.eps + 1, 2 / info.eps, info.max, np.inf, np.nan]
    edges += [-float(edge) for edge in edges]
    base = abs(spread(-8, 8))
    divisor = spread(-4, 4).astype(narrow)
    # Where results overflow or vanish, and the zeros of Lgamma and Digamma.
    limits = [reach, reach + np.log(2), -reach, -reach - np.log(2), np.log(float(info.tiny))]
    zeros = [2, -2.4570247382208, -2.7476826467274, -3.1435808883500, 1.4616321449684, -0.5040830082645]
    pairs = [
        (np.repeat(edges, len(edges)), np.tile(edges, len(edges))),
        (anywhere(), anywhere()),
        (abs(anywhere()), uniform(2)),
        (spread(-30, 30), spread(-30, 30)),
        (uniform(1), uniform(1)),
        (uniform(4), uniform(4)),
        (uniform(10), np.rint(uniform(40))),
        (uniform(reach + 4), uniform(10)),
        (uniform(70000), uniform(10)),
        (near([-1, 0.5, 1]), spread(0, 30)),
        (near(limits + zeros), near([-1, 1])),
        # Where sin and cos cancel, where a quotient is nearly whole, and powers of every size.
        (np.rint(spread(0, 15)) * np.pi / 2, uniform(10)),
        (np.rint(spread(15, 40)) * np.pi / 2, uniform(10)),
        # Where an error of the reduced angle counts double: it is above 1/2, and its sine below.
        (np.rint(spread(14, 15)) * np.pi / 2 + 0.512 + uniform(0.011), uniform(10)),
        (np.rint(spread(0, 30)) * divisor, divisor),
        (base, uniform(reach + 4) / np.log(base)),
    ]
    return [np.concatenate(side).astype(narrow) for side in zip(*pairs, strict=True)]


def write_model(file, functions, element, size):
    dtype, graph = DataType(f"DT_{element.upper()}"), Graph()
    for name in sorted({name for function in functions for name in function.call.split()[1:]} | {"x", "y"}):
        if name in ("x", "y"):
            graph.named(name, "Placeholder", dtype=dtype, shape=Dims([size]))
        else:
            graph.named(name, "Const", dtype=dtype, value=Tensor(dtype, [], [float(name)]))
    for i, function in enumerate(functions):
        graph.named(f"out{i}", *function.call.split(), T=dtype)
    write(graph, file)


def run(folder, count, options):
    fetches = [word for i in range(count) for word in ("--fetch", f"out{i}")]
    command = ["xlac", "run", "model.pbtxt", "--feed", "x=x.npy", "--feed", "y=y.npy", *fetches, "--out-dir", "."]
    subprocess.run([*command, *options.split()], cwd=folder, check=True)
    return [np.load(folder / f"out{i}.npy") for i in range(count)]


def flush(x):
    return np.where(abs(x) < np.finfo(x.dtype).tiny, np.copysign(x.dtype.type(0), x), x)


def get_errors(got, want):
    """NaNs, infinities and the signs of zeros must agree. A result below twice the least normal may be zero."""
    info, rounded = np.finfo(got.dtype), want.astype(got.dtype)
    exponent = np.frexp(np.maximum(abs(want), info.tiny))[1]
    errors = np.ldexp(abs(got - want), info.nmant + 1 - exponent)
    errors[(abs(want) < 2 * info.tiny) & (got == 0)] = 0
    errors[np.isnan(errors) | (np.signbit(got) != np.signbit(want)) | ((want == 0) & (got != 0))] = np.inf
    errors[(np.isinf(got) & (got == rounded)) | (np.isnan(got) & np.isnan(want))] = 0
    return errors


def measure(function, inputs, outputs, wide):
    """The reference, and the errors of each of the outputs. An element may be computed with denormals or without."""
    narrow = inputs[0].dtype

    def evaluate(inputs, treat):
        steps = [lambda x: treat(x.astype(narrow)).astype(wide)] * function.rounds
        return function.reference(*steps, *(treat(x).astype(wide) for x in inputs))

    want = evaluate(inputs, np.asarray)
    has_denormal = np.any([abs(x) < np.finfo(narrow).tiny for x in inputs], axis=0) | function.rounds
    flushed = evaluate([x[has_denormal] for x in inputs], flush)
    is_limit = ((inputs[0] == 0) | np.isinf(inputs[0])) & (want == np.rint(want))
    all_errors = []
    for got in outputs:
        errors = get_errors(got, want)
        errors[has_denormal] = np.minimum(errors[has_denormal], get_errors(flush(got[has_denormal]), flushed))
        errors[is_limit & (errors > 0)] = np.inf
        if function.call in WITHIN_ONE:
            errors[abs(got) > 1] = np.inf
        all_errors.append(errors)
    return want, all_errors


def sweep(folder, name, ways, count, seed):
    """Prints the worst error of each function in each way, and gives the number of them that are over their bound."""
    narrow, element, wide = TYPES[name]
    functions = [function for function in FUNCTIONS if getattr(function, name) is not None]
    arguments = dict(zip("xy", get_arguments(narrow, count, seed), strict=True))
    for key, values in arguments.items():
        np.save(folder / f"{key}.npy", values)
    write_model(folder / "model.pbtxt", functions, element, len(arguments["x"]))
    results = [run(folder, len(functions), way) for way in ways]

    failures = 0
    for function, *outputs in zip(functions, *results, strict=True):
        inputs = [arguments[key] for key in function.call.split()[1:] if key in arguments]
        want, all_errors = measure(function, inputs, outputs, wide)
        print(f"{name} {function.call:18}", *(f"{errors.max():6.2f}" for errors in all_errors))
        for way, got, errors in zip(ways, outputs, all_errors, strict=True):
            bound = (name == "f32" and way in WITHOUT_FMA and function.f32_without_fma) or getattr(function, name)
            if errors[i := errors.argmax()] > bound:
                failures += 1
                call = f"{function.call} of {name} at {[float(x[i]) for x in inputs]}"
                print(f"{way}: {call} is {got[i]}, more than {bound} ulp from {want[i]}", file=sys.stderr)
    return failures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the model and its tensors")
    parser.add_argument("ways", nargs="+", metavar="WAY", help="options for `xlac run`, such as '--backend cpu'")
    parser.add_argument("--count", type=int, default=8000, help="random arguments of each of the 14 kinds")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--type", choices=TYPES, help="default: both")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    np.seterr(all="ignore")
    names = [args.type] if args.type else TYPES
    return int(sum(sweep(args.folder, name, args.ways, args.count, args.seed) for name in names) > 0)


if __name__ == "__main__":
    sys.exit(main())
