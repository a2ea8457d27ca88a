"""Compiles a model as it starts and as it is after training, and runs the first code on the weights of both."""

import ctypes
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from saved_model import SavedModel

from xlac_dev.graphdef.graph import FLOAT, nth

Weights = dict[str, np.ndarray]
WIDTH = 72
SHAPES = {
    "filter": (3, 3, WIDTH, WIDTH),
    **dict.fromkeys(["gamma", "beta", "mean", "variance", "bias", "other_bias", "total"], (WIDTH,)),
    **dict.fromkeys(["matrix", "adapter", "other_adapter"], (WIDTH, WIDTH)),
    "biases": (2, WIDTH),
    "tiny": (2, 2),
    "head": (WIDTH, 1),
    "head_bias": (1,),
    "gain": (),
    "shift": (),
}
random = np.random.default_rng(0)


def draw(*shape: int) -> np.ndarray:
    return random.uniform(-0.2, 0.2, shape).astype("f")


def get_trained() -> Weights:
    weights = {name: draw(*shape) for name, shape in SHAPES.items()}
    weights["variance"] += 1
    # What would make other passes decide otherwise: a large bias, a pruned filter and a denormal.
    weights["beta"][0] = 300
    weights["filter"][0] = 0
    weights["gamma"][1] = 1e-40
    return weights


def get_fresh() -> Weights:
    weights = {name: np.zeros(shape, "f") for name, shape in SHAPES.items()}
    for name in ("gamma", "variance", "gain"):
        weights[name] += 1
    return weights | {name: draw(*SHAPES[name]) for name in ("filter", "matrix", "head")}


def write(weights: Weights, folder: Path, is_frozen: bool) -> None:
    model = SavedModel()
    w = {}
    for name, value in weights.items():
        if is_frozen and name != "total":
            w[name] = model.constant(FLOAT, value.shape, value.ravel().tolist())
        else:
            w[name] = model.read(model.variable(name, value.shape, value.ravel().tolist()))

    def add_layers(x: str) -> str:
        x = model.apply("Relu", model.apply("BiasAdd", model.apply("MatMul", x, w["matrix"]), w["bias"]))
        x = model.apply("AddV2", x, model.apply("MatMul", x, w["adapter"]))
        x = model.apply("AddV2", x, model.apply("MatMul", x, w["other_adapter"], transpose_b=True))
        x = model.apply("BiasAdd", x, w["other_bias"])
        first = model.apply("Unpack", w["biases"], num=2, axis=0)
        x = model.apply("BiasAdd", model.apply("Abs", model.apply("BiasAdd", x, first)), nth(first, 1))
        x = model.apply("BiasAdd", model.apply("MatMul", x, w["head"]), w["head_bias"])
        x = model.apply("AddV2", model.apply("Mul", x, w["gain"]), w["shift"])
        return model.apply("AddV2", x, model.apply("Sum", w["tiny"], model.integers(0, 1)))

    rows = model.input(FLOAT, [-1, WIDTH])
    model.sign("rows", {"x": rows}, {"y": add_layers(rows)})

    image = model.input(FLOAT, [1, 14, 14, WIDTH])
    x = model.apply("Conv2D", image, w["filter"], strides=[1, 1, 1, 1], padding="VALID")
    statistics = (w[name] for name in ("gamma", "beta", "mean", "variance"))
    x = model.apply("FusedBatchNormV3", x, *statistics, U=FLOAT, epsilon=0.001, is_training=False)
    x = model.apply("AddV2", model.apply("Mean", x, model.integers(1, 2)), w["total"])
    update = model.node("AssignVariableOp", "total", model.apply("Reshape", x, model.integers(-1)), dtype=FLOAT)
    model.sign("image", {"image": image}, {"y": model.apply("Identity", add_layers(x), f"^{update}")})
    model.write(folder)


def compute_rows(w: Weights, x: np.ndarray) -> np.ndarray:
    x = np.maximum(x.astype("d") @ w["matrix"] + w["bias"], 0)
    x = x + x @ w["adapter"]
    x = x + x @ w["other_adapter"].T + w["other_bias"]
    x = np.abs(x + w["biases"][0]) + w["biases"][1]
    return (x @ w["head"] + w["head_bias"]) * w["gain"] + w["shift"] + w["tiny"].sum()


def compute_image(w: Weights, image: np.ndarray) -> np.ndarray:
    x = sum(image[:, i : i + 12, j : j + 12].astype("d") @ w["filter"][i, j] for i in range(3) for j in range(3))
    x = (x - w["mean"]) / np.sqrt(w["variance"] + 0.001) * w["gamma"] + w["beta"]
    return compute_rows(w, x.mean((1, 2)) + w["total"])


def align(content: bytes) -> np.ndarray:
    memory = np.zeros(len(content) + 128, np.uint8)
    memory = memory[-memory.ctypes.data % 64 :]
    memory[: len(content)] = np.frombuffer(content, np.uint8)
    return memory


def words(*values: int) -> Any:
    return (ctypes.c_uint64 * len(values))(*values)


def check(code: Path, file: Path, weights: Weights) -> None:
    library = ctypes.CDLL(str(code.resolve()))
    content = align(file.read_bytes())
    workspace, state = align(bytes(library.m_workspace_bytes(1))), align(bytes(library.m_state_bytes()))
    sizes = words(0)
    extras = words(48, ctypes.addressof(sizes), 0, 0, content.ctypes.data, file.stat().st_size)
    context = words(workspace.ctypes.data, workspace.size, state.ctypes.data, 0, 0, ctypes.addressof(extras))
    assert library.m_init(context) == 0

    def expect(run: Any, x: np.ndarray, expected: np.ndarray) -> None:
        y = np.zeros(expected.shape, "f")
        assert run(words(x.ctypes.data), words(y.ctypes.data), context) == 0
        np.testing.assert_allclose(y, expected, rtol=2e-5, atol=2e-5 * np.abs(expected).mean())

    image = draw(1, 14, 14, WIDTH)
    expect(library.m_image_run, image, compute_image(weights, image))
    for sizes[0] in (1, 7, 40):
        x = draw(sizes[0], WIDTH)
        expect(library.m_rows_run, x, compute_rows(weights, x))


for kind in ("variables", "frozen"):
    versions = {Path(f"{kind}-fresh"): get_fresh(), Path(f"{kind}-trained"): get_trained()}
    for folder, values in versions.items():
        write(values, folder, kind == "frozen")
        options = ["--signature", "rows,image", "--feed", f"x=1..40x{WIDTH}", "--external-weights"]
        subprocess.run(["xlac", folder, *options, "-o", folder / "m.so"], check=True)
    for folder, values in versions.items():
        check(Path(f"{kind}-fresh/m.so"), folder / "m.weights", values)
