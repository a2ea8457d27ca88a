"""Runs one recorded case through xlac and compares the outputs with TensorFlow's."""

from __future__ import annotations

import argparse
import json
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from . import CALLER
from .tensors import Tensor, difference

# Far above what any case needs; it turns a deadlock into a failure.
TIMEOUT_SECONDS = 300


@dataclass(frozen=True)
class Case:
    model: Path
    feeds: list[tuple[str, Path]]
    fetches: list[tuple[str, Path]]
    tolerance: float
    parallel: bool

    @staticmethod
    def load(folder: Path) -> Case:
        spec = json.loads((folder / "case.json").read_text())
        feeds, fetches = ([(t["name"], folder / t["file"]) for t in spec[key]] for key in ("feeds", "fetches"))
        return Case(folder / spec["model"], feeds, fetches, spec["tolerance"], spec["parallel"])

    def arguments(self) -> list[str]:
        words = [str(self.model)]
        for name, file in self.feeds:
            words += ["--feed", f"{name}={file}"]
        for name, _ in self.fetches:
            words += ["--fetch", name]
        return words

    def expected(self) -> list[Tensor]:
        return [Tensor.load(file) for _, file in self.fetches]


def execute(*command: object) -> str:
    words = [str(word) for word in command]
    result = subprocess.run(words, stdout=subprocess.PIPE, text=True, timeout=TIMEOUT_SECONDS)
    if result.returncode:
        sys.exit(f"status {result.returncode} from: {shlex.join(words)}")
    return result.stdout


def run_in_xlac(case: Case, scratch: Path, options: list[str]) -> list[Tensor]:
    execute("xlac", "run", *case.arguments(), *options, "--out-dir", scratch)
    return [Tensor.load(scratch / f"out{i}.npy") for i in range(len(case.fetches))]


def call(case: Case, scratch: Path, caller: list[str], threads: int) -> list[Tensor]:
    words: list[object] = [threads]
    for i, (_, file) in enumerate(case.feeds):
        tensor, raw = Tensor.load(file), scratch / f"in{i}.raw"
        raw.write_bytes(tensor.data)
        words += ["in", len(tensor.data), tensor.alignment, raw]
    outputs = [(tensor, scratch / f"out{i}.raw") for i, tensor in enumerate(case.expected())]
    for tensor, raw in outputs:
        words += ["out", len(tensor.data), tensor.alignment, raw]

    tasks = int(execute(*caller, *words))
    if case.parallel and tasks != threads:
        sys.exit(f"the model used {tasks} of {threads} threads")
    return [replace(tensor, data=raw.read_bytes()) for tensor, raw in outputs]


def run_linked(case: Case, scratch: Path, options: list[str], cc: list[str], emulator: list[str]) -> list[Tensor]:
    model, program = scratch / "model.o", scratch / "caller"
    execute("xlac", *case.arguments(), *options, "-o", model)
    execute(*cc, "-Wall", "-Werror", f"-I{scratch}", CALLER, model, "-lm", "-o", program)
    serial, parallel = (call(case, scratch, [*emulator, str(program)], threads) for threads in (1, 2))
    if serial != parallel:
        sys.exit("one thread and two give different bits")
    return serial


def assemble(case: Case, scratch: Path, options: list[str], gpu: str) -> None:
    execute("xlac", *case.arguments(), *options, "--gpu", gpu, "-o", scratch / "model.ptx")
    execute("ptxas", "-arch", gpu, scratch / "model.ptx", "-o", scratch / "model.cubin")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to xlac.", allow_abbrev=False)
    parser.add_argument("case", type=Path, help="the folder that holds case.json")
    parser.add_argument("--link", type=shlex.split, metavar="CC", help="link an object with CC instead of `xlac run`")
    parser.add_argument("--emulator", type=shlex.split, default=[], help="runs the linked program")
    parser.add_argument("--assemble", metavar="GPU", help="only check that ptxas takes the PTX for this GPU")
    parser.add_argument("--scratch", type=Path, help="keep the intermediate files in this folder")
    args, options = parser.parse_known_args()

    case = Case.load(args.case)
    with tempfile.TemporaryDirectory() as temporary:
        scratch = args.scratch or Path(temporary)
        scratch.mkdir(parents=True, exist_ok=True)
        if args.assemble:
            assemble(case, scratch, options, args.assemble)
            return 0
        if args.link:
            outputs = run_linked(case, scratch, options, args.link, args.emulator)
        else:
            outputs = run_in_xlac(case, scratch, options)

    status = 0
    for (name, _), got, want in zip(case.fetches, outputs, case.expected(), strict=True):
        if problem := difference(got, want, case.tolerance):
            print(f"{name}: {problem}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
