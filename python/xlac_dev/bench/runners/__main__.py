"""The process of one runner. It loads a model, checks it, and then times a turn for each line that it reads.

Given a file as its last argument, it saves the outputs there instead of checking them.
"""

import importlib
import os
import sys
import time
from pathlib import Path

import numpy as np

from ..cases import Case
from ..processes import BenchError, explain_exceptions
from . import Runner

SAMPLES = 3
# Long enough to hide the clock and the call from Python, and short enough that the machine seldom drifts in a pair.
MIN_SAMPLE_SECONDS = 0.02


def timed(runner: Runner, count: int) -> float:
    start = time.perf_counter()
    runner.run(count)
    return time.perf_counter() - start


def runs_per_sample(runner: Runner) -> int:
    # Some runtimes finish setting up in their second run.
    runner.run(1)
    count = 1
    while timed(runner, count) < MIN_SAMPLE_SECONDS:
        count *= 2
    return count


def main() -> None:
    explain_exceptions()
    # The runtimes print to standard output.
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)

    loader, case_folder, folder, threads, *saved = sys.argv[1:]
    module, function = loader.split(".")
    load = getattr(importlib.import_module(f".{module}", __package__), function)
    case = Case(Path(case_folder))
    if any(x.dtype.kind == "S" for x in [*case.inputs, *case.expected]):
        raise BenchError("the benchmark does not pass strings")

    start = time.perf_counter()
    runner = load(case, Path(folder), int(threads))
    runner.run(1)
    first_result = time.perf_counter() - start
    if saved:
        np.savez(saved[0], *runner.outputs())
    elif problem := case.mismatch(runner.outputs()):
        raise BenchError(f"wrong result: {problem}")
    count = runs_per_sample(runner)
    print(first_result, file=answers)

    for _ in sys.stdin:
        print(min(timed(runner, count) for _ in range(SAMPLES)) / count, file=answers)


if __name__ == "__main__":
    main()
