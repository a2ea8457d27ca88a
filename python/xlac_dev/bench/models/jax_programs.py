"""The plain JAX programs of `bench jax`. As a program, this exports the one that a folder is named after."""

import argparse
import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from ...cases import CASE_FILE, describe_case
from ...compare import Array

# An array of JAX, or lists and dictionaries of them.
Tree: TypeAlias = Any
Random: TypeAlias = np.random.Generator

EXPORT_FILE = "model.jax"
TOLERANCE = 2e-4


@dataclass(frozen=True)
class Program:
    # Takes the weights, and then the inputs.
    apply: Callable[..., Tree]
    weights: Tree
    # Under the names of the arguments, and in their order.
    inputs: dict[str, Array]


def normal(random: Random, *shape: int, scale: float = 1.0) -> Array:
    return (random.standard_normal(shape) * scale).astype(np.float32)


def matrix(random: Random, inputs: int, outputs: int) -> Array:
    return normal(random, inputs, outputs, scale=inputs**-0.5)


def gru(random: Random, steps: int = 128, features: int = 80, width: int = 256) -> Program:
    def apply(weights: Tree, xs: Tree) -> Tree:
        kernel, recurrent, bias = weights

        def step(state: Tree, x: Tree) -> Tree:
            fresh, kept = jnp.split(x @ kernel + bias, 3, -1), jnp.split(state @ recurrent, 3, -1)
            reset, update = jax.nn.sigmoid(fresh[0] + kept[0]), jax.nn.sigmoid(fresh[1] + kept[1])
            state = update * state + (1 - update) * jnp.tanh(fresh[2] + reset * kept[2])
            return state, state

        return lax.scan(step, jnp.zeros((1, width)), xs)

    kernels = [matrix(random, inputs, 3 * width) for inputs in (features, width)]
    return Program(apply, [*kernels, normal(random, 3 * width, scale=0.1)], {"xs": normal(random, steps, 1, features)})


def gpt(random: Random, tokens: int = 128, width: int = 256, heads: int = 4, words: int = 8000) -> Program:
    def rms_norm(x: Tree, gain: Tree) -> Tree:
        return x * lax.rsqrt(jnp.mean(x * x, -1, keepdims=True) + 1e-6) * gain

    def apply(weights: Tree, ids: Tree) -> Tree:
        x = weights["words"][ids] + weights["positions"]
        for block in weights["blocks"]:
            mixed = (rms_norm(x, block["gains"][0]) @ block["attend"]).reshape(1, tokens, 3 * heads, -1)
            query, key, value = jnp.split(mixed, 3, 2)
            scores = jnp.einsum("bqhd,bkhd->bhqk", query, key) * (width // heads) ** -0.5
            shares = jax.nn.softmax(jnp.where(jnp.tri(tokens, dtype=bool), scores, -jnp.inf))
            x += jnp.einsum("bhqk,bkhd->bqhd", shares, value).reshape(x.shape) @ block["project"]
            x += jax.nn.gelu(rms_norm(x, block["gains"][1]) @ block["widen"]) @ block["narrow"]
        return rms_norm(x[:, -1], weights["gain"]) @ weights["words"].T

    def gain() -> Array:
        return 1 + normal(random, width, scale=0.1)

    def block() -> Tree:
        factors = {"attend": (1, 3), "project": (1, 1), "widen": (1, 4), "narrow": (4, 1)}
        matrices = {name: matrix(random, m * width, n * width) for name, (m, n) in factors.items()}
        return {**matrices, "gains": [gain(), gain()]}

    weights = {
        "words": normal(random, words, width, scale=0.1),
        "positions": normal(random, tokens, width, scale=0.1),
        "blocks": [block() for _ in range(4)],
        "gain": gain(),
    }
    return Program(apply, weights, {"ids": random.integers(0, words, (1, tokens), np.int32)})


def nchw_convnet(random: Random, side: int = 128) -> Program:
    def pool(x: Tree, start: float, combine: Tree) -> Tree:
        return lax.reduce_window(x, start, combine, (1, 1, 2, 2), (1, 1, 2, 2), "VALID")

    def down(x: Tree, kernel: Tree, bias: Tree) -> Tree:
        return jax.nn.relu(lax.conv(x, kernel, (1, 1), "SAME") + bias)

    def up(x: Tree, kernel: Tree, bias: Tree) -> Tree:
        return lax.conv_transpose(x, kernel, (2, 2), "SAME", dimension_numbers=("NCHW", "OIHW", "NCHW")) + bias

    def apply(weights: Tree, image: Tree) -> Tree:
        fine = pool(down(image, *weights[0]), -math.inf, lax.max)
        coarse = down(pool(down(fine, *weights[1]), 0.0, lax.add) / 4, *weights[2])
        joined = jnp.concatenate([jax.nn.relu(up(coarse, *weights[3])), fine], 1)
        return up(down(joined, *weights[4]), *weights[5])

    def layer(inputs: int, outputs: int, size: int) -> Tree:
        kernel = normal(random, outputs, inputs, size, size, scale=(size * size * inputs / 2) ** -0.5)
        return kernel, normal(random, outputs, 1, 1, scale=0.1)

    sizes = [(3, 32, 3), (32, 64, 3), (64, 128, 3), (128, 32, 4), (64, 32, 3), (32, 8, 2)]
    return Program(apply, [layer(*size) for size in sizes], {"image": normal(random, 1, 3, side, side)})


def training_step(random: Random, batch: int = 32, classes: int = 10, rate: float = 0.1) -> Program:
    """The weights change in every step, so they are inputs."""

    def loss(weights: Tree, x: Tree, labels: Tree) -> Tree:
        for kernel in weights["first"], weights["second"]:
            x = lax.conv_general_dilated(x, kernel, (1, 1), "SAME", dimension_numbers=("NHWC", "HWIO", "NHWC"))
            x = lax.reduce_window(jax.nn.relu(x), -math.inf, lax.max, (1, 2, 2, 1), (1, 2, 2, 1), "VALID")
        logits = x.reshape(batch, -1) @ weights["last"] + weights["bias"]
        return -jnp.take_along_axis(jax.nn.log_softmax(logits), labels[:, None], 1).mean()

    def apply(_: Tree, first: Tree, second: Tree, last: Tree, bias: Tree, images: Tree, labels: Tree) -> Tree:
        weights = {"first": first, "second": second, "last": last, "bias": bias}
        value, gradients = jax.value_and_grad(loss)(weights, images, labels)
        return {"loss": value, **jax.tree.map(lambda weight, gradient: weight - rate * gradient, weights, gradients)}

    inputs = {
        "first": matrix(random, 9, 16).reshape(3, 3, 1, 16),
        "second": matrix(random, 9 * 16, 32).reshape(3, 3, 16, 32),
        "last": matrix(random, 7 * 7 * 32, classes),
        "bias": normal(random, classes, scale=0.1),
        "images": normal(random, batch, 28, 28, 1),
        "labels": random.integers(0, classes, batch, np.int32),
    }
    return Program(apply, [], inputs)


def sampling(random: Random, batch: int = 8, words: int = 32000, kept: int = 40) -> Program:
    def apply(_: Tree, key: Tree, logits: Tree) -> Tree:
        for_noise, for_tokens = jax.random.split(key)
        best, ids = lax.top_k(logits, kept)
        choices = jax.random.categorical(for_tokens, best / 0.8)
        return {"noise": jax.random.normal(for_noise, (256, 256)), "tokens": ids[jnp.arange(batch), choices]}

    return Program(apply, [], {"key": np.array([0, 42], np.uint32), "logits": normal(random, batch, words, scale=2)})


def k_means(random: Random, count: int = 4096, width: int = 64, clusters: int = 32) -> Program:
    def apply(_: Tree, points: Tree, centres: Tree) -> Tree:
        def nearest(centres: Tree) -> Tree:
            return jnp.argmin(jnp.sum(centres * centres, 1) - 2 * points @ centres.T, 1)

        def step(_: Tree, centres: Tree) -> Tree:
            total = functools.partial(jax.ops.segment_sum, segment_ids=nearest(centres), num_segments=clusters)
            return total(points) / jnp.maximum(total(jnp.ones((count, 1))), 1)

        centres = lax.fori_loop(0, 10, step, centres)
        return centres, nearest(centres)

    # The clusters are far apart, so that rounding cannot decide which centre is nearest.
    means = normal(random, clusters, width)
    points = means[random.integers(0, clusters, count)] + normal(random, count, width, scale=0.5)
    return Program(apply, [], {"points": points, "centres": means + normal(random, clusters, width, scale=0.5)})


def graph_network(random: Random, count: int = 2000, edges: int = 10000, width: int = 64) -> Program:
    def apply(weights: Tree, nodes: Tree, senders: Tree, receivers: Tree) -> Tree:
        degrees = jnp.maximum(jax.ops.segment_sum(jnp.ones((edges, 1)), receivers, count), 1)
        for send, update in weights:
            messages = jax.nn.relu(jnp.concatenate([nodes[senders], nodes[receivers]], 1) @ send)
            nodes += jnp.tanh(jax.ops.segment_sum(messages, receivers, count) / degrees @ update)
        return nodes

    weights = [(matrix(random, 2 * width, width), matrix(random, width, width)) for _ in range(3)]
    ends = {name: random.integers(0, count, edges, np.int32) for name in ("senders", "receivers")}
    return Program(apply, weights, {"nodes": normal(random, count, width), **ends})


def build(name: str) -> Program:
    program: Program = globals()[name](np.random.default_rng(0))
    return program


def record(folder: Path, model: str, program: Program, fetches: Sequence[str] = ()) -> None:
    """Makes the folder a case, with the outputs that jax.jit computes. By default, they are named as in an export."""
    outputs = jax.tree.leaves_with_path(jax.jit(program.apply)(program.weights, *program.inputs.values()))
    for prefix, values in ("in", program.inputs.values()), ("out", [value for _, value in outputs]):
        for i, value in enumerate(values):
            np.save(folder / f"{prefix}{i}.npy", value)
    names = [f"result.{jax.tree_util.keystr(path, simple=True, separator='.')}".rstrip(".") for path, _ in outputs]
    (folder / CASE_FILE).write_text(describe_case(model, [*program.inputs], fetches or names, tolerance=TOLERANCE))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    program = build(folder.name)
    function = jax.jit(functools.partial(program.apply, jax.tree.map(jnp.asarray, program.weights)))
    folder.mkdir(parents=True, exist_ok=True)
    (folder / EXPORT_FILE).write_bytes(jax.export.export(function)(*program.inputs.values()).serialize())
    record(folder, EXPORT_FILE, program)


if __name__ == "__main__":
    main()
