"""Writes cases of one gather into the given folder. Only b_right and f_noisy expect what the model computes."""

import sys
from pathlib import Path

import numpy as np

from xlac_dev.cases import write_case
from xlac_dev.graphdef.graph import FLOAT, INT32, Graph
from xlac_dev.graphdef.writer import to_bytes

graph = Graph()
graph.named("table", "Placeholder", dtype=FLOAT)
graph.named("indices", "Placeholder", dtype=INT32)
graph.named("Gather", "Gather", "table", "indices")
# Unseeded, and within the tolerance.
noise = graph.node("RandomUniform", graph.node("Shape", "Gather"), dtype=FLOAT)
graph.named("noisy", "AddV2", "Gather", graph.node("Mul", noise, graph.scalar(1e-4)))

CASES = {
    "a_fails": ([0, 1, 4], [1, 2, 0]),
    "b_right": ([0, 1, 3], [1, 2.0001, np.nan]),
    "c_inexact": ([0, 1, 2], [1, 2.00095, 3]),
    "d_not_a_number": ([0, 1, 3], [1, 2, 3]),
    "e_other_size": ([0, 1, 2], [1]),
    "f_noisy": ([0, 1, 2], [1, 2, 3]),
}

for name, (indices, expected) in CASES.items():
    feeds = [("table", np.float32([1, 2, 3, np.nan])), ("indices", np.int32(indices))]
    fetches = [("noisy" if name == "f_noisy" else "Gather", np.float32(expected))]
    write_case(Path(sys.argv[1]) / name, to_bytes(graph), feeds, fetches, tolerance=1e-4)
