"""Measures how the time and memory of a compilation grow with a graph. See docs/internals/benchmark.md."""

import json
import random
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..graphdef import writer
from ..graphdef.graph import FLOAT, Graph
from . import processes
from .processes import BenchError


def executor(graph: Graph, depth: int, width: int, computes: bool) -> list[str]:
    """Each step joins some of the ready nodes into one, which makes up to `width` new ones ready."""
    generator = random.Random(0)
    x = graph.input(FLOAT, [])

    def join(nodes: Sequence[str]) -> str:
        if computes:
            return graph.node("Tanh", graph.node("AddN", *nodes))
        return graph.node("NoOp", *(f"^{node}" for node in nodes))

    # No two nodes are equal, and all reach the output.
    factors = [graph.scalar(generator.uniform(-1, 1)) for _ in range(width if computes else 0)]

    def fan_out(node: str) -> list[str]:
        count = generator.randint(1, width)
        if computes:
            return [graph.node(generator.choice(["Mul", "AddV2"]), node, c) for c in generator.sample(factors, count)]
        return [graph.node("NoOp", f"^{node}") for _ in range(count)]

    ready = fan_out(x)
    for _ in range(depth):
        generator.shuffle(ready)
        count = generator.randint(1, len(ready))
        ready = ready[count:] + fan_out(join(ready[:count]))
    return [join(ready) if computes else graph.node("Identity", x, f"^{join(ready)}")]


def chain(graph: Graph, length: int) -> list[str]:
    generator = random.Random(0)
    x, y = graph.input(FLOAT, [16]), graph.input(FLOAT, [16])
    for _ in range(length):
        x = graph.node(generator.choice(["AddV2", "Sub", "Mul", "Maximum"]), x, y)
    return [x]


def distinct_vectors(graph: Graph, count: int, size: int) -> list[str]:
    x = graph.input(FLOAT, [size])
    return [graph.node("Mul", x, graph.scalar(2 + i)) for i in range(count)]


def add_n(graph: Graph, count: int) -> list[str]:
    return [graph.node("AddN", *distinct_vectors(graph, count, 16))]


def concat(graph: Graph, count: int) -> list[str]:
    return [graph.node("ConcatV2", *distinct_vectors(graph, count, 16), graph.integer(0))]


def reductions(graph: Graph, count: int) -> list[str]:
    axis = graph.integer(0)
    return [graph.node("Sum", graph.input(FLOAT, [256]), axis) for _ in range(count)]


def unrolled_rnn(graph: Graph, steps: int) -> list[str]:
    generator = random.Random(0)
    w, u = (graph.constant(FLOAT, [64, 64], [generator.gauss(0, 0.1) for _ in range(64 * 64)]) for _ in range(2))
    inputs = graph.node("Unpack", graph.input(FLOAT, [steps, 1, 64]), num=steps)
    state = graph.input(FLOAT, [1, 64])
    for step in range(steps):
        sums = graph.node("AddV2", graph.node("MatMul", f"{inputs}:{step}", w), graph.node("MatMul", state, u))
        state = graph.node("Tanh", sums)
    return [state]


# Each takes a graph and a size, and returns the outputs. The number is the larger of its two sizes.
GRAPHS: dict[str, tuple[Callable[[Graph, int], list[str]], int]] = {
    "no_ops": (partial(executor, width=1024, computes=False), 1024),
    "scalars": (partial(executor, width=1024, computes=True), 1024),
    "scalars_deep": (partial(executor, width=32, computes=True), 8192),
    "scalars_wide": (partial(executor, width=8192, computes=True), 32),
    "chain": (chain, 100_000),
    "add_n": (add_n, 50_000),
    "concat": (concat, 50_000),
    "reductions": (reductions, 10_000),
    "unrolled_rnn": (unrolled_rnn, 1000),
}
# How often the smaller size is compiled before the larger, and again after it.
REPEATS = 3


@dataclass
class Cost:
    nodes: int
    seconds: float
    cpu_seconds: float
    megabytes: float


def write(name: str, size: int, model: Path) -> int:
    """Returns the number of nodes. The outputs are those that nothing reads."""
    graph = Graph()
    GRAPHS[name][0](graph, size)
    writer.write(graph, model)
    return len(graph.nodes)


def compile_graph(xlac: Path, name: str, size: int, model: Path) -> Cost:
    nodes = write(name, size, model)
    output = processes.call("time", "-f", "%e %U %S %M", xlac, model, "-o", model.with_suffix(".o"))
    elapsed, user, system, kilobytes = map(float, output.split()[-4:])
    return Cost(nodes, elapsed, user + system, kilobytes / 1e3)


def time_run(xlac: Path, model: Path) -> float:
    result = subprocess.run([xlac, "bench", model, "--json", "--seconds=0.2"], capture_output=True, text=True)
    if result.returncode:
        raise BenchError(processes.reason(result.returncode, result.stderr))
    return float(json.loads(result.stdout)["median_seconds"])


def report(xlac: Path, names: Sequence[str], shrink: int) -> None:
    print("| Graph | Nodes | Time (s) | CPU (s) | Memory (MB) | Run (ms) | Nodes, CPU and memory over a tenth's |")
    print("|---|--:|--:|--:|--:|--:|---|")
    with tempfile.TemporaryDirectory() as scratch:
        model, tenth = Path(scratch, "model.pb"), Path(scratch, "tenth.pb")
        for name in names:
            size = max(1, GRAPHS[name][1] // shrink)
            compile_tenth = partial(compile_graph, xlac, name, max(1, size // 10), tenth)
            # A shared machine's speed drifts, which one short compilation would not average out.
            tenths = [compile_tenth() for _ in range(REPEATS)]
            small, large = tenths[0], compile_graph(xlac, name, size, model)
            tenths += [compile_tenth() for _ in range(REPEATS)]
            work = large.cpu_seconds / statistics.mean(cost.cpu_seconds for cost in tenths)
            growth = (large.nodes / small.nodes, work, large.megabytes / small.megabytes)
            figures = f"{large.seconds:.1f} | {large.cpu_seconds:.1f} | {large.megabytes:.0f}"
            ratios = ", ".join(f"{ratio:.1f}" for ratio in growth)
            print(f"| {name} | {large.nodes} | {figures} | {time_run(xlac, model) * 1e3:.3f} | {ratios} |", flush=True)
