"""The results so far: a file that is whole at every moment, and a summary of it for people."""

import json
import threading
from collections.abc import Sequence
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from .jobs import STEPS, TIMINGS, Job
from .supervisor import Result

VERSION = 1
# The summary names so many failures of a step.
LISTED_FAILURES = 10
# Times can be compared only if these are the same.
CONDITIONS = ("device", "seed", "samples", "runs")


class ReportError(Exception):
    """A file that cannot serve as the report."""


def identify(result: Result) -> tuple[object, ...]:
    """A case is checked once, on whichever GPU. A model is timed again under other conditions."""
    keys = [field.name for field in fields(Job)]
    return tuple(result[key] for key in (*keys, *(CONDITIONS if result["step"] in TIMINGS else ())))


def cell(times: Result | None) -> str:
    return "{median:.2f} ({min:.2f}-{max:.2f})".format(**times) if times else "-"


class Report:
    def __init__(self, file: Path, pack: str) -> None:
        self.file, self.pack = file, pack
        self.conditions: dict[str, Any] = {}
        self.results: dict[tuple[object, ...], Result] = {}
        # The same as JSON, since the file is written thousands of times.
        self.lines: dict[tuple[object, ...], str] = {}
        # How many of the jobs that were asked for each step has yet to finish.
        self.left: dict[str, int] = {}
        # What this machine cannot do, and why.
        self.skipped: dict[str, str] = {}
        self.lock = threading.Lock()

    def load(self, file: Path) -> str:
        """Takes over what an earlier report holds, and returns the pack that it is of."""
        try:
            content = json.loads(file.read_text())
            if content["version"] != VERSION:
                raise ValueError
            for result in content["results"]:
                if not self.results.get(identify(result), {}).get("finished"):
                    self.keep(result)
            self.left, self.skipped = content["left"], content["skipped"]
            return str(content["pack"])
        except (ValueError, KeyError, TypeError):
            raise ReportError(f"{file} is no report of version {VERSION}; name another file") from None

    def save(self) -> None:
        head = {"version": VERSION, "pack": self.pack, "left": self.left, "skipped": self.skipped}
        entries = "".join(f"{json.dumps(key)}: {json.dumps(value)},\n" for key, value in head.items())
        results = ",\n".join(self.lines.values())
        draft = self.file.with_name(f"{self.file.name}.tmp")
        draft.write_text(f'{{\n{entries}"results": [\n{results}\n]}}\n')
        draft.replace(self.file)

    def keep(self, result: Result) -> None:
        key = identify(result)
        self.results[key], self.lines[key] = result, json.dumps(result)

    def label(self, job: Job) -> Result:
        return asdict(job) | {key: self.conditions[key] for key in (CONDITIONS if job.step in TIMINGS else ["device"])}

    def is_finished(self, job: Job) -> bool:
        return bool(self.results.get(identify(self.label(job)), {}).get("finished"))

    def record(self, job: Job, result: Result) -> None:
        with self.lock:
            self.left[job.step] -= result["finished"] and not self.is_finished(job)
            self.keep(self.label(job) | result)
            self.save()

    def failures(self) -> list[Result]:
        """Those of xlac's code."""
        return [result for result in self.results.values() if result["problem"] and result["step"] != "peers"]

    def print_checks(self, step: str) -> None:
        results = [result for result in self.results.values() if result["step"] == step and result["finished"]]
        failures = sorted((result for result in results if result["problem"]), key=identify)
        for result in failures[:LISTED_FAILURES]:
            print(f"FAILED {', '.join(filter(None, [result['name'], result['variant']]))}: {result['problem']}")
        if len(failures) > LISTED_FAILURES:
            print(f"and {len(failures) - LISTED_FAILURES} more, which are in {self.file}")
        if results:
            print(f"{step}: {len(results) - len(failures)} of {len(results)} passed")

    def print_table(self, rows: Sequence[Result]) -> None:
        line = "{:24} {:20} {:28} {:28} {:8} {}".format
        print("{device}; seed {seed}, {samples} samples of {runs} runs".format(**rows[0]))
        print(line("model", "computed by", "device us (min-max)", "call us (min-max)", "error", "").rstrip())
        names = [row["name"] for row in rows]
        for row in sorted(rows, key=lambda row: names.index(row["name"])):
            times = cell(row.get("device_us")), cell(row.get("call_us"))
            error = f"{row['error']:.1e}" if "error" in row else "-"
            note = row["problem"] or ("" if row["finished"] else "unfinished")
            print(line(row["name"], row["variant"], *times, error, note[:100]).rstrip())

    def print_summary(self) -> None:
        for step in STEPS:
            if step not in TIMINGS:
                self.print_checks(step)
        tables: dict[tuple[object, ...], list[Result]] = {}
        for result in self.results.values():
            if result["step"] in TIMINGS:
                tables.setdefault(tuple(result[key] for key in CONDITIONS), []).append(result)
        for rows in tables.values():
            self.print_table(rows)
        for what, why in self.skipped.items():
            print(f"{what}: skipped, as {why}")
        if left := ", ".join(f"{count} of {step}" for step, count in self.left.items() if count):
            print(f"jobs left: {left}; a run that resumes from {self.file} does them")
