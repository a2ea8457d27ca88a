"""Measures time, error and size with narrow numbers. See docs/internals/benchmark.md."""

import contextlib
import datetime
import json
import shutil
import statistics
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ..compare import Array, widened
from . import compiled, machine, processes
from .cache import Cache
from .cases import Case
from .peers import INT8_PEERS
from .processes import BenchError
from .racing import REFUSAL, Contestant, marking_refusals, started_runner
from .results import Match
from .tables import code, figure, table

MODELS = ("resnet50", "mobilenet_v2", "bert_base")
CONVOLUTIONS = {"Conv2D", "Conv3D", "DepthwiseConv2dNative", "_FusedConv2D"}
# The runners of xlac's own: that with --precision int8, and the values of --weights.
INT8 = "xlac"
WEIGHTS = ("f32", "f16", "int8")


@dataclass
class Entry:
    """One runner on one model. In `match`, "ours" are the turns of the first runner of its table."""

    title: str
    match: Match = field(default_factory=Match)
    errors: tuple[float, float] = (0, 0)
    size: int = 0
    # Whether xlac has failed other than by refusing the model.
    is_fault: bool = False

    def cells(self, speedup: str) -> list[str]:
        time = figure(statistics.median(self.match.theirs), 1e-3)
        return [self.title, time, speedup, *(f"{error:.2g}" for error in self.errors), figure(self.size, 1e6)]


# For each model, the runner that the others take turns with, and then those.
Heats = dict[str, list[Entry]]


def measure_errors(outputs: Sequence[Array], expected: Sequence[Array]) -> tuple[float, float]:
    """The greatest error over the largest element, and the relative norm, each for the worst float output."""
    errors = [(0.0, 0.0)]
    for got, want in zip(outputs, expected, strict=True):
        if got.shape != want.shape:
            raise BenchError(f"wrong result: an output has the shape {got.shape}, expected {want.shape}")
        if want.dtype.kind not in "fc":
            continue
        finite = np.isfinite(want)
        exact = widened(want[finite])
        distances = np.abs(got[finite] - exact)
        if not np.isfinite(distances).all():
            raise BenchError("wrong result: an output is not finite where that of f32 is")
        if distances.any():
            with np.errstate(divide="ignore"):
                norm = float(np.linalg.norm(distances) / np.linalg.norm(exact))
                errors.append((distances.max() / np.abs(exact).max(), norm))
    return max(greatest for greatest, _ in errors), max(norm for _, norm in errors)


@dataclass(frozen=True)
class Contest:
    xlac: Path
    peers: Sequence[str]
    threads: int
    rounds: int
    cache: Cache

    def int8_options(self, case: Case, scratch: Path) -> list[str]:
        """A convolutional network is calibrated on the case's inputs."""
        command = [self.xlac, "inspect", *case.xlac_arguments(), "--json"]
        with processes.started(command, processes.all_cores()) as child:
            ops = json.loads(child.finish(self.cache.timeout))["ops"]
        if not any(op["needed"] and op["op"] in CONVOLUTIONS for op in ops):
            return ["--precision=int8"]
        for i, file in enumerate(case.input_files):
            shutil.copyfile(file, scratch / f"in{i}.npy")
        return ["--precision=int8", f"--calibration={scratch}"]

    @contextlib.contextmanager
    def start(self, name: str, case: Case, entry: Entry) -> Iterator[Contestant]:
        """Also fills in the size and the errors of `entry`."""
        with tempfile.TemporaryDirectory() as path:
            scratch = Path(path)
            if peer := INT8_PEERS.get(name):
                python, loader = self.cache.python_for(peer.conversion), peer.loader
                folder = self.cache.converted(case, peer.conversion, self.threads)
                entry.size = sum(file.stat().st_size for file in folder.glob("model.*"))
            else:
                python, loader, folder = Path(sys.executable), "xlac.load", scratch / "xlac"
                with marking_refusals():
                    options = self.int8_options(case, scratch) if name == INT8 else [f"--weights={name}"]
                    _, entry.size = compiled.build(self.xlac, case, folder, self.cache.timeout, options=options)
            outputs = scratch / "outputs.npz"
            with started_runner(python, loader, case, folder, self.threads, self.cache.timeout, {}, outputs) as runner:
                with np.load(outputs) as saved:
                    entry.errors = measure_errors([*saved.values()], case.expected)
                yield runner

    def heat(self, case: Case, names: Sequence[str]) -> list[Entry]:
        """Lets the first runner take turns with each of the others."""
        entries = [Entry(INT8_PEERS[name].title if name in INT8_PEERS else name) for name in names]
        first = entries[0]

        def note(entry: Entry, name: str, error: BenchError) -> None:
            entry.match = Match(problem=str(error))
            entry.is_fault = name not in INT8_PEERS and not str(error).startswith(REFUSAL)

        try:
            with self.start(names[0], case, first) as lead:
                first.match.theirs += [lead.turn() for _ in range(self.rounds)]
                for name, entry in zip(names[1:], entries[1:], strict=True):
                    try:
                        with self.start(name, case, entry) as other:
                            entry.match = lead.race(other, self.rounds)
                        first.match.theirs += entry.match.ours
                    except BenchError as error:
                        if lead.has_ended:
                            raise
                        note(entry, name, error)
        except BenchError as error:
            note(first, names[0], error)
            return [first]
        return entries

    def setting(self) -> str:
        versions = [processes.call(self.xlac, "--version").strip()]
        versions += [f"{name} {self.cache.versions[name]}" for name in ("onnxruntime", "ai-edge-litert") if self.peers]
        return (
            f"- Machine: {machine.description()}; {self.threads} thread{'s' * (self.threads > 1)}.\n"
            f"- Versions: {', '.join(versions)}.\n"
            f"- Measured on {datetime.date.today().isoformat()}."
        )

    def run(self, cases: Sequence[Case]) -> bool:
        """Prints the tables, and returns whether xlac did all that it took on."""
        int8: Heats = {}
        weights: Heats = {}
        for case in cases:
            print(f"{case.name}: measuring", flush=True)
            int8[case.name] = self.heat(case, [INT8, *self.peers])
            weights[case.name] = self.heat(case, WEIGHTS)
        blocks = ["### Products in int8", int8_table(int8), *problems(int8)]
        blocks += ["### Narrow weights", weights_table(weights), *problems(weights)]
        print("", *blocks, "### Setting", self.setting(), sep="\n\n")
        return not any(entry.is_fault for heat in [*int8.values(), *weights.values()] for entry in heat)


def timed(heat: Sequence[Entry]) -> list[Entry]:
    return [entry for entry in heat if not entry.match.problem]


def label(model: str) -> str:
    return model.rpartition("/")[2].replace("|", r"\|")


def int8_table(heats: Heats) -> str:
    rows, least = [], []
    for model, heat in heats.items():
        rows += [[label(model), *e.cells("" if e is heat[0] else f"{e.match.speedup:.2f}")] for e in timed(heat)]
        if peers := timed(heat[1:]):
            least.append(min(entry.match.speedup for entry in peers))
    if least:
        rows.append(["Geometric mean", "The faster peer", "", f"{statistics.geometric_mean(least):.2f}", "", "", ""])
    return table(["Model", "Runtime", "Time (ms)", "xlac's speed-up", "Error", "Relative norm", "Size (MB)"], rows)


def weights_table(heats: Heats) -> str:
    rows = [
        [label(model), *e.cells("" if e is heat[0] else f"{1 / e.match.speedup:.2f}"), f"{e.size / heat[0].size:.2f}"]
        for model, heat in heats.items()
        for e in timed(heat)
    ]
    header = ["Model", "Weights", "Time (ms)", "Speed over f32", "Error", "Relative norm", "Size (MB)", "Of f32's size"]
    return table(header, rows)


def problems(heats: Heats) -> list[str]:
    lines = [
        f"- {entry.title} on {label(model)}: {code(problem)}"
        for model, heat in heats.items()
        for entry in heat
        if (problem := entry.match.problem)
    ]
    return ["Not timed:", "\n".join(lines)] if lines else []
