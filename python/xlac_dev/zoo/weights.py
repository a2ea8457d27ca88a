"""Weights that take no room in a pack, and that the packing and the running machine can both make.

Each tensor repeats random numbers of its own, so that a library with hundreds of megabytes of them compresses to a few.
The compiler does not look for that, and treats them as it does any frozen weights.
"""

import math
from random import Random
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from .layers import Normal

# A prime, so that no row, tile or stride is in step with it, and an element read from the wrong place is another value.
PERIOD = 4099


def weight_array(weight: Normal, index: int) -> NDArray[np.float32]:
    """A model's weight number `index`."""
    # Of the generator's methods, only `random` promises the same numbers in every version of Python.
    generator, distribution = Random(index), NormalDist(weight.mean, weight.scale)
    period = [distribution.inv_cdf(generator.random()) for _ in range(min(math.prod(weight.shape), PERIOD))]
    return np.resize(np.array(period, np.float32), weight.shape)
