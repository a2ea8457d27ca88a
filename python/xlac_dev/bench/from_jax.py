"""Times xlac on models from JAX, beside jax.jit and xlac on TensorFlow's export. See docs/internals/benchmark.md."""

import contextlib
import datetime
import functools
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .. import ROOT, environments
from ..cases import CASE_FILE
from . import compiled, machine, processes
from .cases import Case
from .models import FROM_JAX, FROM_TENSORFLOW, JAX_PROGRAMS, KERAS_MODELS, WITH_INPUTS_ONLY
from .processes import BenchError
from .racing import REFUSAL, Contestant, marking_refusals, started_runner
from .results import Match
from .tables import code, figure, table

MODELS = (*KERAS_MODELS, *JAX_PROGRAMS)
EXPORTS = {FROM_TENSORFLOW: "xlac from TensorFlow", FROM_JAX: "xlac from JAX"}
# How jax.jit gets the weights. Each is a function in runners/jax.py.
JIT_FORMS = ("arguments", "constants")
TITLES = EXPORTS | {form: f"jax.jit with {form}" for form in JIT_FORMS}


class KerasExport(Case):
    """One of the SavedModels of a Keras model, for which xlac gets no options."""

    def __init__(self, folder: Path, export: str) -> None:
        super().__init__(folder)
        self.model = folder / export

    def xlac_arguments(self, with_ranges: bool = False) -> list[str]:
        return [str(self.model)]


@dataclass
class Heat:
    """One model: for each runner, the seconds of a run in every round, or why there are none."""

    model: str
    turns: dict[str, list[float]] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)

    @contextlib.contextmanager
    def noting_failure(self, runner: str) -> Iterator[None]:
        try:
            yield
        except BenchError as error:
            self.problems[runner] = str(error)
            self.turns.pop(runner, None)

    @property
    def has_fault(self) -> bool:
        """Whether xlac has failed other than by refusing the model."""
        return any(name in EXPORTS and not problem.startswith(REFUSAL) for name, problem in self.problems.items())

    def seconds(self, runner: str | None) -> float | None:
        return statistics.median(self.turns[runner]) if runner in self.turns else None

    @property
    def jit_form(self) -> str | None:
        """The faster one."""
        timed = [form for form in JIT_FORMS if form in self.turns]
        return min(timed, key=lambda form: statistics.median(self.turns[form]), default=None)

    @property
    def speedups(self) -> list[float | None]:
        """Of xlac on the JAX export: over xlac on TensorFlow's, and over jax.jit."""
        ours = self.turns.get(FROM_JAX)
        return [
            Match(self.turns[other], ours).speedup if ours and other in self.turns else None
            for other in (FROM_TENSORFLOW, self.jit_form)
        ]


@dataclass(frozen=True)
class Contest:
    xlac: Path
    rounds: int
    cache: Path
    timeout: float

    @functools.cached_property
    def python(self) -> Path:
        """The interpreter that has JAX, which is installed on first use."""
        return environments.install(ROOT / "build/jax", "jax")

    def generate(self, model: str) -> Path:
        """The model's case folder."""
        folder = self.cache / "models/jax" / model
        if (folder / CASE_FILE).exists():
            return folder
        print(f"Generating {folder}", flush=True)
        is_keras = model in KERAS_MODELS
        module = f"xlac_dev.bench.models.{'keras_models' if is_keras else 'jax_programs'}"
        # Keras has one back end in a process.
        for backend in ["tensorflow", "jax"] if is_keras else ["jax"]:
            subprocess.run([self.python, "-m", module, folder], env={**os.environ, **variables(backend)}, check=True)
        return folder

    @contextlib.contextmanager
    def start(self, name: str, folder: Path) -> Iterator[Contestant]:
        with tempfile.TemporaryDirectory() as scratch:
            case, built = Case(folder), Path(scratch) / "xlac"
            if name in EXPORTS:
                python, loader = Path(sys.executable), "xlac.load"
                export = KerasExport(folder, name) if folder.name in KERAS_MODELS else case
                with marking_refusals():
                    compiled.build(self.xlac, export, built, self.timeout)
            else:
                python, loader = self.python, f"jax.{name}"
            with started_runner(python, loader, case, built, 1, self.timeout, variables("jax")) as runner:
                yield runner

    def heat(self, model: str) -> Heat:
        folder, heat = self.generate(model), Heat(model)
        print(f"{model}: measuring", flush=True)
        exports = [*EXPORTS] if model in KERAS_MODELS else [FROM_JAX]
        forms = JIT_FORMS[:1] if model in WITH_INPUTS_ONLY else JIT_FORMS
        runners = {}
        with contextlib.ExitStack() as stack:
            for name in [*exports, *forms]:
                with heat.noting_failure(name):
                    runners[name] = stack.enter_context(self.start(name, folder))
                    heat.turns[name] = []
            for _ in range(self.rounds):
                for name, turns in [*heat.turns.items()]:
                    with heat.noting_failure(name):
                        turns.append(runners[name].turn())
        return heat

    def setting(self) -> str:
        pins = dict(pin.split("==") for pin in environments.pins("jax"))
        versions = [processes.call(self.xlac, "--version").strip()]
        versions += [f"{name} {pins[name]}" for name in ("jax", "keras", "tensorflow-cpu")]
        return (
            f"- Machine: {machine.description()}; 1 thread.\n"
            f"- Versions: {', '.join(versions)}.\n"
            f"- Measured on {datetime.date.today().isoformat()}."
        )

    def run(self, models: Sequence[str]) -> bool:
        """Prints the table, and returns whether xlac did all that it took on."""
        heats = [self.heat(model) for model in models]
        blocks = ["### Models from JAX", time_table(heats), *problems(heats), "### Setting", self.setting()]
        print("", *blocks, sep="\n\n")
        return not any(heat.has_fault for heat in heats)


def variables(keras_backend: str) -> dict[str, str]:
    return {**processes.ENVIRONMENT, "JAX_PLATFORMS": "cpu", "KERAS_BACKEND": keras_backend}


def ratio(value: float | None) -> str:
    return f"{value:.2f}" if value else "-"


def time_table(heats: Sequence[Heat]) -> str:
    rows = [
        [
            heat.model,
            *(figure(heat.seconds(runner), 1e-3) for runner in (*EXPORTS, heat.jit_form)),
            heat.jit_form if heat.jit_form and heat.model not in WITH_INPUTS_ONLY else "-",
            *map(ratio, heat.speedups),
        ]
        for heat in heats
    ]
    columns = [[*filter(None, column)] for column in zip(*(heat.speedups for heat in heats), strict=True)]
    if any(columns):
        means = [statistics.geometric_mean(column) if column else None for column in columns]
        rows.append(["Geometric mean", "", "", "", "", *map(ratio, means)])
    header = ["Model (ms)", *EXPORTS.values(), "jax.jit", "Its weights", "Over xlac from TensorFlow", "Over jax.jit"]
    return table(header, rows)


def problems(heats: Sequence[Heat]) -> list[str]:
    lines = [f"- {TITLES[name]} on {h.model}: {code(problem)}" for h in heats for name, problem in h.problems.items()]
    return ["Not timed:", "\n".join(lines)] if lines else []
