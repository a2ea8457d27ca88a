"""Prints a binary GraphDef with a chain of TF1 conditionals, as many as the argument says."""

import sys

from xlac_dev.graphdef.graph import BOOL, FLOAT, Dims, Graph
from xlac_dev.graphdef.writer import to_bytes

graph = Graph()
for name, dtype in ("p", BOOL), ("m0", FLOAT):
    graph.named(name, "Placeholder", dtype=dtype, shape=Dims([]))
for i in range(1, int(sys.argv[1]) + 1):
    switch = graph.named(f"s{i}", "Switch", f"m{i - 1}", "p")
    graph.named(f"m{i}", "Merge", switch, graph.named(f"n{i}", "Neg", f"{switch}:1"))
sys.stdout.buffer.write(to_bytes(graph))
