"""Measures the cost of a call, compile times, the cache and batches. See docs/internals/benchmark.md."""

import json
import statistics
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from ..graphdef.graph import FLOAT, Graph
from ..graphdef.writer import write
from . import HERE, processes
from .cases import Case
from .processes import BenchError

MOST_ROWS = 256
BATCHES = (1, 2, 3, 5, 7, 11, 16, 23, 37, 64, 100, 191, 255, 256)


def time_call(xlac: Path, folder: Path) -> float:
    graph = Graph()
    total = graph.node("AddV2", graph.input(FLOAT, []), graph.input(FLOAT, []))
    write(graph, folder / "add.pb")
    result = processes.call(xlac, "bench", folder / "add.pb", f"--fetch={total}", "--json")
    return float(json.loads(result)["median_seconds"])


def time_compile(xlac: Path, case: Case, folder: Path, *options: str) -> float:
    start = time.perf_counter()
    processes.call(xlac, *case.xlac_arguments(), *options, "-o", folder / "model.o")
    return time.perf_counter() - start


def report_compiles(xlac: Path, cases: Sequence[Case], folder: Path) -> None:
    print("| Model | One core (s) | All cores (s) | From the cache (s) | Memory over file |\n|---|--:|--:|--:|--:|")
    cache = f"--cache-dir={folder / 'cache'}"
    for case in cases:
        first = ["time", "-f", "%M", str(xlac), *case.xlac_arguments(), cache, "-o", str(folder / "model.o")]
        files = filter(Path.is_file, [case.model, *case.model.rglob("*")])
        memory = 1024 * int(processes.call(*first).split()[-1]) / sum(file.stat().st_size for file in files)
        times = [
            statistics.median(time_compile(xlac, case, folder, *options) for _ in range(3))
            for options in (["-j1"], [], [cache])
        ]
        print(f"| {case.name} |", *(f"{figure:.2f} |" for figure in [*times, memory]), flush=True)


def compile_rows(xlac: Path, case: Case, rows: int | str, output: Path) -> None:
    feeds = [
        f"--feed={name}={'x'.join(map(str, [rows, *value.shape[1:]]))}"
        for name, value in zip(case.feeds, case.inputs, strict=True)
    ]
    others = [word for word in case.xlac_arguments() if not word.startswith("--feed=")]
    processes.call(xlac, *others, *feeds, "-o", output)


def report_batches(xlac: Path, cases: Sequence[Case], folder: Path) -> None:
    """The first dimension of every feed is taken to be the batch."""
    print(f"| Time of 1..{MOST_ROWS} over that of |", *(f"{rows} |" for rows in BATCHES))
    print("|---|" + "--:|" * len(BATCHES))
    for case in cases:
        try:
            compile_rows(xlac, case, f"1..{MOST_ROWS}", folder / "any.o")
        except BenchError as error:
            print(f"| {case.name} | {error} |")
            continue
        ratios = []
        for rows in BATCHES:
            compile_rows(xlac, case, rows, folder / "exact.o")
            sources = [HERE / "batch.cpp", folder / "any.o", folder / "exact.o"]
            processes.call("clang++-22", "-O1", f"-I{folder}", *sources, "-o", folder / "batch")
            ratios.append(float(processes.call(*processes.pinned([folder / "batch", rows], processes.last_cores(1)))))
        print(f"| {case.name} |", *(f"{ratio:.2f} |" for ratio in ratios), flush=True)


def report(xlac: Path, cases: Sequence[Case], batches: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        if batches:
            report_batches(xlac, cases, Path(scratch))
        else:
            print(f"A call that adds two scalars takes {time_call(xlac, Path(scratch)) * 1e9:.1f} ns.\n")
            report_compiles(xlac, cases, Path(scratch))
