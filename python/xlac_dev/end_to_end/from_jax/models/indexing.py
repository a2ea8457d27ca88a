"""Ops that move elements: shapes, slices, gathers, scatters and sorts."""

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from ..assembly import assembly
from ..builder import Builder, Outputs, Tensor, case
from .elementwise import SPECIAL, bits


@case()
def shapes(b: Builder) -> Outputs:
    x, update, zero = b.input(3, 4, 5), b.input(2, 1, 3), np.float32(0)
    starts, unsigned = b.feed([1, 9, -7], np.int32), b.feed([2**32 - 1, 1, 2**31], np.uint32)
    narrow = b.feed([200, 0, 1], np.uint8)
    unsorted = "%result = stablehlo.broadcast_in_dim %x, dims = [3, 0, 2] : (!x) -> !result"
    return {
        "broadcast": lax.broadcast_in_dim(update, (2, 2, 4, 3), (0, 2, 3)),
        "broadcast_unsorted": assembly(unsorted, jnp.zeros((4, 2, 3, 2)), x=update),
        "concatenate": jnp.concatenate([x, x[:, :1], 2 * x[:, 1:3]], 1),
        "iota": lax.broadcasted_iota(np.int32, (2, 3, 4), 1),
        "iota_float": lax.broadcasted_iota(np.float32, (3, 4, 5), 2) + x,
        "pad": lax.pad(update, x[0, 0, 0], [(1, 0, 0), (0, 2, 0), (1, 1, 0)]),
        "pad_negative": lax.pad(x, zero, [(-1, 0, 0), (1, -2, 0), (-2, -1, 0)]),
        "pad_interior": lax.pad(x, np.float32(7), [(0, -1, 1), (-3, 1, 2), (0, 0, 0)]),
        "pad_empty": lax.pad(x[0, :0], np.float32(1), [(1, 1, 3), (0, 0, 0)]),
        "reshape": x.reshape(6, 10),
        "reshape_transposed": lax.reshape(x, (20, 3), (2, 1, 0)),
        "reverse": lax.rev(x, (0, 2)),
        "slice": lax.slice(x, (1, 0, 1), (3, 4, 5), (1, 3, 2)),
        "slice_empty": x[:, 2:2],
        "transpose": x.transpose(2, 0, 1),
        "dynamic_slice": lax.dynamic_slice(x, list(starts), (2, 2, 3)),
        "dynamic_slice_unsigned": lax.dynamic_slice(x, list(unsigned), (2, 2, 3)),
        "dynamic_slice_uint8": lax.dynamic_slice(x, list(narrow), (2, 2, 3)),
        "dynamic_update_slice": lax.dynamic_update_slice(x, update, list(starts)),
        "dynamic_update_slice_unsigned": lax.dynamic_update_slice(x, update, list(unsigned)),
    }


@case()
def gathers(b: Builder) -> Outputs:
    x, rows = b.input(5, 4, 3), b.feed([[4, 0, -1], [7, -9, 2]], np.int32)
    inside, starts = b.integers(0, 4, 5, 2), b.feed([[0, 1], [3, 2], [9, -1], [1, 0]], np.int32)
    windows = lax.GatherDimensionNumbers(offset_dims=(0, 2, 3), collapsed_slice_dims=(), start_index_map=(1, 0))
    return {
        "clip": jnp.take(x, rows, 0, mode="clip"),
        "fill": jnp.take(x, rows, 1, mode="fill", fill_value=-5),
        "fill_nan": x.at[rows].get(mode="fill"),
        "scalar_index": jnp.take(x, rows[1, 2], 2),
        "unsigned": jnp.take(x, rows.astype(np.uint32), 0, mode="clip"),
        "points": x[inside[:, 0], :, inside[:, 1] % 3],
        "along_axis": jnp.take_along_axis(x, inside[:, :, None], 1),
        "batched": jax.vmap(lambda row, i: row[i])(x, inside),
        "batched_inner": jax.vmap(lambda row, i: row[i], (1, 1))(x, inside.reshape(-1)[:8].reshape(2, 4)),
        "batched_slices": jax.vmap(lambda row, i: lax.dynamic_slice(row, list(i), (2, 2)))(x, inside),
        "windows": lax.gather(x, starts, windows, (2, 3, 2), mode="clip"),
        "bools": (x > 0)[inside[0]],
    }


@case()
def scatters(b: Builder) -> Outputs:
    x, updates = b.input(6, 3), b.input(5, 3)
    distinct, repeated = b.feed([4, 0, 9, -1, -8], np.int32), b.feed([1, 3, 1, 6, 1], np.int32)
    columns, starts = b.integers(0, 3, 6, 2), b.feed([[0, 0], [1, 1], [5, 0], [2, 2], [-1, 0]], np.int32)
    windows = lax.ScatterDimensionNumbers((1, 2), (), (0, 1))
    combined = "add", "subtract", "multiply", "min", "max"
    return {
        **{name: getattr(x.at[repeated], name)(updates) for name in combined},
        "set": x.at[distinct].set(updates),
        "set_column": x.at[:, columns[0, 0]].set(1.5),
        "set_strided": x.at[1::2].set(updates[:3]),
        "set_bools": (x > 0).at[distinct].set(updates > 0),
        "add_clipped": x.at[distinct].add(updates, mode="clip"),
        "add_points": x.at[repeated, columns[:5, 0]].add(updates[:, 0]),
        "add_windows": lax.scatter_add(x, starts, b.input(5, 2, 2), windows),
        "add_complex": lax.complex(x, -x).at[repeated].add(1j * updates),
        "apply": x.at[distinct].apply(jnp.sin),
        "counts": jnp.bincount(repeated, length=7),
        "batched_add": jax.vmap(lambda row, i: row.at[i].add(row[:2]))(x, columns),
        "batched_set": jax.vmap(lambda row, i: row.at[i].set(9.0))(x, columns[:, 0]),
        "batched_slices": jax.vmap(lambda row, i: lax.dynamic_update_slice(row, -row[:2], [i]))(x, columns[:, 1]),
        "gradient_of_gather": jax.grad(lambda x: (x[repeated] * updates).sum())(x),
    }


@case()
def sorts(b: Builder) -> Outputs:
    special, x = b.feed([*SPECIAL, 0.0, -0.0, 1.5], np.float32), b.input(3, 7, 2)
    major, minor, z = b.integers(-1, 2, 2, 11), b.integers(0, 3, 2, 11, dtype=np.uint8), b.input(9, dtype=np.complex64)
    wide = b.input(3, 37)
    by_two = lax.sort((major, minor, lax.broadcasted_iota(np.float32, (2, 11), 1)), num_keys=2)
    return {
        "special_bits": bits(jnp.sort(special)),
        "special_order": jnp.argsort(special),
        "descending_order": jnp.argsort(special, descending=True),
        "first_axis": jnp.sort(x, 0),
        "middle_axis": jnp.argsort(x, 1),
        "bools": jnp.argsort(major > 0),
        "complex": jnp.sort(lax.complex(jnp.round(z.real), z.imag)),
        **dict(zip(("two_keys_major", "two_keys_minor", "two_keys_payload"), by_two, strict=True)),
        **largest("top_k", lax.top_k(wide, 5)),
        **largest("top_k_ties", lax.top_k(major, 6)),
        **largest("top_k_special", lax.top_k(special, 16)),
        **largest("approx_max_k", lax.approx_max_k(wide, 4)),
        **largest("approx_min_k", lax.approx_min_k(x, 2, reduction_dimension=1)),
        "searchsorted": jnp.searchsorted(jnp.sort(wide[0]), wide[1]),
    }


def largest(name: str, results: tuple[Tensor, Tensor]) -> Outputs:
    return {f"{name}_values": results[0], f"{name}_indices": results[1]}
