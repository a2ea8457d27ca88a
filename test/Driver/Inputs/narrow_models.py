"""narrow_models.py FOLDER

Writes models whose errors from rounding are known, and inputs for them. Next to 1, a step of bf16 is 2^-7. So it makes
1 of the weight 1 + 2^-k for any k over 7, and a layer of such weights has a relative error of 1 / (2^k + 1).
"""

import sys
from pathlib import Path

import numpy as np

from xlac_dev.compare import Array
from xlac_dev.graphdef.graph import FLOAT, INT32, INT64, Graph
from xlac_dev.graphdef.writer import write

WIDTH = 64
folder = Path(sys.argv[1])
random = np.random.default_rng(0)


def signs(k: float) -> Array:
    return random.choice([-1, 1], (WIDTH, WIDTH)) * (1 + 2.0**-k)


def normal() -> Array:
    return random.normal(0, WIDTH**-0.5, (WIDTH, WIDTH))


def constant(graph: Graph, values: Array) -> str:
    return graph.constant(FLOAT, values.shape, values.ravel().tolist())


def multiply(graph: Graph, name: str, x: str, weights: Array) -> str:
    return graph.named(name, "MatMul", x, constant(graph, weights), T=FLOAT)


def write_chain() -> None:
    """Its last layer is too small to be rounded."""
    graph = Graph()
    x = graph.input(FLOAT, [4, WIDTH])
    for name, k in ("fine", 10), ("exact", np.inf), ("coarse", 9):
        x = multiply(graph, name, x, signs(k))
    graph.named("y", "Identity", multiply(graph, "small", x, normal()[:, :4]), T=FLOAT)
    write(graph, folder / "chain.pb")


def write_tie() -> None:
    """In one row of four, rounding makes the two greatest elements equal, and so the first of them wins."""
    table = np.zeros((WIDTH, WIDTH))
    table[:, 0], table[3, 1] = 1, 1 + 2.0**-9
    graph = Graph()
    rows = graph.node("Gather", constant(graph, table), graph.input(INT32, [4]), Tparams=FLOAT, Tindices=INT32)
    graph.named("best", "ArgMax", rows, graph.integer(1), T=FLOAT, Tidx=INT32, output_type=INT64)
    write(graph, folder / "tie.pb")


def write_table() -> None:
    """Padded indices are clamped to the first and the last row, which round worse than the others."""
    table = signs(10)
    table[[0, -1]] = 1 + 2.0**-8
    graph = Graph()
    ids = graph.named("ids", "Placeholder", dtype=INT32)
    graph.named("rows", "Gather", constant(graph, table), ids, Tparams=FLOAT, Tindices=INT32)
    write(graph, folder / "table.pb")


def write_deep() -> None:
    """Compiled code and the interpreter round tanh differently, which flips some of its many codes."""
    graph = Graph()
    x = graph.named("x", "Placeholder", dtype=FLOAT)
    for i in range(6):
        x = graph.apply("Tanh", multiply(graph, f"layer{i}", x, 2 * normal()))
    graph.named("y", "Identity", x, T=FLOAT)
    graph.named("best", "ArgMax", x, graph.integer(1), T=FLOAT, Tidx=INT32, output_type=INT64)
    write(graph, folder / "deep.pb")
    (folder / "samples").mkdir()
    np.save(folder / "samples/in0.npy", random.uniform(-1, 1, (3, 5, WIDTH)).astype(np.float32))


def write_trained() -> None:
    """As from quantisation-aware training, and with a head that shares its weights with the embedding."""
    graph = Graph()
    table = normal()
    ids = graph.input(INT32, [512])
    x = graph.named("embedding", "Gather", constant(graph, table), ids, Tparams=FLOAT, Tindices=INT32)
    x = graph.apply("Tanh", multiply(graph, "first", x, normal()))
    x = graph.node("FakeQuantWithMinMaxArgs", x, min=-1.0, max=1.0)
    x = multiply(graph, "trained", x, normal())
    graph.named("head", "MatMul", x, constant(graph, table), T=FLOAT, transpose_b=True)
    write(graph, folder / "trained.pb")


folder.mkdir(parents=True, exist_ok=True)
write_chain()
write_tie()
write_table()
write_deep()
write_trained()
np.save(folder / "ids.npy", np.arange(1, 5, dtype=np.int32))
for name, weights in ("COARSE", signs(9)), ("FINE", signs(10)):
    for file in folder.glob("*.mlir"):
        file.write_text(file.read_text().replace(name, f'dense<"0x{weights.astype(np.float32).tobytes().hex()}">'))
