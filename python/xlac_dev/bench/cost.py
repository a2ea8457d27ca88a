"""Compares the predictions of `xlac cost` with the times of `xlac bench`. See docs/internals/benchmark.md."""

import json
import math
import os
import statistics
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import processes
from .cases import Case
from .processes import BenchError


def read_json(*command: str | Path) -> Any:
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if result.returncode:
        raise BenchError(processes.reason(result.returncode, result.stderr))
    return json.loads(result.stdout)


def ask_tensorflow(python: Path, device: Path, threads: int, cases: Sequence[Case]) -> dict[str, float]:
    """Seconds by the name of the case, for those that TensorFlow's estimator takes."""
    command = [python, "-m", "xlac_dev.bench.grappler", device, str(threads), *(case.folder for case in cases)]
    result = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, env=os.environ | processes.ENVIRONMENT
    )
    if result.returncode:
        raise BenchError(processes.reason(result.returncode, result.stderr))
    seconds: dict[str, float] = json.loads(result.stdout)
    return seconds


def summary(ratios: Sequence[float]) -> str:
    """Of predicted over measured times."""
    if not ratios:
        return "no models"
    median = statistics.median(abs(ratio - 1) for ratio in ratios)
    worst = max(max(ratio, 1 / ratio) if ratio else math.inf for ratio in ratios)
    close = sum(0.5 <= ratio <= 2 for ratio in ratios)
    return f"median error {median:.0%}, worst {worst:.2f}x, {close} of {len(ratios)} within 2x"


@dataclass
class Times:
    """Of one model, in each round."""

    predicted: list[float] = field(default_factory=list)
    measured: list[float] = field(default_factory=list)
    mark: str = ""
    problem: str = ""


@dataclass
class Comparison:
    xlac: Path
    threads: int
    seconds: float
    least: bool

    def add_round(self, case: Case, device: Path, times: Times) -> None:
        arguments = [*case.xlac_arguments(), f"--threads={self.threads}", "--json"]
        try:
            predicted = read_json(self.xlac, "cost", f"--device={device}", *arguments)
            timing = read_json(self.xlac, "bench", f"--seconds={self.seconds}", *arguments)
        except BenchError as error:
            times.problem = str(error)
            return
        times.predicted.append(predicted["total_seconds"])
        times.measured.append(timing["min_seconds" if self.least else "median_seconds"])
        times.mark = "?" if predicted["inaccurate"] else ""

    def run(self, cases: Sequence[Case], rounds: int, tensorflow: Path | None) -> None:
        times = {case.name: Times() for case in cases}
        with tempfile.TemporaryDirectory() as scratch:
            device = Path(scratch, "xlac/host.json")
            for _ in range(rounds):
                # The user's own calibration stays as it is.
                read_json("env", f"XDG_CACHE_HOME={scratch}", self.xlac, "cost", "--calibrate")
                for case in cases:
                    self.add_round(case, device, times[case.name])
            report(times, ask_tensorflow(tensorflow, device, self.threads, cases) if tensorflow else {})


def report(models: dict[str, Times], estimates: dict[str, float]) -> None:
    ours, theirs = [], []
    print("| Model | Measured (us) | Predicted (us) | Ratio | TensorFlow's ratio |\n|---|---|---|---|---|")
    for name, times in models.items():
        if times.problem:
            print(f"| {name} | - | - | - | {times.problem} |")
            continue
        predicted, measured = statistics.median(times.predicted), statistics.median(times.measured)
        ours.append(predicted / measured)
        other = "-"
        if name in estimates:
            theirs.append(estimates[name] / measured)
            other = f"{theirs[-1]:.2f}"
        print(f"| {name} | {measured * 1e6:.3f} | {predicted * 1e6:.3f}{times.mark} | {ours[-1]:.2f} | {other} |")
    print(f"\nxlac: {summary(ours)}")
    if estimates:
        print(f"TensorFlow: {summary(theirs)}")
