"""Conditionals and loops as TensorFlow 1 writes them, with Switch, Merge, Enter and Exit."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

import numpy as np
import tensorflow as tf

from ..builder import Builder, Outputs


@contextlib.contextmanager
def _dataflow() -> Iterator[None]:
    tf.compat.v1.disable_control_flow_v2()
    try:
        yield
    finally:
        tf.compat.v1.enable_control_flow_v2()


def conditionals(b: Builder) -> Outputs:
    """Nested, dependent, differentiated, and on a default."""
    x, yes, no = b.input(3, 5), b.feed(True), b.feed(False)
    training = tf.compat.v1.placeholder_with_default(False, [])
    with _dataflow():
        first = tf.cond(yes, lambda: tf.cond(no, lambda: x + 1, lambda: tf.sin(x)), lambda: tf.ones([3, 5]))
        second = tf.cond(yes, lambda: tf.exp(first) * x, lambda: -first)
        (gradient,) = tf.gradients(second * second, x)
        served = tf.cond(training, lambda: tf.gather_nd(x, tf.where(x > 0)), lambda: second[0])
        chosen = tf.compat.v1.switch_case(b.feed(1, np.int32), [lambda: x, lambda: x * x, lambda: x - 2])
        index = tf.raw_ops.Merge(inputs=tf.raw_ops.Switch(data=x, pred=no)[::-1]).value_index
    return [second, gradient, served, chosen, index]


def loops(b: Builder) -> Outputs:
    """A loop in a conditional in a loop in a conditional, with an Assert and a TensorArray."""
    x, limit, weights = b.input(5, 3), b.feed(5, np.int32), b.input(3, 3)

    def settle(count: tf.Tensor, state: tf.Tensor) -> tf.Tensor:
        return tf.while_loop(lambda j, _: j < count, lambda j, h: (j + 1, tf.tanh(h @ weights)), (0, state))[1]

    def step(i: tf.Tensor, state: tf.Tensor, rows: tf.TensorArray) -> tuple[tf.Tensor, tf.Tensor, tf.TensorArray]:
        with tf.control_dependencies([tf.debugging.assert_less(i, 5)]):
            state = tf.cond(tf.equal(i % 2, 0), lambda: settle(i, state), lambda: state + tf.gather(x, i))
        return i + 1, state, rows.write(i, state)

    def run() -> tf.Tensor:
        start = (0, x[:1], tf.TensorArray(tf.float32, 5))
        return tf.while_loop(lambda i, *_: i < limit, step, start)[2].stack()

    with _dataflow():
        return tf.cond(limit > 0, run, lambda: tf.zeros([5, 1, 3]))
