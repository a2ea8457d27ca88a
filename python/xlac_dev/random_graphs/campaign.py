"""Checks a range of seeds, and reports each failure shrunk."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from .builder import Plan
from .check import Checker, Failure
from .dtypes import STRING
from .generate import Sample
from .optimisations import Census
from .sized_model import SizedModel
from .xlac import CPU_WAY, INTERPRETER, WAYS, Model, possible_ways

PACK = 20
"""Graphs in a model. The seeds of one pack share a way, so that a seed always runs in the same one."""


class Campaign:
    def __init__(self, checker: Checker, ways: Sequence[str], census: Census | None = None) -> None:
        self.checker, self.ways, self.census = checker, ways, census
        self.counts: Counter[str] = Counter()

    def failures(self, fixed: range, sized: range) -> Iterator[Failure]:
        """Takes the seeds of the graphs of fixed size, and of those with sizes at run time."""
        yield from self.failures_in_packs(fixed)
        yield from self.failures_with_sizes(sized)

    def failures_in_packs(self, seeds: range) -> Iterator[Failure]:
        for pack in range(seeds.start // PACK, -(-seeds.stop // PACK)):
            way = self.ways[pack % len(self.ways)]
            plans = (Plan(seed, for_tensorflow=way == "tensorflow") for seed in range(pack * PACK, (pack + 1) * PACK))
            samples = [Sample(plan) for plan in plans if plan.seed in seeds]
            groups: dict[str, list[Sample]] = {}
            for sample in samples:
                groups.setdefault(CPU_WAY if way == "cuda-sim" and has_strings(sample) else way, []).append(sample)
            for way, group in groups.items():
                self.counts[way] += len(group)
                yield from self.checker.failures(group, way, self.census)

    def failures_with_sizes(self, seeds: range) -> Iterator[Failure]:
        # The interpreter is the reference for fixed sizes, but with ranges it has something to get wrong too.
        ways = [*self.ways, "interpreter", "interpreter"] if self.ways == possible_ways() else self.ways
        for seed in seeds:
            way = ways[seed % len(ways)]
            sample = Sample(Plan(seed, for_tensorflow=way == "tensorflow", has_sizes=True))
            way = CPU_WAY if way == "cuda-sim" and has_strings(sample) else way
            self.counts[way] += 1
            yield from self.checker.failures([sample], way, self.census)


def has_strings(sample: Sample) -> bool:
    """Only a CPU takes those."""
    return any(x.dtype is STRING for node in sample.all_nodes for x in node.inputs)


def describe(failure: Failure) -> str:
    nodes = [node for sample in failure.samples for node in sample.all_nodes]
    ops = " ".join(node.op for node in nodes if node.op not in ("Const", "Placeholder"))
    seeds = ", ".join(str(sample.plan.seed) for sample in failure.samples)
    seeds += " with sizes" if failure.samples[0].ranges else ""
    return f"seed {seeds} fails in {failure.way}: {failure.message}\n  {len(nodes)} nodes: {ops}"


def save(samples: Sequence[Sample], way: str, folder: Path) -> None:
    """Writes the model, its inputs, and a script that prints what the interpreter gives and then what `way` does."""
    model = SizedModel(samples[0], folder) if samples[0].ranges else Model(samples, folder)
    lines = ['cd "$(dirname "$0")" || exit', *model.commands(WAYS[way][0] if way in WAYS else INTERPRETER)]
    (folder / "run.sh").write_text("\n".join([*lines, ""]))
