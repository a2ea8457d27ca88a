"""Saves a model with several signatures, compiles it, and calls both in the same order."""

import ctypes
import subprocess
from typing import Any

import numpy as np
import tensorflow as tf

WIDTH, ROOM = 16, 12


class Context(ctypes.Structure):
    _fields_ = (
        ("workspace", ctypes.c_void_p),
        ("workspace_bytes", ctypes.c_size_t),
        ("state", ctypes.c_void_p),
        ("threads", ctypes.c_void_p),
        ("stream", ctypes.c_void_p),
        ("extras", ctypes.c_void_p),
    )


class Decoder(tf.Module):
    def __init__(self) -> None:
        random = np.random.default_rng(1)
        self.table = tf.Variable(random.normal(size=(50, WIDTH)).astype("f"))
        self.weights = tf.Variable(random.normal(size=(WIDTH, WIDTH)).astype("f") / 4)
        self.cache = tf.Variable(tf.zeros([ROOM, WIDTH]))
        self.length = tf.Variable(0)
        self.overflows = tf.Variable(0.0)

    def attend(self, tokens: tf.Tensor, start: tf.Tensor) -> dict[str, tf.Tensor]:
        keys = tf.gather(self.table, tokens) @ self.weights
        self.cache.scatter_nd_update((start + tf.range(tf.size(tokens)))[:, None], keys)
        self.length.assign(start + tf.size(tokens))
        scores = tf.where(tf.range(ROOM) < self.length, tf.linalg.matvec(self.cache, keys[-1]), -1e9)
        return {"y": tf.linalg.matvec(self.cache, tf.nn.softmax(scores), transpose_a=True)}

    @tf.function(input_signature=[tf.TensorSpec([None], tf.int32)])
    def prefill(self, tokens: tf.Tensor) -> dict[str, tf.Tensor]:
        return self.attend(tokens, tf.constant(0))

    @tf.function(input_signature=[tf.TensorSpec([1], tf.int32)])
    def step(self, tokens: tf.Tensor) -> dict[str, tf.Tensor]:
        return self.attend(tokens, self.length.read_value())

    @tf.function(input_signature=[tf.TensorSpec([1], tf.int32)])
    def train(self, tokens: tf.Tensor) -> dict[str, tf.Tensor]:
        with tf.GradientTape() as tape:
            y = tf.gather(self.table, tokens) @ self.weights
            loss = tf.reduce_sum(y * y)
        self.weights.assign_sub(0.01 * tape.gradient(loss, self.weights))
        return {"y": y[0]}

    # It writes only because others write `length`, and only `report` reads what it writes.
    @tf.function(input_signature=[tf.TensorSpec([1], tf.int32)])
    def watch(self, tokens: tf.Tensor) -> dict[str, tf.Tensor]:
        if self.length > 3:
            self.overflows.assign_add(1.0)
        return {"y": tf.gather(self.table, tokens[0])}

    @tf.function(input_signature=[tf.TensorSpec([1], tf.int32)])
    def report(self, tokens: tf.Tensor) -> dict[str, tf.Tensor]:
        return {"y": tf.gather(self.table, tokens[0]) + self.overflows}


def allocate(size: int) -> np.ndarray:
    memory = np.zeros(size + 64, np.uint8)
    return memory[-memory.ctypes.data % 64 :]


def pointers(*arrays: np.ndarray) -> Any:
    return (ctypes.c_void_p * len(arrays))(*(array.ctypes.data for array in arrays))


decoder = Decoder()
keys = ["report", "watch", "step", "prefill", "train"]
tf.saved_model.save(decoder, "decoder", {key: getattr(decoder, key) for key in keys})
subprocess.run(["xlac", "decoder", "--signature", ",".join(keys), "--feed", "tokens=1..8", "-o", "m.so"], check=True)

library = ctypes.CDLL("./m.so")
workspace, state = allocate(library.m_workspace_bytes(1)), allocate(library.m_state_bytes())
sizes = np.zeros(1, np.int64)
extras = np.array([16, sizes.ctypes.data], np.uint64)
context = Context(workspace.ctypes.data, workspace.size, state.ctypes.data, None, None, extras.ctypes.data)
assert library.m_init(ctypes.byref(context)) == 0

calls = [("prefill", [3, 1, 4]), ("watch", [1]), ("report", [2]), ("step", [5]), ("watch", [1]), ("report", [2])]
calls += [("train", [9]), ("step", [9]), ("train", [9]), ("prefill", [2, 7, 1, 8, 2, 8, 1]), ("step", [8])]
for key, values in calls:
    tokens, y = np.array(values, np.int32), np.zeros(WIDTH, "f")
    sizes[0] = tokens.size
    assert getattr(library, f"m_{key}_run")(pointers(tokens), pointers(y), ctypes.byref(context)) == 0
    np.testing.assert_allclose(y, getattr(decoder, key)(tokens)["y"], rtol=2e-5, atol=2e-5, err_msg=key)
assert decoder.overflows == 1
