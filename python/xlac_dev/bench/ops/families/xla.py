"""XLA's ops, which TensorFlow runs only through its just-in-time compiler."""

from typing import Any

import tensorflow as tf
from tensorflow.compiler.tf2xla.ops import gen_xla_ops as xla
from tensorflow.compiler.xla import xla_data_pb2 as messages

from ..cases import Case, Cases, call, root
from ..inputs import distinct, fed, integers, normal

SCALAR = tf.TensorSpec([], tf.float32)
DOT = messages.DotDimensionNumbers(lhs_contracting_dimensions=[1], rhs_contracting_dimensions=[0])
GATHER = messages.GatherDimensionNumbers(
    offset_dims=[1], collapsed_slice_dims=[0], start_index_map=[0], index_vector_dim=1
)
SCATTER = messages.ScatterDimensionNumbers(
    update_window_dims=[1], inserted_window_dims=[0], scatter_dims_to_operand_dims=[0], index_vector_dim=1
)
NHWC = messages.ConvolutionDimensionNumbers(
    input_spatial_dimensions=[1, 2],
    input_feature_dimension=3,
    kernel_spatial_dimensions=[0, 1],
    kernel_input_feature_dimension=2,
    kernel_output_feature_dimension=3,
    output_spatial_dimensions=[1, 2],
    output_feature_dimension=3,
)


def combiner(function: Any) -> Any:
    return call(tf.function(lambda x, y: function(x, y), autograph=False).get_concrete_function, SCALAR, SCALAR)


def cases(s: int) -> Cases:
    rows, n = s * 4000, root(256, s, 3)
    x, image, ids, start = normal(rows, 64), normal(s, 56, 56, 32), integers(0, rows, rows, 1), fed([7, 0], "i4")
    add, greater, ones = combiner(tf.add), combiner(tf.maximum), [1] * 4
    yield Case("XlaDynamicSlice", call(xla.xla_dynamic_slice, x, start, [rows - 10, 64]))
    yield Case("XlaDynamicUpdateSlice", call(xla.xla_dynamic_update_slice, x, normal(rows // 2, 64), start))
    yield Case("XlaGather", call(xla.xla_gather, x, ids, [1, 64], GATHER.SerializeToString(), False))
    yield Case("XlaScatter", call(xla.xla_scatter, x, ids, normal(rows, 64), add, SCATTER.SerializeToString(), False))
    yield Case("XlaReduce", call(xla.xla_reduce, x, 0.0, [1], add))
    yield Case("XlaVariadicReduceV2", call(xla.xla_variadic_reduce_v2, [x], [0.0], [0], add))
    window = [1, 3, 3, 1], [1, 2, 2, 1], ones, ones, [[0, 0]] * 4
    yield Case("XlaReduceWindow", call(xla.xla_reduce_window, image, float("-inf"), *window, greater))
    yield Case("XlaPad", call(xla.xla_pad, image, 0.0, [0, 1, 1, 0], [0, 1, 1, 0], [0, 1, 1, 0]))
    yield Case("XlaSort", call(xla.xla_sort, normal(s * 10_000)))
    # XLA leaves the order of equal keys open.
    keys = distinct(10**6, s * 10, 1000, dtype="f4")
    yield Case("XlaKeyValueSort", call(xla.xla_key_value_sort, keys, integers(0, 99, s * 10, 1000)))
    dot = normal(n, n), normal(n, n), DOT.SerializeToString(), ""
    yield Case("XlaDot", call(xla.xla_dot, *dot))
    yield Case("XlaDotV2", call(xla.xla_dot_v2, *dot, tf.float32))
    yield Case("XlaEinsum", call(xla.xla_einsum, *dot[:2], "ab,cb->ac"))
    conv = image, normal(3, 3, 32, 32), [1, 1], [[1, 1], [1, 1]], [1, 1], [1, 1], 1, NHWC.SerializeToString(), ""
    yield Case("XlaConv", call(xla.xla_conv, *conv))
    yield Case("XlaConvV2", call(xla.xla_conv_v2, *conv, tf.float32))
