"""Finds which optimisations act on a model, from the IR that xlac-opt prints after each pass that changes it."""

import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path

from .sized_model import SizedModel
from .xlac import Model

PIPELINE = ["--simplify-phase", "--fuse-phase"]
BACKENDS = ["cpu", "cuda"]
PRINTING = [
    *("--mlir-print-ir-after-all", "--mlir-print-ir-after-change", "--verify-each=false"),
    *("--mlir-elide-elementsattrs-if-larger=1", "--mlir-elide-resource-strings-if-larger=1"),
]
IDLE_BY_DEFAULT = {"hide-weights", "narrow-weights", "refuse-strings", "reveal-weights", "sequence-reductions"}
"""Passes that only refuse, or act only under an option or when another one is disabled."""
DEEP = 1 << 15
"""The depth from which a single running sum would lose more digits than TensorFlow's product does."""

Dumps = list[tuple[str, str]]
"""Each pass that changed the IR, and the IR after it."""


def holds(pattern: str) -> Callable[[Dumps], bool]:
    return lambda dumps: bool(re.search(pattern, dumps[-1][1]))


def changes_count(name: str, pattern: str) -> Callable[[Dumps], bool]:
    """Whether the pass `name` changes how often `pattern` occurs."""
    return lambda dumps: any(
        len(re.findall(pattern, before)) != len(re.findall(pattern, after))
        for (_, before), (ran, after) in pairwise(dumps)
        if ran == name
    )


def has_deep_product(dumps: Dumps) -> bool:
    return any(int(depth) >= DEEP for depth in re.findall(r"core\.dot .*?(\d+)xf\d+>, tensor", dumps[0][1]))


FORMS: dict[str, Callable[[Dumps], bool]] = {
    **{
        f"{kind} kernel": holds(rf"core\.fusion {kind}\b")
        for kind in ("loop", "concat", "reduction", "contraction", "winograd", "window", "scan", "scatter", "sort")
    },
    "parallel kernel": holds(r"core\.parallel"),
    "scale folded into weights": changes_count("fold-into-weights", r"core\.binary (mul|div)"),
    "split reduction": changes_count("parallelize-reductions", r"core\.reduce "),
    "deep product": has_deep_product,
}


class Census:
    """Counts the models in which each pass changes something, and in which each of FORMS occurs."""

    def __init__(self, xlac: Path, xlac_opt: Path) -> None:
        self.xlac, self.xlac_opt = xlac, xlac_opt
        self.models = 0
        self.counts = Counter(dict.fromkeys([*self.list_passes(), *FORMS], 0))

    def list_passes(self) -> list[str]:
        """Each back end adds passes of its own when a phase runs, so this runs the phases on an empty model."""
        passes: set[str] = set()
        for backend in BACKENDS:
            empty = f'module attributes {{core.backend = "{backend}"}} {{ func.func @main() {{ return }} }}'
            command = [str(self.xlac_opt), *PIPELINE, "--mlir-print-ir-after-all"]
            dumps = subprocess.run(command, input=empty, capture_output=True, text=True, check=True).stderr
            passes.update(re.findall(r"IR Dump After .*\(([a-z-]+)\) //", dumps))
        return sorted(passes - IDLE_BY_DEFAULT)

    def optimise(self, model: Model | SizedModel, options: str) -> Dumps:
        legalized = model.legalize(self.xlac, options)
        with tempfile.TemporaryDirectory(dir=model.folder) as folder:
            command = [str(self.xlac_opt), *PIPELINE, *PRINTING, f"--mlir-print-ir-tree-dir={folder}"]
            subprocess.run(command, input=legalized, stdout=subprocess.DEVNULL, text=True, check=True)
            # A file is named by the numbers of its pass in the nested pipelines, and by the pass: 15_4_fuse.mlir.
            paths = sorted(Path(folder).rglob("*.mlir"), key=lambda path: [*map(int, path.stem.split("_")[:-1])])
            return [("", legalized), *((path.stem.split("_")[-1], path.read_text()) for path in paths)]

    def add(self, model: Model | SizedModel, options: str) -> None:
        dumps = self.optimise(model, options)
        self.models += 1
        self.counts.update({name for name, _ in dumps[1:]} | {form for form, occurs in FORMS.items() if occurs(dumps)})

    def idle(self) -> list[str]:
        return [name for name, count in self.counts.items() if not count]

    def report(self) -> Iterator[str]:
        yield f"optimisations, and in how many of {self.models} models each fired:"
        yield from (f"  {name}: {count}" for name, count in self.counts.items())
        yield f"never fired: {', '.join(self.idle()) or 'none'}"
