"""Runs graphs with xlac."""

import re
import shlex
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..compare import Array
from ..graphdef.writer import write
from .export import export
from .graph import Graph

TIMEOUT_SECONDS = 300

# Options of `xlac run`, and the flags in /proc/cpuinfo that they need.
WAYS = {
    "sse": ("--cpu x86-64", "sse2"),
    "avx2": ("--cpu x86-64-v3", "avx2 fma"),
    "avx512": ("--cpu x86-64-v4", "avx512f avx512bw avx512dq avx512vl"),
    "sse-4-threads": ("--cpu x86-64 --threads 4", "sse2"),
    "avx2-2-threads": ("--cpu x86-64-v3 --threads 2", "avx2 fma"),
    "host-3-threads": ("--threads 3", ""),
    "cuda-sim": ("--backend cuda-sim", ""),
    "interpreter": ("--backend interpreter", ""),
}
# Each pack of seeds runs in the next of these ways.
SCHEDULE = [
    *("sse", "avx2-2-threads", "cuda-sim", "avx512", "sse-4-threads", "cuda-sim", "avx2", "host-3-threads", "cuda-sim")
]
CPU_WAY = "host-3-threads"
"""One that every machine has."""
INTERPRETER = WAYS["interpreter"][0]


class RunError(Exception):
    """xlac or TensorFlow gave no results."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


def possible_ways() -> list[str]:
    info = Path("/proc/cpuinfo")
    flags = set(info.read_text().split() if info.exists() else [])
    return [way if flags.issuperset(WAYS[way][1].split()) else CPU_WAY for way in SCHEDULE]


def target_of(options: str) -> str:
    """The options that compile for the machine on which a run with `options` does."""
    return re.sub(r"--threads \d+|--backend interpreter", "", options).replace("--backend cuda-sim", "--target cuda")


def call(xlac: Path, words: Sequence[str], folder: Path) -> str:
    name = " ".join(["xlac", *re.findall(r"--(?:backend|cpu) \S+", " ".join(words))])
    try:
        done = subprocess.run([xlac, *words], cwd=folder, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        raise RunError(f"{name} did not finish") from None
    if status := done.returncode:
        raise RunError(f"{name} ended with status {status}: {done.stderr[:600].strip()}", status)
    return done.stdout


@dataclass
class Model:
    """Some graphs side by side in one GraphDef, since starting xlac costs as much as compiling a small graph."""

    graphs: Sequence[Graph]
    folder: Path

    def __post_init__(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        write(export(self.graphs), self.folder / "graph.pbtxt")
        feeds = {name: array for graph in self.graphs for name, array in graph.feeds.items()}
        self.arguments = ["graph.pbtxt", "--initialize-variables"]
        for i, (name, array) in enumerate(feeds.items()):
            np.save(self.folder / f"in{i}.npy", array)
            self.arguments.append(f"--feed={name}=in{i}.npy")
        self.arguments += [f"--fetch={x.name}" for graph in self.graphs for x in graph.fetches]
        if bound := max(graph.bound for graph in self.graphs):
            self.arguments.append(f"--bound={bound}")

    def commands(self, options: str) -> list[str]:
        """For a script: a run in the interpreter, and then one with `options`."""
        both = dict.fromkeys([INTERPRETER, options])
        return [f'{shlex.join(["xlac", "run", *self.arguments, *each.split()])} "$@"' for each in both]

    def call(self, xlac: Path, command: Sequence[str], options: str) -> str:
        return call(xlac, [*command, *self.arguments, *options.split()], self.folder)

    def load(self, stem: str) -> list[list[Array]]:
        """An array for each fetch of each graph."""
        paths = (self.folder / f"out/{stem}{i}.npy" for i in range(len(self.arguments)))
        return [[np.load(next(paths)) for _ in graph.fetches] for graph in self.graphs]

    def run(self, xlac: Path, options: str) -> list[list[Array]]:
        self.call(xlac, ["run", "--out-dir=out"], options)
        return self.load("out")

    def interpret(self, xlac: Path) -> tuple[list[list[Array]], list[list[Array]]]:
        """The results, and for each of their elements how far another right result may be from it."""
        self.call(xlac, ["run", "--out-dir=out", "--bounds"], INTERPRETER)
        return self.load("out"), self.load("bound")

    def legalize(self, xlac: Path, options: str) -> str:
        """The IR before any optimisation, for the machine that a run with `options` compiles for."""
        return self.call(xlac, ["--stop-after=legalize"], target_of(options))
