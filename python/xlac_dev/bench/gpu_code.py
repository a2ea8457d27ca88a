"""Judges GPU code by what can be seen without a GPU. See docs/internals/benchmark.md."""

import json
import re
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from . import processes
from .cases import Case
from .processes import BenchError


def longest_chain(launches: list[dict[str, Any]]) -> int:
    """How many launches must follow one another."""
    lengths: list[int] = []
    for index, launch in enumerate(launches):
        lengths.append(1 + max((lengths[earlier] for earlier in launch.get("after", range(index))), default=0))
    return max(lengths, default=0)


def assemble(ptx: Path, gpu: str) -> tuple[int, int]:
    """The most registers of any kernel, and the bytes of local memory of all, which include spills."""
    report = processes.call("ptxas", "-v", "-arch", gpu, ptx, "-o", ptx.with_suffix(".cubin"))
    registers = map(int, re.findall(r"Used (\d+) registers", report))
    return max(registers, default=0), sum(map(int, re.findall(r"(\d+) bytes stack frame", report)))


def excess(kernels: list[dict[str, Any]], count: str) -> str:
    """The mean weighs each kernel by the bytes of its operands and results."""
    ratios = [(kernel[count] / least, kernel["bytes"]) for kernel in kernels if (least := kernel[f"least_{count}"])]
    if not ratios:
        return "none"
    mean = sum(ratio * weight for ratio, weight in ratios) / sum(weight for _, weight in ratios)
    return f"{mean:.2f} ({max(ratios)[0]:.2f})"


def report(xlac: Path, cases: Sequence[Case], gpu: str, precision: str) -> None:
    if not shutil.which("ptxas"):
        raise BenchError("ptxas is not on the path; it comes with the CUDA toolkit")
    print("| Model | Launches | In a chain | Registers | Local bytes | Sectors (worst) | Passes (worst) |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for case in cases:
        arguments = [*case.xlac_arguments(), "--gpu", gpu, "--precision", precision]
        with tempfile.TemporaryDirectory() as scratch:
            ptx = Path(scratch, "model.ptx")
            processes.call(xlac, *arguments, "-o", ptx)
            launches = json.loads(ptx.with_suffix(".json").read_text())["launches"]
            registers, local = assemble(ptx, gpu)
        profile = processes.call(xlac, "bench", *arguments, "--backend=cuda-sim", "--seconds=0", "--profile", "--json")
        kernels = json.loads(profile[profile.index("{\n") :])["kernels"]
        figures = [len(launches), longest_chain(launches), registers, local]
        cells = [case.name, *map(str, figures), excess(kernels, "sectors"), excess(kernels, "passes")]
        print(f"| {' | '.join(cells)} |", flush=True)
