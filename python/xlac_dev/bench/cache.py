"""The folder that keeps the peers' environment, the generated models and every converted model."""

import functools
import hashlib
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from .. import environments
from ..cases import CASE_FILE
from . import machine, processes
from .cases import Case, file_digest
from .peers import GRAPH, TFCOMPILE, Conversion
from .processes import BenchError


@dataclass
class Cache:
    folder: Path
    tfcompile_python: Path | None
    timeout: float
    # Whether to try again the conversions that failed in earlier runs.
    retry: bool

    @functools.cached_property
    def python(self) -> Path:
        """The interpreter that has the peers, which are installed on first use."""
        return environments.install(self.folder / "venv", "peers")

    def python_for(self, conversion: Conversion) -> Path:
        if conversion != TFCOMPILE:
            return self.python
        if not self.tfcompile_python:
            raise BenchError("unavailable: give --tfcompile-python")
        return self.tfcompile_python

    @functools.cached_property
    def versions(self) -> dict[str, str]:
        versions = dict(pin.split("==") for pin in environments.pins("peers"))
        if self.tfcompile_python:
            script = "import importlib.metadata as m; print(m.version(m.packages_distributions()['tensorflow'][0]))"
            try:
                versions["tfcompile"] = processes.call(self.tfcompile_python, "-c", script).strip()
            except BenchError:
                sys.exit(f"bench: {self.tfcompile_python} has no TensorFlow")
        return versions

    def generate(self, names: list[str]) -> list[Path]:
        """The case folders of generated models, each named SET/MODEL."""
        folders = [self.folder / "models" / name for name in names]
        if missing := [folder for folder in folders if not (folder / CASE_FILE).exists()]:
            environment = {**os.environ, **processes.ENVIRONMENT}
            subprocess.run([self.python, "-m", "xlac_dev.bench.models", *missing], env=environment, check=True)
        return folders

    def converted(self, case: Case, conversion: Conversion, threads: int) -> Path:
        """The folder with the result of a conversion. A failure is kept too, and raised again."""
        python = self.python_for(conversion)
        if conversion == TFCOMPILE and threads > 1:
            # Threads change only which library routines the code calls, and tfcompile can take minutes.
            serial = self.converted(case, conversion, 1)
            if b"SingleThreaded" not in (serial / "model.so").read_bytes():
                return serial
        source = case.folder if conversion == GRAPH else self.converted(case, GRAPH, threads)
        key = (
            conversion.revision,
            GRAPH.revision,
            [self.versions[package] for package in conversion.packages],
            conversion.is_native and machine.processor(),
            conversion == TFCOMPILE and (threads > 1, str(python)),
            *(map(file_digest, case.input_files) if conversion.is_calibrated else ()),
        )
        name = f"{conversion.module}-{hashlib.sha256(repr(key).encode()).hexdigest()[:12]}"
        folder = self.folder / "converted" / f"{case.folder.name}-{case.digest[:16]}" / name
        failure = folder.with_suffix(".failed")
        if folder.exists():
            return folder
        if failure.exists() and not self.retry:
            raise BenchError(failure.read_text())

        print(f"{case.name}: converting with {conversion.module}", flush=True)
        partial = folder.with_suffix(f".{os.getpid()}")
        partial.mkdir(parents=True)
        command = [python, "-m", "xlac_dev.bench.converters", conversion.module, case.folder, source, partial, threads]
        try:
            with processes.started(command, processes.all_cores()) as child:
                child.finish(self.timeout)
            return partial.rename(folder)
        except BenchError as error:
            failure.write_text(f"conversion: {error}")
            raise BenchError(failure.read_text()) from None
        finally:
            shutil.rmtree(partial, ignore_errors=True)
