"""Compares results, to within the bound on rounding that the generator worked out for each."""

from collections.abc import Sequence

import numpy as np

from .dtypes import Array
from .graph import Value


def parts(array: Array) -> Array:
    return np.stack([array.real, array.imag], -1) if array.dtype.kind == "c" else array


def difference(fetches: Sequence[Value], expected: Sequence[Array], found: Sequence[Array]) -> str | None:
    """Describes the first result in which `found` is wrong."""
    for x, right, other in zip(fetches, expected, found, strict=True):
        for array in (right, other):
            if array.shape != x.shape or array.dtype.name != x.dtype.storage:
                return f"{x.name} is {array.dtype}{list(array.shape)}, not {x.dtype.storage}{list(x.shape)}"
        right, other = parts(right), parts(other)
        agree = (right == other) | ((right != right) & (other != other))
        if x.facts.error:
            # Either may be that far from the real result.
            with np.errstate(invalid="ignore"):
                agree |= abs(right.astype(float) - other) <= 2 * x.facts.error
        if not agree.all():
            at = tuple(map(int, np.argwhere(~agree)[0])) if agree.ndim else ()
            return (
                f"{x.name}{list(at)} is {other[at]}, not {right[at]} to within {2 * x.facts.error:.2g}; "
                f"{(~agree).sum()} of {agree.size} differ"
            )
    return None


def surprise(fetches: Sequence[Value], results: Sequence[Array]) -> str | None:
    """Describes the first result that the generator's facts are not true of. That is its own bug, or xlac's."""
    for x, array in zip(fetches, results, strict=True):
        elements, facts = parts(array).astype(float).ravel(), x.facts
        finite = elements[np.isfinite(elements)]
        outside = (finite < facts.low - facts.error) | (finite > facts.high + facts.error)
        off_grain = facts.grain and (finite % facts.grain).any()
        if outside.any() or off_grain or (finite.size < elements.size and not facts.special):
            return f"{x.name} runs from {elements.min()} to {elements.max()}, against {facts}"
    return None
