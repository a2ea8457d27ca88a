"""Branches, loops, and the lists and arrays that loops fill."""

from collections.abc import Callable
from typing import Any

import tensorflow as tf

from ..cases import Case, Cases, Lazy, call, const, op
from ..inputs import N, distinct, fed, normal

WIDTH = 256
F32 = tf.float32
raw = tf.raw_ops


def loop(steps: Any, body: Callable[[Any, Any], Any], state: Any) -> Any:
    return tf.while_loop(lambda i, _: i < steps, lambda i, state: (i + 1, body(i, state)), (0, state))[1]


def branch(condition: Any, x: Any) -> Any:
    return tf.cond(condition, lambda: x * x, lambda: -x)


def switch(index: Any, x: Any) -> Any:
    return tf.switch_case(index, [lambda: -x, lambda: x * x, lambda: x + 1])


def recurrence(xs: Any, kernel: Any) -> Any:
    return tf.scan(lambda h, x: tf.tanh(x + h @ kernel), xs)


def decay(steps: Any, x: Any) -> Any:
    return loop(steps, lambda _, state: state * 0.5 + x, x)


def cache_rows(xs: Any) -> Any:
    return loop(xs.shape[0], lambda i, cache: tf.tensor_scatter_nd_update(cache, [[i]], [xs[i] * 2]), tf.zeros_like(xs))


def push_and_pop(xs: Any) -> Any:
    def pop(_: Any, state: Any) -> Any:
        rest, x = raw.TensorListPopBack(input_handle=state[0], element_shape=[WIDTH], element_dtype=F32)
        return rest, state[1] * 0.5 + x

    empty = raw.EmptyTensorList(element_shape=[WIDTH], max_num_elements=xs.shape[0], element_dtype=F32)
    full = loop(xs.shape[0], lambda i, items: raw.TensorListPushBack(input_handle=items, tensor=xs[i]), empty)
    return loop(xs.shape[0], pop, (full, tf.zeros(WIDTH)))[1]


def array_loop(xs: Any) -> Any:
    def body(i: Any, flow: Any) -> Any:
        x = raw.TensorArrayReadV3(handle=source, index=i, flow_in=filled, dtype=F32)
        return raw.TensorArrayWriteV3(handle=target, index=i, value=x * 2, flow_in=flow)

    (source, empty), (target, start) = (
        raw.TensorArrayV3(size=xs.shape[0], dtype=F32, element_shape=[WIDTH]) for _ in "ab"
    )
    filled = raw.TensorArrayScatterV3(handle=source, indices=tf.range(xs.shape[0]), value=xs, flow_in=empty)
    end = loop(xs.shape[0], body, start)
    return raw.TensorArrayGatherV3(handle=target, indices=tf.range(xs.shape[0]), flow_in=end, dtype=F32)


def stacked(items: Lazy) -> Lazy:
    return op("TensorListStack", items, [WIDTH], F32)


def lists(s: int) -> Cases:
    n = s * 400
    xs, order, lengths = normal(n, WIDTH), distinct(n, n), const([4] * (n // 4), tf.int64)
    items, pieces = op("TensorListFromTensor", xs, [WIDTH]), op("TensorListSplit", xs, [4, WIDTH], lengths)
    yield Case("TensorListGather", op("TensorListGather", items, order, [WIDTH], F32))
    yield Case("TensorListScatter", stacked(op("TensorListScatter", xs, order, [WIDTH])))
    yield Case("TensorListScatterV2", stacked(op("TensorListScatterV2", xs, order, [WIDTH], n)))
    into = op("TensorListScatterIntoExistingList", items, normal(n // 2, WIDTH), distinct(n, n // 2))
    yield Case("TensorListScatterIntoExistingList", stacked(into))
    yield Case("TensorListResize", stacked(op("TensorListResize", items, n // 2)))
    yield Case("TensorListConcat", op("TensorListConcat", pieces, F32, [4, WIDTH]))
    yield Case("TensorListConcatV2", op("TensorListConcatV2", pieces, [4, WIDTH], const([], tf.int64), F32))
    handle, flow = op("TensorArrayV3", n // 4, F32).parts(2)
    split = op("TensorArraySplitV3", handle, xs, lengths, flow)
    yield Case("TensorArrayConcatV3", op("TensorArrayConcatV3", handle, split, F32))


def cases(s: int) -> Cases:
    steps = s * 100
    xs = normal(steps, WIDTH)
    yield Case("If", call(branch, fed(True, "?"), normal(s * N)))
    yield Case("Case", call(switch, fed(1, "i4"), normal(s * N)))
    yield Case("While", call(decay, fed(s * 10, "i4"), normal(50_000)))
    yield Case("While_scan", call(recurrence, normal(steps, 4, 64), const(normal(64, 64, deviation=0.05))))
    yield Case("While_map", call(tf.map_fn, tf.nn.softmax, xs))
    yield Case("While_cache", call(cache_rows, xs))
    yield Case("TensorListPushBack", call(push_and_pop, xs))
    yield Case("TensorArrayWriteV3", call(array_loop, xs))
    yield from lists(s)
