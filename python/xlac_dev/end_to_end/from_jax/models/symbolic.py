"""Models whose inputs have named sizes."""

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from ..builder import Builder, Outputs, case, prefixed
from .control import recurrence
from .indexing import largest
from .linear_algebra import qr
from .products import NHWC, training_step
from .reductions import max_pool


def sequence_ops(b: Builder) -> Outputs:
    """What all versions of JAX can export for any batch and length."""
    x, ids = b.input(3, 7, 4, shape="batch,length,4"), b.integers(0, 9, 3, 7, shape="batch,length")
    batch, length, _ = x.shape
    return {
        "flattened": x.reshape(batch * length, 4),
        "positions": x + jnp.arange(length, dtype=np.float32)[:, None],
        "mean": x.mean(1),
        "argmax": x.argmax(1),
        "embedding": jnp.asarray(b.normal(9, 2))[ids],
        "column": jnp.take(x, np.array([3, 0]), 2),
        "padded": jnp.pad(x, [(0, 0), (1, length), (0, 0)]),
        "reversed": lax.rev(x, (1,)),
        "sliced": lax.slice(x, (0, 0, 1), (batch, length, 3)),
        "concatenated": jnp.concatenate([ids, ids * 2], 1),
        "attention": jax.nn.softmax(jnp.einsum("bqc,bkc->bqk", x, x)),
        **prefixed("scan", recurrence(x.transpose(1, 0, 2), b.weights(4, 4))),
    }


@case(sizes={"batch": (1, 4)})
def symbolic_batch(b: Builder) -> Outputs:
    square = b.feed(b.normal(3, 4, 4, scale=0.3) + 2 * np.eye(4), np.float32, "batch,4,4")
    return {
        **training_step(b, "batch"),
        **prefixed("qr", qr(square)),
        "inverse": jnp.linalg.inv(square),
        "rfft": jnp.fft.rfft(square),
    }


@case(sizes={"batch": (1, 4), "length": (1, 12)})
def symbolic_sequence(b: Builder) -> Outputs:
    return sequence_ops(b)


@case(sizes={"n": (5, 20), "k": (1, 5)}, constraints=("n >= 5", "k <= n"))
def symbolic_indexing(b: Builder) -> Outputs:
    x, picks = b.input(11, 3, shape="n,3"), b.feed([4, 0, 2], np.int32, "k")
    n, k = x.shape[0], picks.shape[0]
    return {
        "sizes": jnp.stack([jnp.asarray(size, np.int32) for size in (n, n // 2, n % 3, n * k - 1)]),
        "pairs": x[: n // 2 * 2].reshape(n // 2, 6),
        "strided": x[1::3],
        "differences": x[1:] - x[:-1],
        "last": x[-1],
        "dynamic_slice": lax.dynamic_slice(x, (picks[0], 1), (k, 2)),
        "dynamic_update_slice": lax.dynamic_update_slice(x, -x[:k], (picks[0], 0)),
        "pad_interior": lax.pad(x, np.float32(2), [(k, -1, 1), (0, 0, 0)]),
        "gather": x[picks],
        "gather_columns": x[:, picks % 3],
        "scatter": x.at[picks].add(1.0),
        "triangle": jnp.tril(x @ x.T),
        "tiled": jnp.tile(picks, n),
        "sort": jnp.argsort(x, 0),
        "cumsum": jnp.cumsum(x, 0),
        "cummax_reversed": lax.cummax(x, 0, reverse=True),
        **largest("top_k", lax.top_k(x.T, k)),
        **largest("top_2", lax.top_k(x.T, 2)),
        **largest("approx_max_k", lax.approx_max_k(x.T, k)),
    }


@case(sizes={"batch": (1, 2), "height": (4, 12), "width": (4, 12)}, constraints=("height >= 4", "width >= 4"))
def symbolic_image(b: Builder) -> Outputs:
    x, w = b.input(2, 9, 6, 3, shape="batch,height,width,3"), b.weights(3, 3, 3, 4)
    window, strides = (1, 3, 3, 1), (1, 2, 2, 1)
    return {
        "conv_same_strided": lax.conv_general_dilated(x, w, (2, 2), "SAME", dimension_numbers=NHWC),
        "conv_valid": lax.conv_general_dilated(x, w, (1, 2), "VALID", dimension_numbers=NHWC),
        "conv_transposed": lax.conv_transpose(x, w[..., :1], (2, 2), "SAME"),
        "max_pool_same": max_pool(x, window, strides, "SAME"),
        "max_pool_valid": max_pool(x, window, strides),
        "sum_pool_same": lax.reduce_window(x, 0.0, lax.add, window, strides, "SAME"),
        "global_mean": x.mean((1, 2)),
        "upsampled": jnp.repeat(x[..., 0], 2, 1),
        "flattened": x.reshape(x.shape[0], -1),
    }


@case(sizes={"n": (1, 9)})
def symbolic_random(b: Builder) -> Outputs:
    x, key, rbg = b.input(5, 3, shape="n,3"), b.key(), b.key("rbg")
    return {
        "bits": jax.random.bits(key, x.shape),
        "noise": x + jax.random.normal(key, x.shape),
        "dropout": jnp.where(jax.random.bernoulli(key, 0.6, x.shape), x, 0),
        "split": jax.random.key_data(jax.random.split(key, x.shape[0])),
        "rbg_bits": jax.random.bits(rbg, x.shape),
    }
