"""The process that holds TensorFlow and the compiled models. It answers in lines of JSON.

It first lists the cases. For each line `NAME SCALE` it then runs that case in TensorFlow and answers, and after another
line it compiles, checks and times the case and answers again. So whoever reads knows which of the two has crashed.
"""

import dataclasses
import importlib
import json
import math
import os
import shutil
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

from ...compare import Array, mismatch
from .. import processes
from ..processes import BenchError
from ..runners import Runner
from ..runners.__main__ import timed
from . import SCALES
from .cases import Case, build
from .families import FAMILIES
from .report import Timing
from .runners import load_tensorflow, load_xlac, plain

SAMPLES = 4
SAMPLE_SECONDS = 0.008
# No further sample is started after this long.
ENOUGH_SECONDS = 0.2


def least_times(runners: Sequence[Runner]) -> list[float]:
    """The seconds of one run of each. They take turns, so that the machine's drift meets all alike."""
    start = time.perf_counter()
    least = [timed(runner, 1) for runner in runners]
    for _ in range(SAMPLES):
        if time.perf_counter() - start > ENOUGH_SECONDS:
            break
        for i, runner in enumerate(runners):
            count = math.ceil(SAMPLE_SECONDS / least[i])
            least[i] = min(least[i], timed(runner, count) / count)
    return least


def bound(inputs: Sequence[Array], outputs: Sequence[Array]) -> int:
    """Twice what the case needs. With text that is the longest string, and otherwise the longest axis of an output."""
    lengths = [len(text) for array in (*inputs, *outputs) if array.dtype.kind in "SO" for text in array.flat]
    return 2 * max(lengths or [size for array in outputs for size in array.shape], default=1)


class Trial:
    """One case at one size."""

    def __init__(self, case: Case) -> None:
        self.case, self.model = case, build(case)
        self.tensorflow = load_tensorflow(self.model)
        self.tensorflow.run(1)
        self.expected = self.tensorflow.outputs()
        self.options = [word for name in self.model.fetches for word in ("--fetch", name)]
        if self.model.initializers:
            self.options.append("--initialize-variables")
        if case.bound:
            self.options += ["--bound", case.bound]

    def compile(self, xlac: str, folder: Path) -> float:
        feeds = [word for name in self.model.feeds for word in ("--feed", name)]
        start = time.perf_counter()
        try:
            processes.call(xlac, folder / "model.pb", *feeds, *self.options, "-o", folder / "model.so")
        except BenchError as error:
            if "bound" not in str(error) or "--bound" in self.options:
                raise
            self.options += ["--bound", str(bound(self.model.inputs, self.expected))]
            return self.compile(xlac, folder)
        return time.perf_counter() - start

    def keep(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "model.pb").write_bytes(self.model.graph_def.SerializeToString())
        for name, value in zip(self.model.feeds, self.model.inputs, strict=True):
            np.save(folder / f"{name}.npy", plain(value))
        feeds = [f"--feed {name}={name}.npy" for name in self.model.feeds]
        (folder / "arguments").write_text(" ".join(["model.pb", *feeds, *self.options]) + "\n")

    def race(self, xlac: str, folder: Path, kept: Path | None) -> dict[str, Any]:
        folder.mkdir()
        (folder / "model.pb").write_bytes(self.model.graph_def.SerializeToString())
        try:
            seconds = self.compile(xlac, folder)
            compiled = load_xlac(folder / "model.so", self.model)
        finally:
            shutil.rmtree(folder)
            if kept:
                self.keep(kept)
        compiled.run(1)
        problem = None
        if self.case.allowed is not None:
            problem = mismatch(compiled.outputs(), self.expected, self.case.allowed, per_element=False)
        ours, theirs = least_times([compiled, self.tensorflow])
        timing = dataclasses.asdict(Timing(ours, theirs, seconds))
        return {"timing": timing, "problem": problem and f"wrong result: {problem}"}


def main() -> None:
    processes.explain_exceptions()
    # TensorFlow prints to standard output.
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    xlac, scratch, *keep = sys.argv[1:]

    def answer(**fields: Any) -> None:
        print(json.dumps(fields), file=answers)

    families = {name: importlib.import_module(f"{__package__}.families.{name}").cases for name in FAMILIES}
    cases = {(case.name, scale): case for family in families.values() for scale in SCALES for case in family(scale)}
    answer(**{name: [case.name for case in family(1)] for name, family in families.items()})

    while line := sys.stdin.readline():
        name, scale = line.split()
        label = f"{name}-{scale}"
        try:
            trial = Trial(cases[name, int(scale)])
        except Exception as error:
            # TensorFlow's messages start with a stack trace, and its exceptions share no base class.
            lines = [line for line in str(error).splitlines() if line.strip() and "[[" not in line]
            answer(problem=processes.one_line(lines[-1] if lines else repr(error)))
            continue
        answer(ops=sorted(trial.model.ops))
        sys.stdin.readline()
        try:
            answer(**trial.race(xlac, Path(scratch, label), Path(keep[0], label) if keep else None))
        except BenchError as error:
            answer(problem=str(error))


if __name__ == "__main__":
    main()
