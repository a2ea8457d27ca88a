"""Random numbers. All are seeded, so that the first run draws what TensorFlow's does."""

from typing import Any

import tensorflow as tf

from ..cases import Cases, case
from ..inputs import fed, normal, uniform

PHILOX = 1
SEEDS: dict[str, Any] = {"seed": 1, "seed2": 2}


def cases(s: int) -> Cases:
    n, seed = s * 100_000, fed([1, 2], "i4")
    state = fed([1], "u8"), fed([2, 3], "u8"), PHILOX
    for name in ("RandomUniform", "RandomStandardNormal", "TruncatedNormal"):
        yield case(name, [n], tf.float32, **SEEDS)
        yield case(f"{name}_f64", [n // 2], tf.float64, **SEEDS)
    yield case("RandomUniformInt", [n], 0, 1000, **SEEDS)
    for version, source in (("", [seed]), ("V2", list(state))):
        for name in ("RandomUniform", "RandomNormal", "TruncatedNormal"):
            yield case(f"Stateless{name}{version}", [n], *source)
        yield case(f"StatelessRandomUniformInt{version}", [n], *source, 0, 1000)
        yield case(f"StatelessRandomUniformFullInt{version}", [n], *source, tf.uint32)
    yield case("Multinomial", normal(s, 32_000), 1, **SEEDS)
    yield case("Multinomial_many", normal(1, 1000), s * 10_000, **SEEDS)
    yield case("StatelessMultinomial", normal(s * 1000, 18), 1, seed)
    yield case("RandomShuffle", normal(n // 4), **SEEDS)
    yield case("RandomShuffle_rows", normal(s * 2000, 128), **SEEDS)
    yield case("StatelessShuffle", normal(n // 4), *state)
    alpha = uniform(0.5, 5, n // 20)
    yield case("RandomGamma", [1], alpha, **SEEDS)
    yield case("StatelessRandomGammaV2", [n // 20], seed, alpha)
    yield case("StatelessRandomGammaV3", [n // 20], *state, alpha)
