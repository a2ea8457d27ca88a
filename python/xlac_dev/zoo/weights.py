"""Weights that take no room in a pack, and that the packing and the running machine can both make.

Each tensor repeats random numbers of its own, so that a library with hundreds of megabytes of them compresses to a few.
The compiler does not look for that, and treats them as it does any frozen weights.
"""

import math
from array import array
from random import Random
from statistics import NormalDist

from .layers import Normal

# A prime, so that no row, tile or stride is in step with it, and an element read from the wrong place is another value.
PERIOD = 4099


def weight_bytes(weight: Normal, index: int) -> bytes:
    """The f32 elements of a model's weight number `index`."""
    # Of the generator's methods, only `random` promises the same numbers in every version of Python.
    generator, distribution = Random(index), NormalDist(weight.mean, weight.scale)
    count = math.prod(weight.shape)
    period = array("f", (distribution.inv_cdf(generator.random()) for _ in range(min(count, PERIOD))))
    return period.tobytes() * (count // PERIOD) + period[: count % PERIOD].tobytes()
