"""What other versions of JAX write: other versions of the ops, and other custom calls."""

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from ..assembly import assembly
from ..builder import Builder, Outputs, case, prefixed
from . import control, indexing, linear_algebra, products, symbolic


def mixture(b: Builder) -> Outputs:
    x, ids, key = b.input(4, 9), b.integers(0, 9, 4), b.integers(0, 2**32, 2, dtype=np.uint32)
    return {
        "erf": lax.erf(x),
        "tan": lax.tan(x / 3),
        "bools": (x > 0) ^ (b.normal(4, 9) > 0),
        "sharding": control.sharded(x * 2),
        "gather": jax.vmap(lambda row, i: row[i])(x, ids),
        "scatter": jax.vmap(lambda row, i: row.at[i].add(1.0))(x, ids),
        "sort": jnp.sort(x),
        "switch": lax.switch(ids[0] % 2, [jnp.sin, jnp.cos], x),
        "uniform": jax.random.uniform(key, (5,), np.float32),
        **indexing.largest("top_k", lax.top_k(x, 3)),
        **indexing.largest("approx_max_k", lax.approx_max_k(x, 2)),
    }


@case(version="0.4.13", sizes={"batch": (1, 4), "length": (1, 12)})
def from_0_4_13(b: Builder) -> Outputs:
    return mixture(b) | prefixed("symbolic", symbolic.sequence_ops(b)) | linear_algebra.each_routine(b, np.float32)


@case(version="0.4.20", x64=True)
def from_0_4_20(b: Builder) -> Outputs:
    routines = linear_algebra.each_routine(b, np.float64) | linear_algebra.each_routine(b, np.complex128)
    return mixture(b) | routines | products.fourier.build(b)


@case(version="0.4.30", sizes={"batch": (1, 4), "matrices": (1, 3)})
def from_0_4_30(b: Builder) -> Outputs:
    return mixture(b) | products.training_step(b, "batch") | linear_algebra.each_routine(b, np.complex64, "matrices")


@case(version="0.5.3", sizes={"batch": (1, 4), "length": (1, 12)})
def from_0_5_3(b: Builder) -> Outputs:
    return mixture(b) | prefixed("symbolic", symbolic.sequence_ops(b)) | linear_algebra.each_routine(b, np.float32)


@case(version="0.12.2", sizes={"batch": (1, 4), "length": (1, 12)})
def from_0_12_2(b: Builder) -> Outputs:
    # JAX holds its newest ops back from exports for a while.
    jax.config.update("jax_export_ignore_forward_compatibility", True)
    first, second = b.normal(2, 7), b.normal(2, 7)
    x, y, z = b.feed(first), b.feed(second), b.feed(-first * second)
    positive = jnp.abs(x) + 0.1
    placed = """%result = stablehlo.custom_call @annotate_device_placement(%x)
        {has_side_effect = true, mhlo.frontend_attributes = {_xla_buffer_placement = "device"}} : (!x) -> !x"""
    new = {
        "exp2": assembly("%result = stablehlo.exp2 %x : !x", x, x=4 * x),
        "log2": assembly("%result = stablehlo.log2 %x : !x", x, x=positive),
        # What is left is the product's rounding error, unless the product is rounded first.
        "fma": 2.0**24 * assembly("%result = stablehlo.fma %x, %y, %z : !x", x, x=x, y=y, z=z),
        "lgamma": lax.lgamma(positive),
        "digamma": lax.digamma(positive),
        "placed": assembly(placed, x, x=x),
    }
    return new | mixture(b) | prefixed("symbolic", symbolic.sequence_ops(b))
