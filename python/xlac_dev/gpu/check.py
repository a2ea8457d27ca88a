"""Runs a packed case on the device and judges its outputs."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from .device import Array, Device, Model, Operands


def difference(got: Array, want: Array, tolerance: float, per_element: bool) -> str | None:
    """Why `got` is wrong, or None. Integers, booleans, NaNs and infinities must match exactly.

    With `per_element` the tolerance is that of test/EndToEnd/tensors.py, and otherwise relative to the largest element.
    """
    if got.shape != want.shape:
        return f"has the shape {got.shape}, expected {want.shape}"
    got, want = got.ravel(), want.ravel()
    if want.dtype.kind == "b":
        # As a bool, poison would pass for true.
        got, want = got.view(np.uint8), want.view(np.uint8)
    if want.dtype.kind == "c" and per_element:
        got, want = got.view(got.real.dtype), want.view(want.real.dtype)
    right = got == want
    if want.dtype.kind in "fc":
        right |= np.isnan(got) & np.isnan(want)
        finite = np.isfinite(want)
        if finite.any():
            exact = want[finite].astype(np.promote_types(want.dtype, np.float64))
            size = np.abs(exact)
            scale = size + (size / size.size).sum() if per_element else size.max()
            right[finite] = np.abs(got[finite] - exact) <= tolerance * scale
    wrong = np.flatnonzero(~right)
    if not wrong.size:
        return None
    return f"{wrong.size} of {want.size} values differ: [{wrong[0]}] is {got[wrong[0]]}, expected {want[wrong[0]]}"


def mismatch(outputs: Sequence[Array], expected: Sequence[Array], tolerance: float, per_element: bool) -> str | None:
    for i, (got, want) in enumerate(zip(outputs, expected, strict=True)):
        if problem := difference(got, want, tolerance, per_element):
            return f"output {i}: {problem}"
    return None


def check_case(device: Device, folder: Path, margin: int, repeats: int) -> str | None:
    """Runs the case so many times, each in a new context, since a race seldom gives the same bits again."""
    spec = json.loads((folder / "case.json").read_text())
    inputs = [np.load(folder / f"in{i}.npy") for i in range(spec["feeds"])]
    expected = [np.load(folder / f"out{i}.npy") for i in range(spec["fetches"])]
    runs = []
    for _ in range(repeats):
        model = Model(device, folder / "model.so", device.stream)
        operands = Operands(model, inputs, expected, margin)
        outputs = model.compute(operands)
        model.release()
        operands.free()
        if problem := mismatch(outputs, expected, spec["tolerance"], spec["per_element"]):
            return problem
        runs.append([output.tobytes() for output in outputs])
    return None if all(run == runs[0] for run in runs) else "two runs give different bits"
