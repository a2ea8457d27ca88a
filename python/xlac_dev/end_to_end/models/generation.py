"""Text generation, and the ops of XLA and the random choices that it uses."""

import numpy as np
import tensorflow as tf
from tensorflow.compiler.tf2xla.python import xla
from tensorflow.compiler.xla import xla_data_pb2

from ..builder import Builder, Outputs


def cached_attention(b: Builder) -> Outputs:
    """Samples tokens with a cache that each step stacks, cuts and updates, as Hugging Face's models do."""
    heads, room, width, words = 3, 47, 31, 13
    table, projection = b.normal(words, 3 * heads * width), b.weights(heads * width, words)

    def step(at: tf.Tensor, tokens: tf.Tensor, cache: tf.Tensor) -> list[tf.Tensor]:
        query, *new = tf.unstack(tf.reshape(tf.gather(table, tokens[at]), [3, heads, 1, width]))
        keys, values = (tf.concat(pair, 1) for pair in zip(tf.unstack(cache), new, strict=True))
        mixed = tf.nn.softmax(tf.matmul(query, keys, transpose_b=True) / 4) @ values
        token = tf.random.stateless_categorical(tf.reshape(mixed, [1, -1]) @ projection, 1, [7, at], tf.int32)
        present = tf.stack([keys, values])
        cache = xla.dynamic_update_slice(present[:, :, :-1], present[:, :, -1:], [0, 0, at, 0])
        return [at + 1, xla.dynamic_update_slice(tokens, token[0], [at + 1]), cache]

    first = [tf.constant(0), b.integers(0, words, 7), tf.zeros([2, heads, room, width])]
    _, tokens, cache = tf.while_loop(lambda at, *_: at < 6, step, first)
    return [tokens, cache[:, :, :7, ::5]]


def choices(b: Builder) -> Outputs:
    """The second round shows how far the first has moved each stream."""
    logits = b.normal(4, 11)
    logits[1, ::2], logits[2, :3], logits[3] = -np.inf, [np.nan, np.inf, 1e4], -np.inf
    fed = b.feed(logits)

    def draw(classes: tf.Tensor, rows: tf.Tensor) -> list[tf.Tensor]:
        drawn = tf.raw_ops.Multinomial(logits=fed, num_samples=5, seed=3, seed2=4)
        return [classes * 100 + drawn, tf.raw_ops.RandomShuffle(value=rows, seed=5, seed2=6)]

    first = [tf.zeros([4, 5], tf.int64), b.input(37, 2)]
    return list(tf.while_loop(lambda *_: True, draw, first, parallel_iterations=1, maximum_iterations=2))


def xla_ops(b: Builder) -> Outputs:
    x, extreme = b.input(3, 7, 4), b.feed([-(2**63), 2**63 - 1, 1], np.int64)
    dot = xla_data_pb2.DotDimensionNumbers(
        lhs_contracting_dimensions=[1],
        rhs_contracting_dimensions=[0],
        lhs_batch_dimensions=[2],
        rhs_batch_dimensions=[2],
    )
    conv = xla_data_pb2.ConvolutionDimensionNumbers(
        input_feature_dimension=2,
        input_spatial_dimensions=[1],
        kernel_input_feature_dimension=1,
        kernel_spatial_dimensions=[2],
        output_feature_dimension=1,
        output_spatial_dimensions=[2],
    )
    gather = xla_data_pb2.GatherDimensionNumbers(
        offset_dims=[0], collapsed_slice_dims=[2], start_index_map=[1], index_vector_dim=2
    )
    gather.operand_batching_dims.append(0)
    gather.start_indices_batching_dims.append(1)

    def greater(value: tf.Tensor, place: tf.Tensor, other: tf.Tensor, other_place: tf.Tensor) -> list[tf.Tensor]:
        return [tf.maximum(value, other), tf.where(value > other, place, other_place)]

    pair = [tf.TensorSpec([], tf.float32), tf.TensorSpec([], tf.int32)]
    places = tf.broadcast_to(tf.range(7)[:, None], x.shape)
    return [
        xla.dynamic_slice(x, extreme, tf.constant([2, 3, 2], tf.int64)),
        xla.dynamic_update_slice(x, b.input(2, 3, 2), extreme),
        xla.dot_general(x, b.input(7, 5, 4), dot, use_v2=True),
        xla.conv(x, b.input(6, 2, 3), [2], [[-1, 3]], [2], [2], conv, feature_group_count=2, use_v2=True),
        xla.gather(x, b.integers(-2, 9, 5, 3), gather, [1, 2, 1]),
        xla.pad(x, 5.0, [0, -2, 1], [1, 1, -1], [0, 1, 0]),
        tf.bitcast(xla.sort(b.feed([0.0, np.nan, -0.0, -np.inf, 2, -np.nan, -3], np.float32)), tf.int32),
        *xla.variadic_reduce([x, places], [-np.inf, 0], [1], tf.function(greater).get_concrete_function(*pair, *pair)),
    ]
