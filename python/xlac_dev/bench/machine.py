"""Describes this machine, and measures the limits of one of its cores."""

import functools
import json
import os
import platform
from pathlib import Path

from . import HERE, processes


@functools.cache
def processor() -> str:
    lines = Path("/proc/cpuinfo").read_text().split("\n\n")[0].splitlines()
    fields = {key.strip(): value.strip() for key, _, value in (line.partition(":") for line in lines)}
    # Virtual machines give one name to several generations.
    details = [f"{key} {fields[key]}" for key in ("cpu family", "model", "CPU part") if key in fields]
    return ", ".join([fields.get("model name", platform.machine()), *details])


def description() -> str:
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return f"{processor()}; {os.cpu_count()} CPUs, {memory:.0f} GiB, {platform.system()} {platform.machine()}"


def measure_limits(scratch: Path) -> dict[str, float]:
    """Operations a second at the FMA peak, and bytes a second read from each level of memory."""
    program = scratch / "limits"
    processes.call("cc", "-O2", "-march=native", "-ffp-contract=fast", HERE / "limits.c", "-o", program)
    limits: dict[str, float] = json.loads(processes.call(*processes.pinned([program], processes.last_cores(1))))
    return limits
