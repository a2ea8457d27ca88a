"""Hands jobs to worker processes, since a fault on the GPU ruins its process, and holds them to the clock."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from .jobs import PROBE, Job

Result = dict[str, Any]
Recorder = Callable[[Job, Result], None]

POLL_SECONDS = 0.02
# A process that is stuck in the driver may not even die.
DYING_SECONDS = 1
# Of what a worker printed, a failure keeps so many characters from the start, and as many from the end.
KEPT_CHARACTERS = 1500
# The exit status with which compute-sanitizer is told to report findings.
FOUND_ERRORS = 9


class OutOfTimeError(Exception):
    """The budget is spent, or a signal has asked to stop."""


def excerpt(log: Path) -> str:
    text = log.read_text(errors="replace")
    return text if len(text) <= 2 * KEPT_CHARACTERS else f"{text[:KEPT_CHARACTERS]}\n...\n{text[-KEPT_CHARACTERS:]}"


def sanitizer_command(program: str, tool: str) -> list[str]:
    return [program, "--tool", tool, "--error-exitcode", str(FOUND_ERRORS)]


@dataclass
class Supervisor:
    pack: Path
    # The arguments of `time_model`.
    settings: dict[str, int]
    # The seconds that one job may take.
    timeout: float
    # On the monotonic clock.
    deadline: float

    def stop(self, *_: object) -> None:
        self.deadline = 0

    def check_clock(self) -> None:
        if time.monotonic() >= self.deadline:
            raise OutOfTimeError

    @contextmanager
    def start(self, scratch: Path, jobs: Sequence[Job], wrapper: Sequence[str]) -> Iterator[subprocess.Popen[bytes]]:
        orders = {"supervisor": os.getpid(), "settings": self.settings, "jobs": [asdict(job) for job in jobs]}
        (scratch / "orders").write_text(json.dumps(orders))
        command = [*wrapper, sys.executable, str(self.pack), "--worker", str(scratch)]
        with (scratch / "log").open("w") as log:
            process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, process_group=0)
        try:
            yield process
        finally:
            if process.poll() is None:
                with suppress(ProcessLookupError, subprocess.TimeoutExpired):
                    os.killpg(process.pid, signal.SIGKILL)
                    process.wait(DYING_SECONDS)

    def read(self, process: subprocess.Popen[bytes], file: Path) -> Iterator[Result]:
        """What the worker writes, until it ends or a job has taken too long."""
        unread, limit = b"", time.monotonic() + self.timeout
        with file.open("rb") as stream:
            while True:
                has_ended = process.poll() is not None
                *lines, unread = (unread + stream.read()).split(b"\n")
                for part in map(json.loads, lines):
                    if part.get("finished"):
                        limit = time.monotonic() + self.timeout
                    yield part
                if has_ended or time.monotonic() > limit:
                    return
                self.check_clock()
                time.sleep(POLL_SECONDS)

    def attempt(self, jobs: Sequence[Job], record: Recorder, wrapper: Sequence[str] = ()) -> tuple[int, bool]:
        """Runs one worker. Returns how many jobs have finished, at least one, and whether it ended well."""
        self.check_clock()
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            scratch = Path(folder)
            (scratch / "results").touch()
            results: list[Result] = []

            def update(part: Result) -> None:
                result = results[-1]
                result.update(part, seconds=round(time.monotonic() - began, 2))
                if result["problem"] and (output := excerpt(scratch / "log")):
                    result["output"] = output
                record(jobs[len(results) - 1], result)

            began = time.monotonic()
            with self.start(scratch, jobs, wrapper) as process:
                for part in self.read(process, scratch / "results"):
                    if not results or results[-1]["finished"]:
                        began = time.monotonic()
                        results.append({"finished": False, "problem": None})
                    update(part)
                status = process.poll()
            if status == 0 and results and results[-1]["finished"]:
                return len(results), True

            if status is None:
                problem = f"timed out after {self.timeout:g} seconds"
            elif wrapper and status == FOUND_ERRORS:
                problem = "compute-sanitizer found errors"
            else:
                problem = f"the worker ended with {status}"
            results = results or [{"problem": None}]
            update({"finished": True, "problem": results[-1]["problem"] or problem})
            return len(results), False

    def run(self, jobs: Sequence[Job], record: Recorder) -> None:
        while jobs:
            jobs = jobs[self.attempt(jobs, record)[0] :]

    def run_alone(self, job: Job, wrapper: Sequence[str]) -> Result:
        results: dict[Job, Result] = {}
        self.attempt([job], results.__setitem__, wrapper)
        return results[job]

    def probe(self, wrapper: Sequence[str] = ()) -> Result:
        return self.run_alone(PROBE, wrapper)

    def sanitize(self, jobs: Sequence[Job], record: Recorder, wrapper: Sequence[str]) -> None:
        """The sanitizer gives one verdict for a process. If that is bad, each job gets a process of its own."""
        results: dict[Job, Result] = {}
        count, has_ended_well = self.attempt(jobs, results.__setitem__, wrapper)
        if len(jobs) == 1 or (has_ended_well and count == len(jobs)):
            for job, result in results.items():
                record(job, result)
            return
        last, is_found = jobs[count - 1], False
        for job in jobs:
            result = self.run_alone(job, wrapper)
            is_found |= bool(result["problem"])
            if job == last and not is_found:
                # A finding that does not come again is a finding still.
                problem = f"{results[last]['problem']}, in a process with {count} cases, but not in any of them alone"
                result = results[last] | {"problem": problem}
            record(job, result)
