"""What there is to do with a pack, the most valuable first."""

import importlib.util
from collections.abc import Iterator
from dataclasses import dataclass
from zipfile import ZipFile

from ..zoo.models import BENCHMARKS
from .scenarios import SCENARIOS
from .variants import TOLERANCES, peer_variants, xlac_variants

TIMINGS = ("time", "peers")
SANITIZERS = ("memcheck", "racecheck", "synccheck")
STEPS = ("check", *TIMINGS, *SANITIZERS)
# A packed case lies in a numbered folder. This file beside it holds the name that reports give it.
NAME_FILE = "name.txt"


@dataclass(frozen=True)
class Job:
    step: str
    name: str
    # Where its files are in the pack.
    folder: str
    # The way to call a scenario, or who computes a timed model.
    variant: str = ""


# It only opens the GPU, and says what that is.
PROBE = Job("probe", "", "")


def missing_peers() -> list[str]:
    return [module for module in ("jax", "torch") if not importlib.util.find_spec(module)]


def list_checks(pack: ZipFile, step: str) -> Iterator[Job]:
    files = set(pack.namelist())
    for name, make in SCENARIOS.items():
        folder = f"scenarios/{name}"
        if f"{folder}/model.so" in files:
            # The sanitizers look at kernels, which are the same in every way.
            ways = make().ways if step == "check" else ["waiting"]
            yield from (Job(step, folder, folder, way) for way in ways)
    for file in sorted(files):
        folder, _, leaf = file.rpartition("/")
        if leaf == NAME_FILE:
            yield Job(step, pack.read(file).decode(), folder)


def list_timings(pack: ZipFile, step: str) -> Iterator[Job]:
    files, missing = set(pack.namelist()), missing_peers()
    for name, benchmark in BENCHMARKS.items():
        peers = [who for module, names in peer_variants(benchmark).items() if module not in missing for who in names]
        for precision in TOLERANCES:
            folder = f"benchmarks/{name}/{precision}"
            if packed := [who for who in xlac_variants(benchmark, precision) if f"{folder}/{who}.so.xz" in files]:
                for who in packed if step == "time" else peers:
                    yield Job(step, f"{name} ({precision})", folder, who)


def list_jobs(pack: ZipFile, step: str, only: str) -> list[Job]:
    return [job for job in (list_timings if step in TIMINGS else list_checks)(pack, step) if only in job.name]
