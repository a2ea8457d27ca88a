"""Matrix products, and the recurrent layers that are made of them."""

from typing import Any

import tensorflow as tf

from ..cases import Case, Cases, Lazy, call, case, const, root
from ..inputs import integers, normal


def weights(*shape: int) -> Lazy:
    return const(normal(*shape, deviation=0.05))


def dense(x: Any, kernel: Any, bias: Any) -> Any:
    """As Grappler fuses it. `tf.raw_ops` lacks the op."""
    attr = tf.compat.v1.AttrValue
    fused = attr(list=attr.ListValue(s=[b"BiasAdd", b"Relu"]))
    attributes = {"T": attr(type=tf.float32.as_datatype_enum), "num_args": attr(i=1), "fused_ops": fused}
    return x.graph.create_op("_FusedMatMul", [x, kernel, bias], name="fused", attrs=attributes).outputs


def products(s: int) -> Cases:
    n = root(256, s, 3)
    yield case("MatMul", normal(n, n), normal(n, n))
    yield case("MatMul_weights", normal(s * 64, 512), weights(512, 512))
    yield case("MatMul_transpose_a", normal(n, n), normal(n, n), transpose_a=True)
    yield case("MatMul_transpose_b", normal(n, n), normal(n, n), transpose_b=True)
    yield case("MatMul_deep", normal(64, s * 10_000), normal(s * 10_000, 64))
    yield case("MatMul_gram", normal(s * 10_000, 64), normal(s * 10_000, 64), transpose_a=True)
    yield case("MatMul_deep_transpose_b", normal(64, s * 10_000), normal(64, s * 10_000), transpose_b=True)
    yield case("MatMul_deep_narrow", normal(s * 50_000, 3), normal(s * 50_000, 3), transpose_a=True)
    yield case("MatMul_row", normal(1, 512), normal(512, s * 1000))
    yield case("MatMul_column", normal(s * 1000, 512), normal(512, 1))
    yield case("MatMul_scores", normal(4, 128), normal(s * 5000, 128), transpose_b=True)
    yield case("MatMul_points", normal(s * 50_000, 3), normal(3, 3))
    yield case("MatMul_outer", normal(s * 500, 1), normal(1, 500))
    m = root(160, s, 3)
    for suffix, dtype in (("f64", "f8"), ("f16", "f2"), ("c64", "c8")):
        yield case(f"MatMul_{suffix}", normal(m, m, dtype=dtype), normal(m, m, dtype=dtype), allowed=2e-2)
    yield case("MatMul_i32", integers(-9, 9, m, m), integers(-9, 9, m, m))
    yield Case("FusedMatMul", call(dense, normal(s * 64, 512), weights(512, 512), weights(512)))
    yield case("BatchMatMulV2", normal(s * 12, 128, 64), normal(s * 12, 128, 64), adj_y=True)
    yield case("BatchMatMulV2_small", normal(s * 5000, 4, 4), normal(s * 5000, 4, 4))
    yield case("BatchMatMulV2_vectors", normal(s * 64, 1, 64), normal(s * 64, 64, 128))
    yield case("BatchMatMulV3", normal(s * 12, 128, 128), normal(128, 64), Tout=tf.float32)
    yield case("Einsum_attention", [normal(s, 128, 8, 64), normal(s, 128, 8, 64)], equation="bqhd,bkhd->bhqk")
    yield case("Einsum_projection", [normal(s, 128, 256), weights(256, 8, 32)], equation="bsc,chd->bshd")
    yield case("Einsum_dots", [normal(s * 2000, 128), normal(s * 2000, 128)], equation="bd,bd->b")
    yield case("Einsum_trace", [normal(s * 1000, 16, 16)], equation="bii->b")


def recurrent(s: int) -> Cases:
    lstm = [weights(256, 512), weights(128), weights(128), weights(128), weights(512)]
    yield case("LSTMBlockCell", *(normal(s * 32, 128) for _ in range(3)), *lstm)
    for name in ("BlockLSTM", "BlockLSTMV2"):
        yield case(name, s * 16, normal(s * 16, 4, 128), normal(4, 128), normal(4, 128), *lstm)
    gru = [weights(256, 256), weights(256, 128), weights(256), weights(128)]
    yield case("GRUBlockCell", normal(s * 32, 128), normal(s * 32, 128), *gru)


def cases(s: int) -> Cases:
    yield from products(s)
    yield from recurrent(s)
