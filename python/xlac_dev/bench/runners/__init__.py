"""Each module loads a converted model into one runtime: `load(case, folder, threads)` gives a Runner."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ...compare import Array
from ...gpu.device import POISON

CACHE_LINE = 64


@dataclass(frozen=True)
class Runner:
    # Runs the model a number of times. Only this is timed.
    run: Callable[[int], object]
    # Reads the outputs of the last run.
    outputs: Callable[[], Sequence[Array]]


def repeated(once: Callable[..., object], *arguments: object) -> Callable[[int], None]:
    def run(count: int) -> None:
        for _ in range(count):
            once(*arguments)

    return run


def aligned(size: int) -> Array:
    """Memory from malloc, as the runtimes' own is. numpy would ask for huge pages, which would favour its users."""
    memory = np.frombuffer(bytearray(size + CACHE_LINE), np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    return memory[start : start + size]


def output_buffer(like: Array) -> Array:
    """Poisoned, so that an element that is not written fails the check."""
    memory = aligned(like.nbytes)
    memory.fill(POISON)
    return memory.view(like.dtype).reshape(like.shape)


def input_buffer(value: Array) -> Array:
    buffer = aligned(value.nbytes).view(value.dtype).reshape(value.shape)
    buffer[...] = value
    return buffer
