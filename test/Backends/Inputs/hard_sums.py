"""Runs convolutions and long sums on data that shows when an element is off by more than its own terms' rounding.

hard_sums.py FOLDER GROUP [OPTION...]

GROUP is `windows` or `long_sums`. The options go to `xlac run`. Each check prints its name and `holds` or `fails`.
"""

import subprocess
import sys
from pathlib import Path

import numpy as np

folder, group, options = Path(sys.argv[1]), sys.argv[2], sys.argv[3:]
random = np.random.default_rng(1)


def type_of(shape):
    return f"tensor<{''.join(f'{size}x' for size in shape)}f32>"


def constant(name, values):
    return f'{name} = core.constant dense<"0x{values.astype("<f4").tobytes().hex()}"> : {type_of(values.shape)}'


def run(x, shape, *lines):
    """The `%y` of `shape` that `lines` compute from `%x`."""
    result = type_of(shape)
    text = [f"func.func @main(%x: {type_of(x.shape)}) -> {result} {{", *lines, f"return %y : {result}", "}"]
    (folder / "model.mlir").write_text("\n".join(text))
    np.save(folder / "x.npy", x.astype(np.float32))
    command = ["xlac", "run", folder / "model.mlir", "--feed", f"in0={folder / 'x.npy'}", "--out-dir", folder]
    subprocess.run([*command, *options], check=True)
    return np.load(folder / "out0.npy")


def report(name, holds):
    print(name, "holds" if holds else "fails")


def convolve(x, weights):
    """The padded convolution by xlac, and the exact one."""
    taps = weights.shape[:-2]
    low, high, ones = [size // 2 for size in taps], [(size - 1) // 2 for size in taps], [1] * len(taps)
    shape = (*x.shape[:-1], weights.shape[-1])
    got = run(
        x,
        shape,
        constant("%w", weights),
        f"%y = core.conv %x, %w strides {ones} dilations {ones} low {low} high {high} groups 1"
        f" : {type_of(x.shape)}, {type_of(weights.shape)} -> {type_of(shape)}",
    )
    padded = np.pad(x.astype(np.float32).astype(float), [(0, 0), *zip(low, high, strict=True), (0, 0)])
    want = np.zeros(shape)
    for tap in np.ndindex(taps):
        part = padded[(slice(None), *(slice(at, at + size) for at, size in zip(tap, shape[1:], strict=False)))]
        want += (part[..., None] * weights[tap].astype(np.float32)).sum(-2)
    return got, want


def windows():
    for taps, size in (((3, 3), (21, 22)), ((5, 5), (21, 22)), ((5,), (401,))):
        name = "x".join(map(str, taps))
        x = random.normal(size=(1, *size, 64))
        weights = random.uniform(0.02, 0.2, (*taps, 64, 37)) * random.choice([-1, 1], (*taps, 64, 37))
        clean, plain = convolve(x, weights)
        fused = subprocess.check_output(["xlac", folder / "model.mlir", "--stop-after", "fuse"], text=True)
        report(f"{name} transformed", "core.from_winograd" in fused)

        # Each kind of outlier has a pixel of its own, and the no-data value two neighbours.
        pixels = x.copy().reshape(-1, 64)
        pixels[[7, 120, 200, 290], [0, 5, 31, 9]] = [np.nan, np.inf, -np.inf, 1e7]
        pixels[[253, 254], 3] = np.finfo(np.float32).min
        got, want = convolve(pixels.reshape(x.shape), weights)
        outside = want == plain
        report(f"{name} outside", outside.mean() > 0.5 and np.array_equal(got[outside], clean[outside]))
        report(f"{name} inside", np.allclose(got[~outside], want[~outside], rtol=2e-3, atol=0, equal_nan=True))

        got, want = convolve(np.abs(x) * (random.random(x.shape) < 0.001), np.abs(weights))
        report(f"{name} sparse", (want == 0).any() and np.allclose(got, want, rtol=1e-4, atol=0))

        got, want = convolve(random.integers(0, 256, x.shape), random.integers(-127, 128, weights.shape))
        report(f"{name} integers", np.array_equal(got, want))

    ones, image, small = np.ones((1, 12, 12, 1)), type_of((1, 12, 12, 1)), type_of((1, 8, 8, 1))
    got = run(
        ones,
        (1, 8, 8, 1),
        constant("%w", np.ones((5, 5, 1, 1))),
        f"%c = core.conv %x, %w strides [1, 1] dilations [1, 1] low [0, 0] high [0, 0] groups 1"
        f" : {image}, {type_of((5, 5, 1, 1))} -> {small}",
        f"%n = core.constant dense<25.0> : {small}",
        f"%q = core.binary div %c, %n : {small} -> {small}",
        f"%y = core.unary floor %q : {small} -> {small}",
    )
    report("mean of ones", (got == 1).all())


def long_sums():
    """Equal terms all round the same way, so their error grows fastest."""
    x = random.uniform(0.5, 1, 8).astype(np.float32)

    def repeat(name, shape, axis):
        return f"{name} = core.broadcast %x dims [{axis}] : {type_of(x.shape)} -> {type_of(shape)}"

    def check(name, want, *lines):
        report(name, np.allclose(run(x, want.shape, *lines), want, rtol=3e-5, atol=0))

    depth = 1_000_003
    check(
        "product",
        depth * np.outer(x, x.astype(float)),
        repeat("%a", (8, depth), 0),
        repeat("%b", (depth, 8), 1),
        f"%y = core.dot %a, %b : {type_of((8, depth))}, {type_of((depth, 8))} -> {type_of((8, 8))}",
    )
    image, weights = (8, 150, 150, 11), (150, 150, 11, 8)
    check(
        "convolution",
        (150 * 150 * 11 * np.outer(x, x.astype(float))).reshape(8, 1, 1, 8),
        repeat("%a", image, 0),
        repeat("%b", weights, 3),
        "%y = core.conv %a, %b strides [1, 1] dilations [1, 1] low [0, 0] high [0, 0] groups 1"
        f" : {type_of(image)}, {type_of(weights)} -> {type_of((8, 1, 1, 8))}",
    )
    for name, shape, dims in (("rows", (2, 8, 250_001), [2]), ("short runs", (20_000, 8, 8), [0, 2])):
        result = [size for axis, size in enumerate(shape) if axis not in dims]
        check(
            name,
            np.broadcast_to(np.prod([shape[axis] for axis in dims]) * x.astype(float), result),
            repeat("%a", shape, 1),
            f"%y = core.reduce sum %a dims {dims} : {type_of(shape)} -> {type_of(result)}",
        )


folder.mkdir(parents=True, exist_ok=True)
with np.errstate(all="ignore"):
    {"windows": windows, "long_sums": long_sums}[group]()
