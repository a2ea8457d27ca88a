"""Starts the benchmark's child processes, and turns their failures into one line."""

import contextlib
import os
import re
import signal
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from types import TracebackType
from typing import IO

MAX_REASON = 240
REASON_MARK = "bench: reason: "

ENVIRONMENT = {
    "TF_CPP_MIN_LOG_LEVEL": "2",
    "TF_ENABLE_ONEDNN_OPTS": "0",
    "ORT_DISABLE_TELEMETRY": "1",
    # numpy's idle pool would share the cores with the runner.
    "OPENBLAS_NUM_THREADS": "1",
}


class BenchError(Exception):
    """Something could not be done. For a runner and a model, the message is the result."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        # That of the process that failed, if one did.
        self.status = status


def one_line(text: str) -> str:
    """Without the folders of absolute paths, since results are for publishing."""
    return re.sub(r"(?<![\w./:-])/(?:[\w.+-]+/)+", "", " ".join(text.split()))[:MAX_REASON]


def explain_exceptions() -> None:
    """In a child, ends the output of an uncaught exception with the line that the parent records."""

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        traceback.print_exception(error)
        # MLIR's diagnostics bury the cause among locations.
        diagnostic = re.search(r":\d+: error: (.*)", str(error))
        print(REASON_MARK + (one_line(diagnostic[1] if diagnostic else str(error)) or kind.__name__), file=sys.stderr)

    sys.excepthook = report


def reason(status: int, output: str) -> str:
    lines = output.strip().splitlines()
    telling = [line for line in lines if line.startswith(REASON_MARK)] or [line for line in lines if "error:" in line]
    text = one_line((telling or lines[-1:] or [f"status {status}"])[0].removeprefix(REASON_MARK))
    return f"crashed ({signal.strsignal(-status)}): {text}" if status < 0 else text


def call(*command: str | Path) -> str:
    """Returns all that the command printed."""
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
    if result.returncode:
        raise BenchError(reason(result.returncode, result.stdout))
    return result.stdout


def all_cores() -> list[int]:
    return sorted(os.sched_getaffinity(0))


def last_cores(count: int) -> list[int]:
    return all_cores()[-count:]


def pinned(command: Sequence[object], cores: Sequence[int]) -> list[str]:
    return ["taskset", "-c", ",".join(map(str, cores)), *map(str, command)]


class Child:
    def __init__(self, process: subprocess.Popen[str], log: IO[str]) -> None:
        self.process, self.log = process, log

    def failure(self) -> BenchError:
        status = self.process.wait()
        self.log.seek(0)
        return BenchError(reason(status, self.log.read()), status)

    def finish(self, timeout: float) -> str:
        """Returns its standard output."""
        try:
            output, _ = self.process.communicate(timeout=timeout)
        except subprocess.TimeoutExpired:
            raise BenchError(f"not done in {timeout:g} s") from None
        if self.process.returncode:
            raise self.failure()
        return output


@contextlib.contextmanager
def started(command: Sequence[object], cores: Sequence[int], variables: Mapping[str, str] = {}) -> Iterator[Child]:
    """A process on the given cores. It ends with the block, and so do its own children."""
    with (
        tempfile.TemporaryFile("w+", errors="replace") as log,
        subprocess.Popen(
            pinned(command, cores),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            errors="replace",
            env={**os.environ, **ENVIRONMENT, **variables},
            start_new_session=True,
        ) as process,
    ):
        try:
            yield Child(process, log)
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
