"""Conditionals and loops whose course is chosen at run time, and the lists that they fill."""

from collections.abc import Callable

import numpy as np
import tensorflow as tf

from ..builder import Builder, Outputs


def both_branches(b: Builder) -> Outputs:
    x = b.input(3, 7)

    def choose(condition: bool) -> Outputs:
        return tf.cond(
            b.feed(condition, np.bool_),
            lambda: [tf.nn.relu(b.dense(x, 7)), tf.reduce_sum(x, 0)],
            lambda: [x, tf.sqrt(tf.abs(x[0]))],
        )

    return [*choose(True), *choose(False)]


def nested(b: Builder) -> Outputs:
    """The conditions are computed, and a value from before the conditional is still needed after it."""
    x = tf.exp(b.input(5, 11))

    def inner() -> tf.Tensor:
        return tf.cond(tf.reduce_mean(x) > 100, lambda: x * 2, lambda: tf.nn.softmax(x))

    return tf.cond(tf.reduce_sum(x) > 0, inner, lambda: tf.zeros([5, 11])) + x


def loops(b: Builder) -> Outputs:
    """A recurrent layer over some of the steps, whose cell has a case and a loop of its own."""
    x, steps, kernel = b.input(7, 3, 5), b.feed(6, np.int32), b.weights(5, 5)
    inputs = tf.TensorArray(tf.float32, 7).unstack(x)

    def step(i: tf.Tensor, state: tf.Tensor, outputs: tf.TensorArray) -> list[object]:
        total = tf.matmul(state, kernel) + inputs.read(i)
        state = tf.switch_case(i - 1, [lambda: tf.tanh(total), lambda: state, lambda: tf.nn.relu(total)])
        state = tf.while_loop(lambda y: tf.reduce_max(y) > 1, lambda y: [y / 2], [state])[0]
        return [i + 1, state, outputs.write(i, state)]

    start = [0, tf.zeros([3, 5]), tf.TensorArray(tf.float32, 7)]
    _, state, outputs = tf.while_loop(lambda i, *_: i < steps, step, start)
    return [state, outputs.stack(), outputs.gather(b.integers(0, 7, 3))]


def growing_lists(b: Builder) -> Outputs:
    """Lists that nested loops and branches lengthen, and the other ops on lists."""
    raw, x = tf.raw_ops, b.input(2, 3)
    floats = {"element_shape": -1, "element_dtype": tf.float32}

    def push(items: tf.Tensor, item: tf.Tensor) -> tf.Tensor:
        return raw.TensorListPushBack(input_handle=items, tensor=item)

    def row(i: tf.Tensor, items: tf.Tensor) -> list[tf.Tensor]:
        def column(j: tf.Tensor, items: tf.Tensor) -> list[tf.Tensor]:
            return [j + 1, push(items, x * tf.cast(i * 10 + j, tf.float32))]

        return [i + 1, tf.while_loop(lambda j, _: j <= i, column, [0, items])[1]]

    empty = raw.EmptyTensorList(max_num_elements=-1, **floats)
    triangle = tf.while_loop(lambda i, _: i < 4, row, [0, empty])[1]
    chosen = tf.cond(b.feed(True), lambda: push(triangle, x), lambda: triangle)
    rest, last = raw.TensorListPopBack(input_handle=chosen, **floats)
    resized = raw.TensorListResize(input_handle=rest, size=12)
    split = raw.TensorListSplit(tensor=b.input(4, 3), element_shape=[2, 3], lengths=np.array([2, 2]))
    scattered = raw.TensorListScatterIntoExistingList(input_handle=split, tensor=b.input(2, 2, 3), indices=[2, 0])
    dynamic = tf.TensorArray(tf.float32, 1, dynamic_size=True)
    dynamic = tf.while_loop(lambda i, _: i < 5, lambda i, a: [i + 2, a.write(i, x)], [0, dynamic])[1]
    return [
        last,
        raw.TensorListLength(input_handle=chosen),
        raw.TensorListStack(input_handle=triangle, **floats),
        raw.TensorListStack(input_handle=resized, **floats),
        raw.TensorListStack(input_handle=scattered, **floats),
        *raw.TensorListConcat(input_handle=triangle, element_dtype=tf.float32),
        dynamic.stack(),
    ]


def _repeat(count: int, step: Callable[[tf.Tensor, tf.Tensor], tf.Tensor], start: tf.Tensor) -> tf.Tensor:
    return tf.while_loop(lambda i, _: i < count, lambda i, x: [i + 1, step(i, x)], [0, start])[1]


def loop_gradients(b: Builder) -> Outputs:
    """These sum and zero whole lists, and pop the shapes and axes that the forward pass has pushed."""
    x = b.feed(b.normal(4, 3), shape=[None, None])
    scanned = tf.scan(lambda total, row: tf.tanh(total * row + row), x)
    mix = tf.function(lambda y: tf.reduce_mean(tf.concat([y, y * x], 1), 1, keepdims=True) + tf.sin(y))
    grown = tf.TensorArray(tf.float32, 0, dynamic_size=True)
    grown = tf.while_loop(lambda i, _: i < 3, lambda i, a: [i + 1, a.write(i, x[i] * x[i + 1])], [0, grown])[1]
    results = [scanned, _repeat(2, lambda _, y: mix(y), x), grown.stack() * grown.read(1)]
    return [tf.gradients(tf.sin(result), x)[0] for result in results]


def nested_gradients(b: Builder) -> Outputs:
    """These keep optionals in a list, a list in an optional, and lists in a list."""
    x = b.feed(b.normal(2, 3), shape=[None, None])

    def alternate(i: tf.Tensor, y: tf.Tensor) -> tf.Tensor:
        return tf.cond(tf.equal(i, 1), lambda: tf.tanh(y * y) * x, lambda: tf.sin(tf.reduce_mean(y, 0)) * y)

    def inner(_: object, y: tf.Tensor) -> tf.Tensor:
        return _repeat(2, lambda _, z: tf.tanh(z * y), y)

    results = [_repeat(3, alternate, x), tf.cond(b.feed(True), lambda: _repeat(2, inner, x), lambda: x * x)]
    return [tf.gradients(result, x)[0] for result in results]


def table_updates(b: Builder) -> Outputs:
    """Rows of a variable change in place, while its old values are still read."""
    table = tf.compat.v1.Variable(b.normal(40, 3), use_resource=True)
    ids, rows = b.integers(0, 40, 6), b.input(6, 3)

    def update(ids: tf.Tensor, rows: tf.Tensor) -> list[tf.Tensor]:
        before = table.read_value()
        table.scatter_sub(tf.IndexedSlices(tf.gather(table, ids) * 0.5, ids))
        between = tf.gather(table, ids)
        for flag in (ids[0] < 99, ids[0] > 99):
            tf.cond(flag, lambda: table.scatter_add(tf.IndexedSlices(rows, ids[::-1])), table.read_value)
        return [tf.gather(before, ids), between, table.read_value()]

    with tf.control_dependencies([table.initializer]):
        return tf.function(update, autograph=False)(ids, rows)
