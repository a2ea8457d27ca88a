"""Compares computed tensors with expected ones. Every test and benchmark judges its outputs here."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]

MAX_EXAMPLES = 3


def parts(array: Array) -> Array:
    """A complex tensor as a real one, whose last dimension holds the two parts. Any other stays as it is."""
    return np.stack([array.real, array.imag], -1) if array.dtype.kind == "c" else array


def widened(array: Array) -> Array:
    return array.astype(np.promote_types(array.dtype, np.float64))


def difference(got: Array, want: Array, allowed: ArrayLike = 0) -> str | None:
    """Why `got` is wrong, or None. Each element may be as far from the expected one as `allowed` says.

    A NaN matches any NaN. Where the allowed error is infinite, anything matches.
    """
    if got.shape != want.shape:
        return f"has the shape {got.shape}, expected {want.shape}"
    # As a bool, a byte that was never written could pass for true.
    got, want = (x.view(np.uint8) if x.dtype.kind == "b" else x for x in (got, want))
    limits = np.broadcast_to(allowed, want.shape)
    right = (got == want) | ((got != got) & (want != want)) | np.isinf(limits)
    if limits.any():
        with np.errstate(invalid="ignore", over="ignore"):
            # Large integers that differ can be equal as floats, so a limit of 0 takes no part in this.
            right |= (limits > 0) & (np.abs(got - widened(want)) <= limits)
    wrong = np.flatnonzero(~right)
    if not wrong.size:
        return None

    def describe(position: np.intp) -> str:
        index = tuple(map(int, np.unravel_index(position, want.shape)))
        margin = f" to within {limits[index]:.2g}" if limits[index] else ""
        return f"{list(index)} is {got[index]}, expected {want[index]}{margin}"

    return f"{wrong.size} of {want.size} values differ: {'; '.join(map(describe, wrong[:MAX_EXAMPLES]))}"


def relative_difference(got: Array, want: Array, tolerance: float, per_element: bool) -> str | None:
    """Like `difference`. Integers, booleans, NaNs and infinities must match exactly.

    Another float may be off by `tolerance` times the largest magnitude in its tensor. With `per_element`, it is times
    its own magnitude plus the tensor's mean magnitude instead; the mean allows for sums that cancel.
    """
    if per_element:
        got, want = parts(got), parts(want)
    allowed = np.zeros(want.shape)
    if want.dtype.kind in "fc" and (finite := np.isfinite(want)).any():
        sizes = np.abs(widened(want[finite]))
        # In this order, nothing overflows.
        mean = (sizes / sizes.size).sum()
        allowed[finite] = tolerance * sizes + tolerance * mean if per_element else tolerance * sizes.max()
    return difference(got, want, allowed)


def strict_difference(got: Array, want: Array, tolerance: float) -> str | None:
    """The rule for the project's own cases: the same element type, and a tolerance for each element."""
    # The type of NumPy's strings holds the length of the longest.
    if got.dtype != want.dtype and {got.dtype.kind, want.dtype.kind} != {"S"}:
        return f"has the type {got.dtype}, expected {want.dtype}"
    return relative_difference(got, want, tolerance, per_element=True)


def mismatch(outputs: Sequence[Array], expected: Sequence[Array], tolerance: float, per_element: bool) -> str | None:
    """The first `relative_difference` among the outputs of a model."""
    for i, (got, want) in enumerate(zip(outputs, expected, strict=True)):
        if problem := relative_difference(got, want, tolerance, per_element):
            return f"output {i}: {problem}"
    return None
