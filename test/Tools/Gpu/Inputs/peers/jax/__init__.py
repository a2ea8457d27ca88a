"""As much of JAX as a perceptron needs, on NumPy."""

from contextlib import nullcontext as default_matmul_precision  # noqa: F401

import numpy  # noqa: F401

__version__ = "stand-in"


def devices(kind):
    return [kind]


def device_put(arrays, device):
    return arrays


def jit(function):
    return function


def block_until_ready(arrays):
    return arrays
