"""Feeds extreme values to the cases of a table, and checks the status and the outputs of each run.

    case NAME INPUT_TYPE OUTPUT_TYPE ELEMENT...
      VALUE...: OUTPUT...
      VALUE...: error

The model of the table's name has the tensors NAME/in and NAME/out. Each VALUE in turn takes the place of every `?`
in the input; the first is valid. A list that is too short for its type repeats. An error must name a node of the case.
A comment marks where xlac is meant to differ from TensorFlow.
"""

import argparse
import itertools
import math
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from xlac_dev.compare import strict_difference
from xlac_dev.end_to_end import CALLER
from xlac_dev.end_to_end.run_case import TIMEOUT_SECONDS, caller_arguments, execute, read_raw

# Cases in one model. More of them make fewer compilations, but each call of the linked program slower.
GROUP_SIZE = 16


def pack(type_name, words):
    dtype, dims = type_name.rstrip("]").split("[")
    shape = tuple(int(size) for size in dims.split(",") if size)
    numbers = itertools.islice(itertools.cycle(map(float if dtype[0] == "f" else int, words)), math.prod(shape))
    return np.array(list(numbers), dtype).reshape(shape)


@dataclass(frozen=True)
class Trial:
    case: str
    value: str
    input: np.ndarray
    # None where the run must fail.
    output: np.ndarray | None


@dataclass
class Case:
    good: list[Trial] = field(default_factory=list)
    bad: list[Trial] = field(default_factory=list)


def read_table(file):
    cases = []
    for block in file.read_text().split("\ncase ")[1:]:
        head, *rows = block.strip().splitlines()
        name, input_type, output_type, *elements = head.split()
        cases.append(case := Case())
        for row in rows:
            values, outputs = (part.split() for part in row.partition("#")[0].split(":"))
            output = None if outputs == ["error"] else pack(output_type, outputs)
            for value in values:
                feed = pack(input_type, [value if element == "?" else element for element in elements])
                (case.bad if output is None else case.good).append(Trial(name, value, feed, output))
    return cases


class Way:
    """Runs one trial for each of some cases at once, and collects what is wrong."""

    def __init__(self, model, folder, options):
        self.model, self.folder, self.options, self.problems = model, folder, options, []

    def select(self, trials):
        words = [self.model, *self.options]
        for trial in trials:
            file = self.folder / f"{trial.case}.npy"
            np.save(file, trial.input)
            words += ["--feed", f"{trial.case}/in={file}", "--fetch", f"{trial.case}/out"]
        return words

    def check(self, trials):
        result = subprocess.run(self.get_command(trials), capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
        bad = [trial for trial in trials if trial.output is None]
        if bad:
            names = "|".join(trial.case for trial in bad)
            is_right = result.returncode == self.failure and re.search(f"node '({names})/", result.stderr)
        else:
            is_right = result.returncode == 0
        if not is_right:
            self.report(bad or trials, f"status {result.returncode}: {result.stderr.strip()}")
        elif not bad:
            for i, trial in enumerate(trials):
                if problem := strict_difference(self.read_output(i, trial.output), trial.output, 0):
                    self.report([trial], problem)

    def report(self, trials, problem):
        culprits = ", ".join(f"{trial.case} with {trial.value}" for trial in trials)
        self.problems.append(f"{' '.join(self.options) or 'linked'}: {culprits}: {problem}")


class InXlac(Way):
    failure = 3

    def get_command(self, trials):
        return ["xlac", "run", *self.select(trials), "--out-dir", self.folder]

    def read_output(self, i, _):
        return np.load(self.folder / f"out{i}.npy")


class Linked(Way):
    """With caller.c, which puts every buffer before a page that faults."""

    failure = 1

    def build(self, trials, cc):
        self.valid, self.written = trials, {}
        execute("xlac", *self.select(trials), "-o", self.folder / "model.o")
        sources = [CALLER, self.folder / "model.o"]
        execute(*cc, f"-I{self.folder}", *sources, "-lm", "-o", self.folder / "caller")

    def get_command(self, trials):
        words = [self.folder / "caller", 2]
        for i, (trial, valid) in enumerate(zip(trials, self.valid, strict=True)):
            if self.written.get(i) is not trial:
                self.written[i] = trial
                (self.folder / f"in{i}.raw").write_bytes(trial.input.tobytes())
            for kind, tensor in ("in", trial.input), ("out", valid.output):
                words += caller_arguments(kind, tensor, self.folder / f"{kind}{i}.raw")
        return list(map(str, words))

    def read_output(self, i, like):
        return read_raw(self.folder / f"out{i}.raw", like)


def get_batches(lists):
    """Takes one trial from each list at a time. A list that has run out starts again."""
    lists = [trials for trials in lists if trials]
    return [[trials[i % len(trials)] for trials in lists] for i in range(max(map(len, lists), default=0))]


def check_linked(way, cases, cc):
    for first in range(0, len(cases), GROUP_SIZE):
        group = cases[first : first + GROUP_SIZE]
        valid = [case.good[0] for case in group]
        way.build(valid, cc)
        for trials in get_batches(case.good for case in group):
            way.check(trials)
        for i, case in enumerate(group):
            for trial in case.bad:
                way.check([*valid[:i], trial, *valid[i + 1 :]])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("table", type=Path)
    parser.add_argument("folder", type=Path, help="for intermediate files")
    parser.add_argument("--cc", type=shlex.split, default=["cc"])
    parser.add_argument("--cpu", help="of the linked program")
    parser.add_argument("--each", action="store_true", help="give every error a run of its own in every back end")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    model, cases = args.table.parent / "Inputs" / f"{args.table.stem}.pb", read_table(args.table)

    linked = Linked(model, args.folder, ["--cpu", args.cpu] if args.cpu else [])
    check_linked(linked, cases, args.cc)

    # These compile for every run, so they get fewer. The interpreter stops at the first error, but a GPU runs all its
    # kernels, and so meets the bad values of all cases at once.
    interpreter, simulator = (InXlac(model, args.folder, ["--backend", name]) for name in ("interpreter", "cuda-sim"))
    good = get_batches(case.good for case in cases)
    alone = [[trial] for case in cases for trial in (case.bad if args.each else case.bad[-1:])]
    for trials in good + alone:
        interpreter.check(trials)
    for trials in good + (alone if args.each else get_batches(case.bad for case in cases)):
        simulator.check(trials)
    sys.exit("\n".join(linked.problems + interpreter.problems + simulator.problems) or 0)


if __name__ == "__main__":
    main()
