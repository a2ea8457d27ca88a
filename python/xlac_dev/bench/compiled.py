"""Compiles a case with xlac, links it as a user would, and measures what that costs."""

import statistics
import time
from collections.abc import Sequence
from pathlib import Path

from . import HERE, processes
from .cases import Case

STARTS = 3


def build(
    xlac: Path, case: Case, folder: Path, timeout: float, with_ranges: bool = True, options: Sequence[str] = ()
) -> tuple[float, int]:
    """Writes model.so for runners/xlac.py. Returns the seconds that xlac took, and the bytes of its object."""
    folder.mkdir()
    code = folder / "model.o"
    command = [xlac, *case.xlac_arguments(with_ranges), *options, "-o", code]
    start = time.perf_counter()
    with processes.started(command, processes.all_cores()) as child:
        child.finish(timeout)
    seconds = time.perf_counter() - start
    flags = ["-O2", "-shared", "-fPIC", "-pthread", f"-I{folder}"]
    if case.ranges:
        flags.append(f"-DSIZES={','.join(map(str, case.sizes))}")
    processes.call("cc", *flags, HERE / "caller.c", code, "-lm", "-o", folder / "model.so")
    return seconds, code.stat().st_size


def start_up(case: Case, folder: Path, threads: int) -> tuple[float, int]:
    """The seconds from starting a C program to its first outputs, and the bytes of its workspace."""
    program = folder / "once"
    processes.call("cc", "-O2", f"-I{folder}", HERE / "once.c", folder / "model.so", "-o", program)
    command = processes.pinned([program, threads], processes.last_cores(threads))
    for value, file in zip(case.inputs, case.input_files, strict=True):
        command += [str(value.nbytes), str(file)]
    for value in case.expected:
        command += [str(value.nbytes), "-"]

    samples = []
    for _ in range(STARTS):
        start = time.clock_gettime(time.CLOCK_MONOTONIC)
        end, workspace = processes.call(*command).split()
        samples.append(float(end) - start)
    return statistics.median(samples), int(workspace)
