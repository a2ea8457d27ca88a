"""Random numbers, whose bits must be those that JAX gives."""

import jax
import numpy as np
from jax import lax

from ..builder import Builder, Outputs, case, prefixed


@case()
def threefry(b: Builder) -> Outputs:
    key, logits, seed = b.key(), b.input(4, 9), b.feed(1234, np.int32)
    return {
        "bits": jax.random.bits(key, (3, 5)),
        "bits_8": jax.random.bits(key, (7,), np.uint8),
        "from_seed": jax.random.bits(jax.random.key(seed)),
        "split": jax.random.key_data(jax.random.split(key, 3)),
        "fold_in": jax.random.key_data(jax.random.fold_in(key, seed)),
        "uniform": jax.random.uniform(key, (11,), minval=-2, maxval=3),
        "normal": jax.random.normal(key, (2, 7)),
        "randint": jax.random.randint(key, (13,), -5, 100),
        "categorical": jax.random.categorical(key, logits),
        "permutation": jax.random.permutation(key, 9),
    }


@case(x64=True)
def bit_generators(b: Builder) -> Outputs:
    key = b.key("rbg")
    # The low word of the counter is about to wrap around.
    state = b.feed([0x12345678, 0x9ABCDEF0, 0xFFFFFFFE, 0xFFFFFFFF], np.uint32)
    outputs = {
        **{f"rbg_{dtype}": jax.random.bits(key, (3, 5), dtype) for dtype in ("uint8", "uint16", "uint32", "uint64")},
        "rbg_uniform": jax.random.uniform(jax.random.split(key)[1], (7,), np.float32),
    }
    for algorithm in "DEFAULT", "PHILOX":
        for dtype, shape in ("uint32", (3, 7)), ("uint64", (5,)):
            results = lax.rng_bit_generator(state, shape, dtype, getattr(lax.RandomAlgorithm, f"RNG_{algorithm}"))
            outputs |= prefixed(f"{algorithm.lower()}_{dtype}", {"state": results[0], "bits": results[1]})
    return outputs
