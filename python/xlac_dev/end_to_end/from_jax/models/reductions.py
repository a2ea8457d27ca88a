"""Reductions over axes and over windows."""

from collections.abc import Callable

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from ..builder import Builder, Outputs, Tensor, case


def max_pool(x: Tensor, window: tuple[int, ...], strides: tuple[int, ...], padding: object = "VALID") -> Tensor:
    return lax.reduce_window(x, -np.inf, lax.max, window, strides, padding)


@case()
def reductions(b: Builder) -> Outputs:
    x, n = b.input(3, 5, 7), b.integers(-9, 10, 4, 6)
    rows: list[list[float]] = [[1, 3, 3, -2, -2], [0, np.nan, 5, np.nan, -1], [-np.inf] * 5, [-0.0, 0, -0.0, 0, 0]]
    special = b.feed(rows, np.float32)

    def extremes(p: tuple[Tensor, Tensor], q: tuple[Tensor, Tensor]) -> tuple[Tensor, Tensor]:
        return lax.select(abs(p[0]) > abs(q[0]), p[0], q[0]), p[1] + q[1]

    farthest, count = lax.reduce((x, (x > 0).astype(np.int32)), (np.float32(0), np.int32(0)), extremes, (0, 2))
    return {
        "sum": x.sum((0, 2)),
        "sum_all": abs(x).sum(),
        "sum_empty": x[:, :0].sum(1),
        "sum_complex": lax.complex(x, x * x).sum(1),
        "product": x.prod(0),
        "max_min": jnp.stack([special.max(1), special.min(1)]),
        "max_from_initial": lax.reduce(x, x[0, 0, 0], lax.max, (1,)),
        "integers": jnp.stack([n.sum(1), n.prod(1), n.max(1), n.min(1)]),
        "unsigned_max": n.astype(np.uint8).max(0),
        "all_any": jnp.stack([(n > -7).all(0), (n > 6).any(0)]),
        "xor": lax.reduce(n, np.int32(0), lax.bitwise_xor, (0,)),
        "xor_bools": lax.reduce(n > 0, np.False_, lax.bitwise_xor, (1,)),
        "and_or": jnp.stack([jnp.bitwise_and.reduce(n | 5), jnp.bitwise_or.reduce(n & 13)]),
        "argmax_argmin_special": jnp.stack([special.argmax(1), special.argmin(1)]),
        "argmax_middle": x.argmax(1),
        "argmin_integers": (n // 4).argmin(0),
        "argmax_bools": (n > 3).argmax(1),
        "variadic_farthest": farthest,
        "variadic_count": count,
        "custom_hypot": lax.reduce(x, np.float32(0), lambda p, q: jnp.sqrt(p * p + q * q), (2,)),
        "logsumexp": jax.nn.logsumexp(x, 1),
    }


@case()
def windows(b: Builder) -> Outputs:
    x, row, n = b.input(2, 7, 6, 3), b.input(3, 19), b.integers(-3, 4, 5, 6)
    planes, window, strides = x.transpose(0, 3, 1, 2), (1, 3, 2, 1), (1, 2, 2, 1)

    def total(x: Tensor, *arguments: object) -> Tensor:
        return lax.reduce_window(x, 0.0, lax.add, *arguments)

    def gradient(pool: Callable[[Tensor], Tensor], x: Tensor) -> Tensor:
        y, pull_back = jax.vjp(pool, x)
        return pull_back(jnp.arange(1.0, y.size + 1).reshape(y.shape))[0]

    return {
        "max_nhwc": max_pool(x, window, strides, "SAME"),
        "max_nchw": max_pool(planes, (1, 1, 2, 3), (1, 1, 2, 1)),
        "max_all_axes": max_pool(x, (2, 2, 2, 2), (1, 3, 2, 1)),
        "min_integers": lax.reduce_window(n, np.int32(2**31 - 1), lax.min, (2, 3), (1, 2), "SAME"),
        "sum_nhwc": total(x, window, strides, "SAME"),
        "sum_nchw": total(planes, (1, 1, 3, 3), (1, 1, 2, 2), [(0, 0), (0, 0), (2, 1), (0, 2)]),
        "sum_window_dilation": total(row, (1, 3), (1, 2), "VALID", (1, 1), (1, 3)),
        "sum_base_dilation": total(row, (2, 3), (1, 2), [(0, 1), (1, 1)], (2, 3), (1, 2)),
        "sum_negative_padding": total(row, (1, 4), (1, 1), [(0, 0), (-2, -1)]),
        "cut_to_nothing": lax.reduce_window(row, 1.0, lax.mul, (1, 2), (1, 1), [(0, 0), (-12, -9)]),
        "any": lax.reduce_window(n > 1, np.False_, lax.bitwise_or, (2, 2), (1, 1), "VALID"),
        "cumsum": jnp.cumsum(row, 1),
        "cumsum_reversed": lax.cumsum(x, 1, reverse=True),
        "cumsum_integers": jnp.cumsum(n, 0),
        "cumprod": jnp.cumprod(row, 0),
        "cummax": lax.cummax(row, 1),
        "cummin_reversed": lax.cummin(n, 1, reverse=True),
        "cumlogsumexp": lax.cumlogsumexp(row, 1),
        "jvp_of_max": jax.jvp(lambda x: max_pool(x, window, strides, "SAME"), (x,), (jnp.cos(x),))[1],
        "gradient_of_max": gradient(lambda x: max_pool(x, window, strides, "SAME"), x),
        "gradient_of_max_ties": gradient(lambda x: max_pool(x, (2, 3), (1, 1)), n.astype(np.float32)),
        "gradient_of_min": gradient(lambda x: lax.reduce_window(x, np.inf, lax.min, (2, 3), (1, 2), "SAME"), row),
        "gradient_of_sum": gradient(lambda x: total(x, window, strides, "SAME"), x),
    }
