"""The process that does jobs on the GPU. supervisor.py starts it, and reads what it writes."""

import json
import lzma
import os
import shutil
import threading
import time
import traceback
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from .calling import check_scenario
from .check import check_case
from .device import Buffer, Device, DeviceError
from .jobs import PROBE, SANITIZERS, TIMINGS, Job
from .scenarios import SCENARIOS
from .timing import time_model

MARGIN_BYTES = 1024

open_device = cache(Device)


def end_with(supervisor: int) -> None:
    """Keeps a worker from holding the GPU after its supervisor was killed."""
    try:
        while True:
            os.kill(supervisor, 0)
            time.sleep(1)
    except ProcessLookupError:
        os._exit(1)


def do(job: Job, pack: ZipFile, scratch: Path, settings: dict[str, int]) -> Iterator[dict[str, Any]]:
    """Yields the parts of the job's result, each as soon as it is known."""
    if job == PROBE:
        Buffer(open_device(), 1, margin=0).free()
        yield {"device": open_device().description}
        return
    folder = scratch / job.folder
    if job.step in TIMINGS:
        library = folder / f"{job.variant}.so"
        if job.step == "time":
            folder.mkdir(parents=True, exist_ok=True)
            with lzma.open(pack.open(f"{job.folder}/{library.name}.xz")) as source, library.open("wb") as target:
                shutil.copyfileobj(source, target)
        yield from time_model(library, **settings)
        return
    # A library that an earlier job has loaded must not be written again.
    if not folder.exists():
        pack.extractall(scratch, [file for file in pack.namelist() if file.startswith(f"{job.folder}/")])
    # Margins would hide a buffer's ends from the sanitizer.
    margin, repeats = (0, 1) if job.step in SANITIZERS else (MARGIN_BYTES, 2)
    if job.folder.startswith("scenarios/"):
        scenario = SCENARIOS[folder.name]()
        yield {"problem": check_scenario(open_device(), folder / "model.so", scenario, job.variant, margin)}
    else:
        yield {"problem": check_case(open_device(), folder, margin, repeats)}


def work(pack: ZipFile, scratch: Path) -> None:
    """Adds a line to `results` whenever a job's result grows. Stops after an error, which may have ruined the GPU's
    context."""
    orders = json.loads((scratch / "orders").read_text())
    threading.Thread(target=end_with, args=[orders["supervisor"]], daemon=True).start()
    with (scratch / "results").open("a", buffering=1) as results:
        for fields in orders["jobs"]:
            print("{}", file=results)
            try:
                for part in do(Job(**fields), pack, scratch, orders["settings"]):
                    print(json.dumps(part), file=results)
            except Exception as error:
                if not isinstance(error, DeviceError):
                    traceback.print_exc()
                problem = str(error) if isinstance(error, DeviceError) else repr(error)
                print(json.dumps({"problem": problem, "finished": True}), file=results)
                return
            print(json.dumps({"finished": True}), file=results)
