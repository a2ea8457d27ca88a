"""Sends the cases to a worker one by one, and starts another worker when one crashes or hangs."""

import contextlib
import json
import select
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .. import processes
from ..processes import BenchError
from . import SCALES, report
from .report import Result, Timing

START_SECONDS = 300


class Worker:
    def __init__(self, python: Path, xlac: Path, keep: Path | None, timeout: float) -> None:
        self.python, self.xlac, self.keep, self.timeout = python, xlac, keep, timeout
        self.resources = contextlib.ExitStack()
        self.child: processes.Child | None = None

    def start(self) -> dict[str, list[str]]:
        """Returns the names of the cases in each family."""
        scratch = self.resources.enter_context(tempfile.TemporaryDirectory())
        command = [self.python, "-B", "-m", f"{__package__}.worker", self.xlac, scratch, *filter(None, [self.keep])]
        self.child = self.resources.enter_context(processes.started(command, processes.last_cores(1)))
        return self.answer(START_SECONDS)

    def close(self) -> None:
        self.resources.close()
        self.child = None

    def answer(self, timeout: float) -> dict[str, Any]:
        assert self.child and self.child.process.stdout
        if not select.select([self.child.process.stdout], [], [], timeout)[0]:
            raise BenchError(f"no answer in {timeout:g} s")
        if not (line := self.child.process.stdout.readline()):
            raise self.child.failure()
        return dict(json.loads(line))

    def ask(self, request: str) -> dict[str, Any]:
        if not self.child:
            self.start()
        assert self.child
        print(request, file=self.child.process.stdin, flush=True)
        try:
            return self.answer(self.timeout)
        except BenchError as error:
            self.close()
            return {"problem": str(error)}

    def measure(self, name: str) -> Result:
        result = Result(name)
        for scale in SCALES:
            answer = self.ask(f"{name} {scale}")
            if "problem" in answer:
                result.problems.append(f"TensorFlow at {scale}x: {answer['problem']}")
                break
            result.ops.update(answer["ops"])
            answer = self.ask("race")
            if answer["problem"]:
                result.problems.append(f"xlac at {scale}x: {answer['problem']}")
            if "timing" not in answer:
                break
            result.timings.append(Timing(**answer["timing"]))
        return result


def select_cases(families: dict[str, list[str]], words: Sequence[str]) -> list[str]:
    """A word is a family, a case, or an op with all its variants."""
    chosen = []
    for word in words or families:
        names = [name for names in families.values() for name in names if f"{name}_".startswith(f"{word}_")]
        if not (names := families.get(word, names)):
            raise BenchError(f"no case or family is called '{word}'; the families are {', '.join(families)}")
        chosen += names
    return list(dict.fromkeys(chosen))


def run(python: Path, xlac: Path, words: Sequence[str], keep: Path | None, timeout: float) -> bool:
    """Prints the results, and returns whether all cases ran and were right."""
    results = []
    with contextlib.closing(Worker(python, xlac, keep, timeout)) as worker:
        for name in select_cases(worker.start(), words):
            results.append(worker.measure(name))
            print(report.line(results[-1]), flush=True)
    print(f"\n{report.markdown(results)}")
    if not words:
        print(f"\n{report.coverage(results)}")
    return not any(result.problems for result in results)
