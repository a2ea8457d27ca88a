"""Lookup tables. Each is filled by a node that its readers wait for, as in a graph without an init op."""

from __future__ import annotations

import numpy as np
import tensorflow as tf
from numpy.typing import ArrayLike

from ..builder import Builder, Outputs


def _table(keys: ArrayLike, values: ArrayLike) -> tf.Tensor:
    key_tensor, value_tensor = tf.constant(keys), tf.constant(values)
    table = tf.raw_ops.HashTableV2(key_dtype=key_tensor.dtype, value_dtype=value_tensor.dtype)
    with tf.control_dependencies([tf.raw_ops.InitializeTableV2(table_handle=table, keys=keys, values=values)]):
        return tf.identity(table)


def _find(table: tf.Tensor, keys: tf.Tensor, default: ArrayLike) -> tf.Tensor:
    found = tf.raw_ops.LookupTableFindV2(table_handle=table, keys=keys, default_value=default)
    return tf.ensure_shape(found, keys.shape)


def integers(b: Builder) -> Outputs:
    """Scattered keys with the extremes of their type, consecutive keys, keys with gaps, and a lookup in a loop."""
    limits = np.iinfo(np.int64)
    scattered = np.array([limits.min, limits.max, *(b.random.permutation(90)[:41] - 30)], np.int64)
    x = b.feed([limits.min, limits.min + 1, limits.max, 2**32 + 1, *range(-31, 36)], np.int64)
    hashed = _table(scattered, np.roll(scattered, 5))
    gaps = _table(np.array([-3, 0, 1, 4], np.int32), b.normal(4))
    _, chased = tf.while_loop(lambda i, _: i < 3, lambda i, y: (i + 1, _find(hashed, y, np.int64(7))), [0, x])
    return [
        chased,
        _find(_table(np.arange(-2, 9), b.normal(11, dtype=np.float64)), x, b.input(dtype=np.float64)),
        _find(gaps, b.integers(-6, 7, 3, 7), np.float32(-1)),
        tf.raw_ops.LookupTableSizeV2(table_handle=hashed),
    ]
