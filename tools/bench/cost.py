"""Compares the times that `xlac cost` predicts with those that `xlac bench` measures. See docs/cost.md."""

import json
import math
import os
import statistics
import subprocess
import tempfile
from collections.abc import Sequence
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
    command = [python, "-m", "bench.grappler", device, str(threads), *(case.folder for case in cases)]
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


def compare(
    xlac: Path, cases: Sequence[Case], threads: int, seconds: float, least: bool, tensorflow: Path | None
) -> None:
    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as scratch:
        # The user's own calibration stays as it is.
        read_json("env", f"XDG_CACHE_HOME={scratch}", xlac, "cost", "--calibrate")
        device = Path(scratch, "xlac/host.json")
        estimates = ask_tensorflow(tensorflow, device, threads, cases) if tensorflow else {}
        print("| Model | Measured (us) | Predicted (us) | Ratio | TensorFlow's ratio |\n|---|---|---|---|---|")
        for case in cases:
            arguments = [*case.xlac_arguments(), f"--threads={threads}", "--json"]
            try:
                predicted = read_json(xlac, "cost", f"--device={device}", *arguments)
                timing = read_json(xlac, "bench", f"--seconds={seconds}", *arguments)
            except BenchError as error:
                print(f"| {case.name} | - | - | - | {error} |", flush=True)
                continue
            measured = timing["min_seconds" if least else "median_seconds"]
            ours.append(predicted["total_seconds"] / measured)
            other = "-"
            if case.name in estimates:
                theirs.append(estimates[case.name] / measured)
                other = f"{theirs[-1]:.2f}"
            times = f"{measured * 1e6:.3f} | {predicted['total_seconds'] * 1e6:.3f}"
            mark = "?" if predicted["inaccurate"] else ""
            print(f"| {case.name} | {times}{mark} | {ours[-1]:.2f} | {other} |", flush=True)
    print(f"\nxlac: {summary(ours)}")
    if tensorflow:
        print(f"TensorFlow: {summary(theirs)}")
