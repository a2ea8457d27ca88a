"""Checks products of narrow numbers against NumPy, exactly.

    narrow_products.py FOLDER SUITE [--link CC [--emulator PROGRAM]] [OPTION OF XLAC...]

The suite `bytes` has products of i32 whose weights are stored in 8 bits. `bf16` has products of f32 with weights of
bf16, on small integers, whose sums are exact in any order. `rows` has a number of rows that comes at run time.
"""

import argparse
import itertools
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from xlac_dev.end_to_end.run_case import execute, run_linked

DTYPES = {"ui8": np.uint8, "i8": np.int8, "i32": np.int32, "f32": np.float32}
MOST_ROWS = 19


@dataclass
class Product:
    lhs: tuple
    rhs: tuple
    # For a convolution, along each of its dimensions.
    stride: int = 0
    dilation: int = 1
    padding: int = 0

    @property
    def groups(self):
        return self.lhs[-1] // self.rhs[-2]

    def write(self):
        if not self.stride:
            return "core.dot %a#, %b#"
        lists = [[n] * (len(self.lhs) - 2) for n in (self.stride, self.dilation, self.padding, self.padding)]
        return "core.conv %a#, %b# strides {} dilations {} low {} high {} groups {}".format(*lists, self.groups)

    def evaluate(self, x, w):
        x, w = x.astype(np.int64), w.astype(np.int64)
        if not self.stride:
            return x @ w
        x = np.pad(x, [(0, 0), *[(self.padding, self.padding)] * (x.ndim - 2), (0, 0)])
        starts = [n - (taps - 1) * self.dilation for n, taps in zip(x.shape[1:-1], w.shape[:-2], strict=True)]
        sums = 0
        for tap in np.ndindex(w.shape[:-2]):
            spans = [
                slice(t * self.dilation, t * self.dilation + n, self.stride) for t, n in zip(tap, starts, strict=True)
            ]
            groups = zip(np.split(x[:, *spans], self.groups, -1), np.split(w[tap], self.groups, -1), strict=True)
            sums = sums + np.concatenate([a @ b for a, b in groups], -1)
        return sums


# Each has at least 1,024 weights, or they would be widened at compile time.
PRODUCTS = [
    Product((13, 36), (36, 29)),
    Product((1, 16), (16, 67)),
    Product((7, 37), (37, 31)),
    Product((5, 38), (38, 41)),
    Product((11, 344), (344, 3)),
    Product((2, 1028), (1028, 1)),
    Product((3, 5, 20), (3, 20, 19)),
    Product((2, 6, 5, 12), (3, 3, 12, 11), stride=1, padding=1),
    Product((1, 9, 7, 7), (3, 3, 7, 17), stride=2, padding=1),
    Product((1, 23, 24), (5, 8, 27), stride=1, dilation=2, padding=3),
    Product((1, 5, 5, 12), (3, 2, 6, 30), stride=1),
    Product((1, 6, 7, 43), (5, 5, 1, 43), stride=2, padding=2),
    Product((1, 4, 5, 59), (3, 3, 1, 118), stride=1, padding=1),
]


def draw(random, shape, least, most):
    """Half of the elements are at an end of the range."""
    return np.where(random.rand(*shape) < 0.5, random.choice([least, most], shape), random.randint(least, most, shape))


def draw_operands(random, product, left, weights):
    ranges = {"ui8": (0, 255), "i8": (-128, 127), "pairs": (-64, 64), "f32": (-100, 100), "bf16": (-100, 100)}
    x, w = draw(random, product.lhs, *ranges[left]), draw(random, product.rhs, *ranges[weights])
    # The sums of the greatest magnitude.
    x[(0,) * (x.ndim - 1)] = ranges[left][left != "i8"]
    w[..., -1] = ranges[weights][1]
    w[..., 0] = ranges[weights][0]
    return x.astype(DTYPES[left]), w


def list_products(suite):
    """Each with the type of its input, and its weights: `pairs` are of i8, and cannot make pmaddubsw saturate."""
    if suite == "bf16":
        return [(product, "f32", "bf16") for product in PRODUCTS]
    if suite == "rows":
        products = [Product((MOST_ROWS, *product.lhs[1:]), product.rhs) for product in PRODUCTS[:3]]
        products.append(Product((MOST_ROWS, 3, 4, 12), (3, 3, 12, 11), stride=1, padding=1))
        return list(zip(products, ("ui8", "i8", "ui8", "ui8"), ("pairs", "pairs", "i8", "i8"), strict=True))
    kinds = [("ui8", "pairs"), ("i8", "i8"), ("ui8", "i8"), ("i8", "pairs"), ("ui8", "ui8")]
    return [
        *((PRODUCTS[0], *kind) for kind in kinds),
        *((product, *kind) for product, kind in zip(PRODUCTS[1:], itertools.cycle(kinds))),
        *((product, *kinds[0]) for product in PRODUCTS[7:10] + PRODUCTS[4:5]),
    ]


def tensor(shape, element):
    return f"tensor<{'x'.join(map(str, shape))}x{element}>"


def write_model(file, suite):
    """Returns the inputs and the results."""
    random = np.random.RandomState(1)
    inputs, results, arguments, types, attributes, lines = [], [], [], [], [], []
    for i, (product, left, weights) in enumerate(list_products(suite)):
        x, w = draw_operands(random, product, left, weights)
        wide, stored = "f32" if left == "f32" else "i32", weights.replace("pairs", "i8")
        y = product.evaluate(x, w).astype(DTYPES[wide])
        data = (
            (w.astype(np.float32).view(np.uint32) >> 16).astype(np.uint16) if stored == "bf16" else w.astype(np.uint8)
        )

        def axes(rank):
            return f", core.axes = array<i64: 0{', -1' * (rank - 1)}>" if suite == "rows" else ""

        arguments.append(f'%x{i}: {tensor(x.shape, left)} {{core.name = "x{i}"{axes(x.ndim)}}}')
        types.append(tensor(y.shape, wide))
        attributes.append(f'{types[-1]} {{core.name = "y{i}"{axes(y.ndim)}}}')
        ops = f"""
  %w# = core.constant dense<"0x{data.tobytes().hex()}"> : {tensor(w.shape, stored)}
  %a# = core.convert %x# : {tensor(x.shape, left)} -> {tensor(x.shape, wide)}
  %b# = core.convert %w# : {tensor(w.shape, stored)} -> {tensor(w.shape, wide)}
  %y# = {product.write()} : {tensor(x.shape, wide)}, {tensor(w.shape, wide)} -> {types[-1]}"""
        lines.append(ops.replace("#", str(i)))
        inputs.append(x)
        results.append(y)
    if suite == "rows":
        arguments.append(f'%n: tensor<i64> {{core.size = #core.size<"n" 1 to {MOST_ROWS}>}}')
    names = ", ".join(f"%y{i}" for i in range(len(results)))
    file.write_text(
        f"func.func @main({', '.join(arguments)}) -> ({', '.join(attributes)}) {{{''.join(lines)}\n"
        f"  return {names} : {', '.join(types)}\n}}\n"
    )
    return inputs, results


def run(model, inputs, expected, args, options):
    if args.link:
        case = SimpleNamespace(xlac_arguments=lambda: [model], inputs=inputs, expected=expected, parallel=False)
        return run_linked(case, args.folder, options, args.link, args.emulator)
    for i, x in enumerate(inputs):
        np.save(args.folder / f"in{i}.npy", x)
    feeds = [f"--feed=x{i}={args.folder}/in{i}.npy" for i in range(len(inputs))]
    execute("xlac", "run", model, *feeds, *options, "--out-dir", args.folder)
    return [np.load(args.folder / f"out{i}.npy") for i in range(len(expected))]


def main():
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("folder", type=Path)
    parser.add_argument("suite", choices=["bytes", "bf16", "rows"])
    parser.add_argument("--link", type=shlex.split)
    parser.add_argument("--emulator", type=shlex.split, default=[])
    args, options = parser.parse_known_args()

    args.folder.mkdir(parents=True, exist_ok=True)
    model = args.folder / "model.mlir"
    inputs, results = write_model(model, args.suite)
    problems = []
    for rows in (1, 7, MOST_ROWS) if args.suite == "rows" else (None,):
        expected = [y[:rows] for y in results]
        outputs = run(model, [x[:rows] for x in inputs], expected, args, options)
        for product, got, want in zip(list_products(args.suite), outputs, expected, strict=True):
            if not np.array_equal(got, want):
                problems.append(f"{product} is wrong in {np.count_nonzero(got != want)} of {want.size} elements")
    sys.exit("\n".join(problems) or 0)


if __name__ == "__main__":
    main()
