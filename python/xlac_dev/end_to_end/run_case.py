"""Runs one recorded case through xlac and compares the outputs with the recorded ones."""

import argparse
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from ..cases import Case
from ..compare import Array, strict_difference
from . import CALLER

# Far above what any case needs; it turns a deadlock into a failure.
TIMEOUT_SECONDS = 300
WORD_BYTES = 8


def execute(*command: object) -> str:
    words = [str(word) for word in command]
    result = subprocess.run(words, stdout=subprocess.PIPE, text=True, timeout=TIMEOUT_SECONDS)
    if result.returncode:
        sys.exit(f"status {result.returncode} from: {shlex.join(words)}")
    return result.stdout


def run_in_xlac(case: Case, scratch: Path, options: list[str]) -> list[Array]:
    """Unlike the linked ways, this compiles for the whole ranges of the case's sizes."""
    files = zip(case.feeds, case.input_files, strict=True)
    values = [f"--feed={name}={file}" for name, file in files if name in case.shapes]
    execute("xlac", "run", *case.xlac_arguments(with_ranges=True), *values, *options, "--out-dir", scratch)
    return [np.load(scratch / f"out{i}.npy") for i in range(len(case.fetches))]


def caller_arguments(kind: str, like: Array, file: Path) -> list[object]:
    """What caller.c takes for one tensor. `kind` is "in" or "out"."""
    if like.dtype.kind == "S":
        return [f"text-{kind}", 2 * WORD_BYTES * like.size, WORD_BYTES, file]
    return [kind, like.nbytes, like.dtype.alignment, file]


def to_raw(tensor: Array) -> bytes:
    if tensor.dtype.kind != "S":
        return tensor.tobytes()
    return b"".join(len(text).to_bytes(WORD_BYTES, "little") + text for text in tensor.flat)


def read_raw(file: Path, like: Array) -> Array:
    if like.dtype.kind != "S":
        return np.frombuffer(file.read_bytes(), like.dtype).reshape(like.shape)
    with file.open("rb") as stream:
        texts = [stream.read(int.from_bytes(stream.read(WORD_BYTES), "little")) for _ in range(like.size)]
    return np.array(texts, "S").reshape(like.shape)


def call(case: Case, scratch: Path, caller: list[str], threads: int) -> list[Array]:
    words: list[object] = [threads]
    for i, tensor in enumerate(case.inputs):
        (scratch / f"in{i}.raw").write_bytes(to_raw(tensor))
        words += caller_arguments("in", tensor, scratch / f"in{i}.raw")
    for i, tensor in enumerate(case.expected):
        words += caller_arguments("out", tensor, scratch / f"out{i}.raw")

    tasks = int(execute(*caller, *words))
    if case.parallel and tasks != threads:
        sys.exit(f"the model used {tasks} of {threads} threads")
    return [read_raw(scratch / f"out{i}.raw", like) for i, like in enumerate(case.expected)]


def run_linked(case: Case, scratch: Path, options: list[str], cc: list[str], emulator: list[str]) -> list[Array]:
    model, program = scratch / "model.o", scratch / "caller"
    execute("xlac", *case.xlac_arguments(), *options, "-o", model)
    execute(*cc, "-Wall", "-Werror", f"-I{scratch}", CALLER, model, "-lm", "-o", program)
    serial, parallel = (call(case, scratch, [*emulator, str(program)], threads) for threads in (1, 2))
    if [x.tobytes() for x in serial] != [x.tobytes() for x in parallel]:
        sys.exit("one thread and two give different bits")
    return serial


def assemble(case: Case, scratch: Path, options: list[str], gpu: str) -> None:
    execute("xlac", *case.xlac_arguments(), *options, "--gpu", gpu, "-o", scratch / "model.ptx")
    execute("ptxas", "-arch", gpu, scratch / "model.ptx", "-o", scratch / "model.cubin")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to xlac.", allow_abbrev=False)
    parser.add_argument("case", type=Path, help="the folder that holds case.json")
    parser.add_argument("--link", type=shlex.split, metavar="CC", help="link an object with CC instead of `xlac run`")
    parser.add_argument("--emulator", type=shlex.split, default=[], help="runs the linked program")
    parser.add_argument("--assemble", metavar="GPU", help="only check that ptxas takes the PTX for this GPU")
    parser.add_argument("--scratch", type=Path, help="keep the intermediate files in this folder")
    args, options = parser.parse_known_args()

    case = Case(args.case)
    if case.has_strings and (args.assemble or "cuda-sim" in options):
        print("skipped, as a GPU takes no strings")
        return 0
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
    for name, got, want in zip(case.fetches, outputs, case.expected, strict=True):
        if problem := strict_difference(got, want, case.tolerance):
            print(f"{name}: {problem}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
