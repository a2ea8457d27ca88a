"""Branches, loops, lists and random numbers. compare_sizes.py says how a case is written."""

import numpy as np
from compare_sizes import case, main, tf

WEIGHTS = np.random.RandomState(0).randn(3, 3).astype(np.float32)
ROWS = tf.TensorShape([None, 3])
SCALAR = tf.TensorShape([])


def repeat(count, body, first, shape=ROWS):
    """The last of `value = body(i, value)`."""

    def step(i, value):
        return (i + 1, body(i, value))

    return tf.while_loop(lambda i, _: i < count, step, (0, first), shape_invariants=(SCALAR, shape))[1]


def fill_array(count, body, **options):
    array = tf.TensorArray(tf.float32, **({"size": 0, "dynamic_size": True, "infer_shape": False} | options))
    return tf.while_loop(lambda i, _: i < count, lambda i, array: (i + 1, body(i, array)), (0, array))[1]


def in_version_1(function):
    tf.compat.v1.disable_control_flow_v2()
    try:
        return function()
    finally:
        tf.compat.v1.enable_control_flow_v2()


def recur(x):
    return tf.scan(lambda state, row: tf.tanh(state @ WEIGHTS + row), x, tf.zeros([tf.shape(x)[1], 3]))


@case("f32[t,n,3]", t="1..5", n="0..3")
def recurrences(x):
    across = tf.map_fn(lambda row: tf.transpose(row) * 2, x)
    return recur(x), in_version_1(lambda: recur(x)), across, tf.foldr(lambda a, b: a * 0.5 + b, x)


@case("f32[n,3]", "f32[m,3]", "i32[] in -1..3", n="0..3", m="0..4", runs=3)
def branches(x, y, k):
    chosen = tf.switch_case(k, [lambda: x, lambda: y[1:], lambda: tf.concat([x, y], 0), lambda: tf.ones([2, 3])])
    checked = tf.cond(tf.equal(tf.shape(x)[0], 3), lambda: x * tf.matmul(WEIGHTS, x), lambda: x)
    shape = tf.cond(k > 0, lambda: tf.shape(x), lambda: tf.shape(y))
    longer = tf.cond(k > 1, lambda: tf.concat([x, x[:1]], 0), lambda: x)
    return chosen, tf.reduce_sum(chosen, 0), checked, tf.ones(shape), longer


@case("f32[n,3]", "i32[] in 0..1", n="1..3")
def unused_result_of_branch(x, k):
    return tf.cond(k > 0, lambda: (x * 2, tf.sin(x)), lambda: (x + 1, tf.cos(x)))[0]


@case("f32[40,16]", "i64[] in 20..29", runs=8)
def counter_is_a_size(x, k):
    def step(i, rows):
        return i - 1, tf.gather(rows, i - 1 - tf.range(i)) + 1

    first = (tf.constant(30, tf.int64), x)
    return tf.while_loop(lambda i, _: (i > 0) & (i > k), step, first, (SCALAR, tf.TensorShape([None, 16])))


@case("f32[n]", n="1..2")
def condition_writes_a_variable(x):
    handle = tf.raw_ops.VarHandleOp(dtype=tf.int32, shape=[], shared_name="tested")

    def read():
        return tf.raw_ops.ReadVariableOp(resource=handle, dtype=tf.int32)

    def condition(_):
        old = read()
        tf.raw_ops.AssignVariableOp(resource=handle, value=old + 1)
        return old < 5

    @tf.function(autograph=False)
    def count():
        tf.raw_ops.AssignVariableOp(resource=handle, value=0)
        return tf.while_loop(condition, lambda total: [total + tf.cast(tf.equal(read(), 5), tf.float32)], [0.0])[0]

    return x + count()


@case("f32[n,3]", n="0..4")
def values_that_change_size(x):
    n = tf.shape(x)[0]
    grown = repeat(n, lambda i, y: tf.concat([y, tf.tanh(y[-1:] @ WEIGHTS)], 0), x)
    triangle = repeat(n, lambda i, y: tf.concat([y, x[: i + 1]], 0), x[:0])
    doubled = repeat(n, lambda i, y: tf.concat([y, y + 1], 0), x)
    shrunk = repeat(2, lambda i, y: y[1:] * 2, x)
    nested = repeat(n, lambda i, y: repeat(i, lambda j, z: tf.concat([z, x[j : j + 1]], 0), y), x)
    some = repeat(n, lambda i, y: tf.cond(x[i, 0] > 0, lambda: tf.concat([y, x[i : i + 1]], 0), lambda: y), x[:0])
    return grown, triangle, doubled, shrunk, nested, some


@case("f32[n,3]", n="1..7")
def sizes_that_bound_themselves(x):
    (tested,) = tf.while_loop(lambda y: tf.shape(y)[0] < 6, lambda y: [tf.concat([y, y[:2] + 1], 0)], [x], [ROWS])

    def slide(y):
        return [tf.concat([y, tf.abs(y[-1:]) * 2 + 1], 0)[-9:]]

    (window,) = tf.while_loop(lambda y: y[-1, 0] < 100, slide, [x], [ROWS])
    counted = repeat(tf.shape(x)[0], lambda i, total: total + tf.reduce_sum(tf.range(i)), 0, SCALAR)
    return tested, window, counted


@case("f32[2,3]", "i32[] in -1..5", options="--bound 5", runs=20)
def bounded_by_option(x, count):
    grown = repeat(count, lambda i, y: tf.concat([y, x * tf.cast(i, tf.float32)], 0), x)

    def pairs(i, array):
        return array.write(2 * i, x[0]).write(2 * i + 1, x[1])

    return grown, fill_array(count, pairs, element_shape=[3]).stack()


@case("f32[n,m]", n="1..4", m="0..3", runs=2)
def lists_that_grow(x):
    n = tf.shape(x)[0]
    rows = fill_array(n, lambda i, array: array.write(i, x[i]))

    def append(i, array):
        return tf.cond(tf.reduce_sum(x[i]) > 0, lambda: array.write(array.size(), x[i]), lambda: array)

    some = fill_array(n, lambda i, array: append(i, array.write(array.size(), -x[i])))
    return rows.stack(), rows.concat(), rows.size(), some.stack()


@case("f32[n,m]", "i32[] in 0..n-1", n="1..4", m="0..2", runs=2)
def elements_of_different_sizes(x, k):
    n = tf.shape(x)[0]

    def prefixes():
        return fill_array(n, lambda i, array: array.write(i, x[: (i + k) % n]))

    first, second = prefixes(), in_version_1(prefixes)
    pieces = tf.TensorArray(tf.float32, 3, infer_shape=False).split(x, tf.stack([k, 0, n - k]))
    same = fill_array(n, lambda i, array: array.write(i, x[: k + i // 9]), size=n, dynamic_size=False)
    return first.concat(), first.read(k), second.concat(), pieces.read(2), pieces.concat(), same.stack()


@case("f32[n,m]", n="0..2", m="0..2")
def stated_element_shape(x):
    n, m = tf.shape(x)[0], tf.shape(x)[1]
    pieces = tf.raw_ops.TensorListSplit(tensor=x, element_shape=[1, m], lengths=tf.ones([n], tf.int64))
    empty = tf.raw_ops.TensorListReserve(element_shape=[n, -1], num_elements=m, element_dtype=tf.float32)
    return [tf.raw_ops.TensorListElementShape(input_handle=each, shape_type=tf.int32) for each in (pieces, empty)]


@case("f32[n,3]", "i32[] in 0..2", n="0..3", runs=3)
def unset_element_has_the_shape_of_the_others(x, k):
    def write(i, items):
        return i + 1, tf.raw_ops.TensorListSetItem(input_handle=items, index=i, item=x[: k + i // 9])

    reserved = tf.raw_ops.TensorListReserve(element_shape=[-1, 3], num_elements=4, element_dtype=tf.float32)
    items = tf.while_loop(lambda i, _: i <= k, write, (0, reserved))[1]
    return tf.raw_ops.TensorListGetItem(input_handle=items, index=3, element_shape=[-1, 3], element_dtype=tf.float32)


@case("f32[n,3]", "f32[m,3]", "i32[k] in 0..1", n="1..2", m="1..2", k="0..2")
def empty_gather_has_the_stated_shape(x, y, indices):
    items = tf.raw_ops.TensorListReserve(element_shape=[-1, 3], num_elements=2, element_dtype=tf.float32)
    for index, item in enumerate((x, y)):
        items = tf.raw_ops.TensorListSetItem(input_handle=items, index=index, item=item)
    return tf.raw_ops.TensorListGather(
        input_handle=items, indices=indices * 0, element_shape=tf.shape(x), element_dtype=tf.float32
    )


@case("f32[n]", "f32[m]", n="0..2", m="0..2")
def stack_of_unequal_elements(x, y):
    return tf.TensorArray(tf.float32, 2, infer_shape=False).write(0, x).write(1, y).stack()


@case("f32[t,n,3]", t="1..4", n="1..3")
def gradients(x):
    gated = tf.map_fn(lambda row: tf.cond(row[0, 0] > 0, lambda: tf.sin(row) * row, lambda: tf.exp(row)), x)
    return tf.gradients(tf.sin(recur(x)), x), tf.gradients(gated, x)


@case("f32[n,3]", n="1..4", runs=2)
def gradients_of_changing_sizes(x):
    n = tf.shape(x)[0]
    prefixes = repeat(n, lambda i, y: y + tf.reduce_sum(tf.sin(x[: i + 1]), 0), x[0], tf.TensorShape([3]))
    chosen = tf.cond(x[0, 0] > 0, lambda: tf.sin(x[:2]) * x[0], lambda: tf.exp(tf.boolean_mask(x, x[:, 1] > 0)))
    return [tf.gradients(y * y, x) for y in (prefixes, chosen)]


@case("f32[n,3]", n="1..5", runs=3)
def python_loop_with_break(x):
    @tf.function
    def collect(x):
        array, count = tf.TensorArray(tf.float32, 0, dynamic_size=True, element_shape=[3]), 0
        for row in x:
            if row[1] > 1:
                break
            if row[0] > 0:
                array = array.write(count, row)
                count += 1
        return array.stack()

    return collect(x)


@case("f32[n,m]", "i32[2]", n="0..3", m="0..5")
def random_numbers(x, seed):
    shape = tf.shape(x)
    draws = (tf.random.stateless_normal, tf.random.stateless_truncated_normal)
    stateless = [draw(shape, seed) for draw in draws] + [tf.random.stateless_uniform(shape, seed, 3, 99, tf.int64)]
    # Each run goes on where the one before has left the stream.
    return stateless, tf.raw_ops.RandomUniform(shape=shape, dtype=tf.float32, seed=1, seed2=2)


@case("f32[n,3]", "i32[m] in 0..4", "f32[m,3]", n="3..5", m="0..3", runs=2)
def variables(gradient, indices, updates):
    handle = tf.raw_ops.VarHandleOp(dtype=tf.float32, shape=[4, 3], shared_name="v")
    steps = (
        lambda: tf.raw_ops.AssignVariableOp(resource=handle, value=tf.ones([4, 3])),
        lambda: tf.raw_ops.ResourceApplyGradientDescent(var=handle, alpha=0.5, delta=gradient),
        lambda: tf.raw_ops.ResourceScatterAdd(resource=handle, indices=indices, updates=updates),
        lambda: tf.raw_ops.ResourceScatterDiv(resource=handle, indices=indices, updates=tf.exp(updates)),
        lambda: tf.raw_ops.ResourceGather(resource=handle, indices=indices, dtype=tf.float32),
    )
    done = []
    for step in steps:
        with tf.control_dependencies(done):
            done = [step()]
    return done


main()
