"""Checks the format, style and types of the sources. Run it as `tools/dev lint [FILE...]`.

A check that passes leaves a mark in the user's cache folder, named by a hash of the tool's version, its
arguments and every file it reads, and is not run again. The hash leaves out where the checkout is.
"""

from __future__ import annotations

import argparse
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from . import ROOT

BUILD = ROOT / "build"
MODEL_HEADERS = BUILD / "lint"
C_CONFIG = "--config-file=.clang-tidy-c"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "xlac" / "lint"

TIDY_OPTIONS = [
    "--quiet",
    "--checks=clang-diagnostic-*",
    f"--exclude-header-filter=^{BUILD}/",
    f"--load={BUILD}/lint/xlac-tidy-plugin.so",
]


def output_of(*command: str | Path) -> str:
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    if result.returncode:
        sys.exit(f"lint: failed: {shlex.join(map(str, command))}\n{result.stdout}{result.stderr}")
    return result.stdout


def portable(text: bytes) -> bytes:
    return text.replace(os.fsencode(ROOT) + b"/", b"")


@functools.cache
def fingerprint(file: Path) -> bytes:
    return hashlib.sha256(portable(os.fsencode(file) + b"\0" + file.read_bytes())).digest()


@functools.cache
def version(tool: tuple[str, ...]) -> str:
    return output_of(*tool, "--version")


@dataclass(frozen=True)
class Check:
    """One run of a tool, with all that its verdict depends on."""

    label: str
    tool: tuple[str, ...]
    arguments: Sequence[str | Path]
    inputs: Iterable[Path]

    def mark(self) -> Path:
        key = hashlib.sha256(version(self.tool).encode())
        key.update(portable(b"\0".join(map(os.fsencode, self.arguments))))
        key.update(b"".join(sorted({fingerprint(file) for file in self.inputs})))
        return CACHE / key.hexdigest()

    def run(self, mark: Path) -> bool:
        result = subprocess.run([*self.tool, *self.arguments], cwd=ROOT, capture_output=True, text=True)
        if result.returncode:
            print(f"FAILED {self.label}\n{result.stdout}{result.stderr}", flush=True)
            return False
        mark.touch()
        return True


@functools.cache
def project_files() -> list[Path]:
    """What git tracks or would track, which leaves out generated code."""
    names = output_of("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")
    return sorted({ROOT / name for name in names if (ROOT / name).is_file()})


@functools.cache
def named(*patterns: str) -> list[Path]:
    return [file for file in project_files() if any(map(file.match, patterns))]


@dataclass(frozen=True)
class Unit:
    """A source file that the build compiles."""

    target: str
    flags: list[str]


def read_units() -> dict[Path, Unit]:
    output_of("ninja", "-C", BUILD, "build.ninja")
    units = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        # CMake writes: compiler flags... -o object -c source
        _, *flags, _, target, _, _ = shlex.split(entry["command"])
        units[Path(entry["file"]).resolve()] = Unit(target, flags)
    return {file: units[file] for file in project_files() if file in units}


@functools.cache
def build(*targets: str) -> None:
    if subprocess.run(["cmake", "--build", BUILD, "--target", *targets]).returncode:
        sys.exit("lint: the sources must compile before clang-tidy can check them")


def read_includes(units: dict[Path, Unit]) -> dict[Path, set[Path]]:
    """Compiles the units, which also makes the generated and precompiled headers, and asks ninja what each read."""
    if not units:
        return {}
    targets = [unit.target for unit in units.values()]
    build(*targets)
    resolve = functools.cache(lambda name: (BUILD / name).resolve())
    records = output_of("ninja", "-C", BUILD, "-t", "deps", *targets).strip().split("\n\n")
    return {
        file: {resolve(line.strip()) for line in record.splitlines()[1:] if not line.endswith(".pch")}
        for file, record in zip(units, records, strict=True)
    }


def tidy(file: Path, flags: list[str], inputs: set[Path], *options: str) -> Check:
    return Check(
        f"clang-tidy {file.relative_to(ROOT)}",
        ("clang-tidy-22",),
        [*TIDY_OPTIONS, *options, file, "--", *flags],
        [file, *inputs, *named(".clang-tidy*", "tools/tidy-plugin/*")],
    )


@functools.cache
def generate_model_header(name: str, folder: Path, arguments: str) -> None:
    build("xlac")
    MODEL_HEADERS.mkdir(exist_ok=True)
    stem = MODEL_HEADERS / name
    outputs = ["-o", f"{stem}.o"]
    if arguments.startswith("tfcompile "):
        outputs = [f"--out_header={stem}.h", f"--out_object={stem}.o", f"--out_metadata_object={stem}.empty.o"]
    output_of("env", "-C", folder, BUILD / "bin/xlac", *arguments.split(), *outputs)


def find_model(file: Path, name: str) -> str:
    """What xlac makes the header `name` from: as a comment in `file` says, or MLIR beside it, or else the example."""
    if comment := re.search(rf"^//   xlac (.+) (-o {name}\.o|--out_header={name}\.h)$", file.read_text(), re.MULTILINE):
        return comment[1]
    source = file.with_name(f"{name}.mlir")
    return source.name if source.exists() else os.path.relpath(ROOT / "examples/digits/model.pb", file.parent)


def tidy_alone(file: Path) -> Check:
    """For what the build does not compile: examples, the programs of tests, and headers meant for users."""
    text = file.read_text()
    for name in re.findall(r'^#include "(\w+)\.h"', text, re.MULTILINE):
        if not file.with_name(f"{name}.h").exists():
            generate_model_header(name, file.parent, find_model(file, name))
    flags = ["-Wall", "-Wextra", "-Wno-unused-parameter", f"-I{ROOT}/include", f"-isystem{MODEL_HEADERS}"]
    options = []
    if file.suffix == ".cpp" or re.search(r"^(namespace|class) ", text, re.MULTILINE):
        build("xlac-generated")
        llvm_headers = output_of("llvm-config-22", "--includedir").strip()
        flags += ["-xc++", "-std=c++20", f"-isystem{llvm_headers}", f"-isystem{BUILD}/include"]
    else:
        flags += ["-xc", "-std=gnu11"]
        options.append(C_CONFIG)
    _, *includes = shlex.split(output_of("clang-22", *flags, "-M", file).replace("\\\n", " "))
    return tidy(file, flags, {Path(name).resolve() for name in includes}, *options)


def c_family_checks(files: list[Path]) -> Iterator[Check]:
    if not files:
        return
    units = read_units()
    build("xlac-tidy-plugin")
    headers = [file for file in files if file.suffix == ".h"]
    includes = read_includes(units if headers else {file: units[file] for file in files if file in units})

    # A header is checked as part of a source that includes it.
    sources = [file for file in files if file.suffix != ".h"]
    for header in headers:
        users = [file for file in includes if header in includes[file]]
        if not set(users) & set(sources):
            sources.append(users[0] if users else header)

    for file in sources:
        options = [C_CONFIG] if file.suffix == ".c" else []
        yield tidy(file, units[file].flags, includes[file], *options) if file in units else tidy_alone(file)
    for file in files:
        label = f"clang-format {file.relative_to(ROOT)}"
        yield Check(label, ("clang-format-22",), ["--dry-run", "--Werror", file], [file, *named(".clang-format")])


def python_checks(files: list[Path]) -> Iterator[Check]:
    if not files:
        return
    # Both tools look at imported modules, so any Python file can change their verdict on another.
    inputs = named("*.py", "lit.local.cfg", ".ruff.toml", "pyproject.toml")
    ruff, mypy = ((sys.executable, "-m", module) for module in ("ruff", "mypy"))
    yield Check("ruff check", ruff, ["check", "--no-cache", *files], inputs)
    yield Check("ruff format", ruff, ["format", "--no-cache", "--diff", *files], inputs)
    if typed := [file for file in files if not file.is_relative_to(ROOT / "test")]:
        yield Check("mypy", mypy, ["--config-file=python/pyproject.toml", *typed], inputs)


def is_shell_script(file: Path) -> bool:
    with file.open("rb") as stream:
        return re.match(rb"#!.*\b(ba)?sh\b", stream.readline(80)) is not None


def shell_checks(files: list[Path]) -> Iterator[Check]:
    for file in files:
        yield Check(f"shellcheck {file.relative_to(ROOT)}", ("shellcheck",), [file], [file])


def select(paths: list[Path]) -> list[Path]:
    files = set()
    for path in paths:
        under = [file for file in project_files() if file.is_relative_to(path.resolve())]
        if not under:
            sys.exit(f"lint: {path} is not a file or folder of the project")
        files.update(under)
    return sorted(files)


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/dev lint", description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[ROOT], help="files or folders; default: all")
    files = select(parser.parse_args().paths)
    checks = [
        *python_checks([file for file in files if file.suffix == ".py" or file.name == "lit.local.cfg"]),
        *shell_checks([file for file in files if is_shell_script(file)]),
        *c_family_checks([file for file in files if file.suffix in (".c", ".cpp", ".h")]),
    ]

    CACHE.mkdir(parents=True, exist_ok=True)
    marks = [check.mark() for check in checks]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        runs = [pool.submit(check.run, mark) for check, mark in zip(checks, marks, strict=True) if not mark.exists()]
    failed = sum(not run.result() for run in runs)
    print(f"lint: {len(checks)} checks, {len(checks) - len(runs)} of them unchanged since they passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
