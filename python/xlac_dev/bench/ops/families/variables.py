"""Updates of variables. Each case fetches only a few rows of the updated variable, to check them."""

import uuid
from typing import Any

import tensorflow as tf

from ..cases import INITIALIZERS, Case, Cases, Lazy, call, const, op
from ..inputs import N, distinct, fed, integers, normal, uniform

ROWS = 50_000


def add_variable(value: Any) -> Any:
    # TensorFlow keeps a variable under its name for as long as the process lives.
    handle = tf.raw_ops.VarHandleOp(dtype=tf.float32, shape=value.shape, shared_name=uuid.uuid4().hex)
    tf.compat.v1.add_to_collection(INITIALIZERS, tf.raw_ops.AssignVariableOp(resource=handle, value=value))
    return handle


def variable(*shape: int) -> Lazy:
    return call(add_variable, call(tf.ones, shape))


def read_after(update: Any, handle: Any) -> Any:
    with tf.control_dependencies([update]):
        return tf.raw_ops.ResourceGather(resource=handle, indices=list(range(100)), dtype=tf.float32)


def step(name: str, handle: Lazy, *operands: Any) -> Case:
    return Case(name, call(read_after, op(name.partition("_")[0], handle, *operands), handle))


def scatters(s: int) -> Cases:
    table, count = variable(ROWS, 64), s * 2000
    updates = uniform(0.999, 1.001, count, 64)
    # A variable of ones that is only read would be folded.
    embeddings = call(add_variable, const(normal(ROWS, 64)))
    yield Case("ResourceGather", op("ResourceGather", embeddings, integers(0, ROWS, count), tf.float32))
    yield Case("ResourceGatherNd", op("ResourceGatherNd", embeddings, integers(0, ROWS, count, 1), tf.float32))
    for name in ("Update", "Add", "Sub", "Mul", "Div", "Min", "Max"):
        yield step(f"ResourceScatter{name}", table, distinct(ROWS, count), updates)
    for name in ("Update", "Add", "Sub", "Min", "Max"):
        yield step(f"ResourceScatterNd{name}", table, distinct(ROWS, count, 1), updates)
    yield step("ResourceScatterAdd_scalars", variable(ROWS), integers(0, ROWS, 10 * count), normal(10 * count))
    yield step("ResourceStridedSliceAssign", table, [10], [10 + count], [1], updates)


def read_whole(update: Any, handle: Any) -> Any:
    with tf.control_dependencies([update]):
        return tf.reduce_sum(tf.raw_ops.ReadVariableOp(resource=handle, dtype=tf.float32))


def training(s: int) -> Cases:
    weights, first, second = (variable(s * N) for _ in range(3))
    gradient, rate = normal(s * N), fed(0.01)
    yield Case("ReadVariableOp", call(read_whole, op("AssignAddVariableOp", weights, gradient), weights))
    yield step("AssignVariableOp", weights, op("Neg", gradient))
    for name in ("Add", "Sub"):
        yield step(f"Assign{name}VariableOp", weights, gradient)
    yield step("ResourceApplyGradientDescent", weights, rate, gradient)
    for name in ("Momentum", "KerasMomentum"):
        yield step(f"ResourceApply{name}", weights, first, rate, gradient, 0.9)
    yield step("ResourceApplyAdam", weights, first, second, fed(0.5), fed(0.9), rate, 0.9, 0.999, 1e-7, gradient)
    yield step("ResourceApplyAdagrad", weights, first, rate, gradient)
    yield step("ResourceApplyRMSProp", weights, first, second, rate, 0.9, 0.5, 1e-7, gradient)


def add_reference(*shape: int) -> Any:
    reference = tf.raw_ops.VariableV2(shape=shape, dtype=tf.float32, shared_name=uuid.uuid4().hex)
    tf.compat.v1.add_to_collection(INITIALIZERS, tf.raw_ops.Assign(ref=reference, value=tf.ones(shape)).op)
    return reference


def references(s: int) -> Cases:
    """The variables of TensorFlow 1, whose updates give the variable."""
    table, count, first = call(add_reference, ROWS, 64), s * 2000, list(range(100))
    for name in ("Update", "Add", "Sub", "Mul", "Div", "Min", "Max"):
        update = op(f"Scatter{name}", table, distinct(ROWS, count), uniform(0.999, 1.001, count, 64))
        yield Case(f"Scatter{name}", op("Gather", update, first))
    for name in ("AssignAdd", "AssignSub"):
        yield Case(name, op("Gather", op(name, call(add_reference, s * N), normal(s * N)), first))


def cases(s: int) -> Cases:
    yield from scatters(s)
    yield from training(s)
    yield from references(s)
