"""Writes cases of one gather into the given folder. Only b_right and f_noisy expect what the model computes."""

import json
import sys
from pathlib import Path

import numpy as np

from xlac_dev.graphdef.graph import FLOAT, INT32, Graph
from xlac_dev.graphdef.writer import write

graph = Graph()
graph.named("table", "Placeholder", dtype=FLOAT)
graph.named("indices", "Placeholder", dtype=INT32)
graph.named("Gather", "Gather", "table", "indices")
# Unseeded, and within the tolerance.
noise = graph.node("RandomUniform", graph.node("Shape", "Gather"), dtype=FLOAT)
graph.named("noisy", "AddV2", "Gather", graph.node("Mul", noise, graph.scalar(1e-4)))

SPEC = {
    "model": "model.pbtxt",
    "feeds": [{"name": "table", "file": "table.npy"}, {"name": "indices", "file": "indices.npy"}],
    "tolerance": 1e-4,
}
CASES = {
    "a_fails": ([0, 1, 4], [1, 2, 0]),
    "b_right": ([0, 1, 3], [1, 2.0001, np.nan]),
    "c_inexact": ([0, 1, 2], [1, 2.00095, 3]),
    "d_not_a_number": ([0, 1, 3], [1, 2, 3]),
    "e_other_size": ([0, 1, 2], [1]),
    "f_noisy": ([0, 1, 2], [1, 2, 3]),
}

for name, (indices, expected) in CASES.items():
    folder = Path(sys.argv[1]) / name
    folder.mkdir()
    write(graph, folder / "model.pbtxt")
    fetch = {"name": "noisy" if name == "f_noisy" else "Gather", "file": "expected.npy"}
    (folder / "case.json").write_text(json.dumps(SPEC | {"fetches": [fetch]}))
    np.save(folder / "table.npy", np.float32([1, 2, 3, np.nan]))
    np.save(folder / "indices.npy", np.int32(indices))
    np.save(folder / "expected.npy", np.float32(expected))
