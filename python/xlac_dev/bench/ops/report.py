"""Writes the results of the sweep, and finds the ops that it leaves out."""

import re
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field

from ... import ROOT
from ..tables import code, figure, table
from . import SCALES

# How many times TensorFlow's time counts as slow.
SLOW = 1.5
# How many times the expected growth counts as steep. Leaving a cache often costs more than 1.5.
STEEP = 2

# These only name, describe or pass on a value, or are done with at compile time.
NO_WORK = re.compile(
    "Const|NoOp|Identity|IdentityN|Snapshot|DeepCopy|PreventGradient|PlaceholderWithDefault|EnsureShape|ToBool|Assert"
    "|Shape|ShapeN|Size|Rank|Reshape|ExpandDims|Squeeze|Bitcast|QuantizedReshape|Empty|Optional.*|PartitionedCall"
    "|ZerosLike|OnesLike"
    "|Broadcast(Gradient)?Args|ConcatOffset|DataFormat.*|TensorList(Length|ElementShape)|TensorArray(Size|Close)V3"
    "|Variable|VariableShape|VarIsInitializedOp|DisableCopyOnRead|.*HashTable.*|InitializeTable.*"
    "|LookupTable(Size|Import|Export)|StatelessRandomGet.*|Rng.*Skip"
    "|Xla(CallModule|BroadcastHelper|SetBound|SetDynamicDimensionSize|Sharding|OptimizationBarrier)"
)
# TensorFlow has dropped these, or has no kernel for a CPU.
NO_PEER = re.compile(
    "TopK|AdjustContrast|SelfAdjointEig|BatchNormWithGlobalNormalization|QuantizeAndDequantize"
    "|ImageProjectiveTransform|QuantizedReluX|Cudnn.*"
)


@dataclass(frozen=True)
class Timing:
    """In seconds."""

    xlac: float
    tensorflow: float
    compiling: float

    @property
    def ratio(self) -> float:
        return self.xlac / self.tensorflow


@dataclass
class Result:
    name: str
    ops: set[str] = field(default_factory=set)
    # One for each of the scales, up to the first that failed.
    timings: list[Timing] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    @property
    def is_timed(self) -> bool:
        return len(self.timings) == len(SCALES)

    @property
    def worst(self) -> float:
        return max(timing.ratio for timing in self.timings)

    @property
    def growths(self) -> tuple[float, float]:
        """That of xlac's time, and that of TensorFlow's."""
        small, large = self.timings
        return large.xlac / small.xlac, large.tensorflow / small.tensorflow

    @property
    def marks(self) -> list[str]:
        ours, theirs = self.growths
        return ["slow"] * (self.worst > SLOW) + ["steep"] * (ours > STEEP * max(theirs, SCALES[1] / SCALES[0]))


def line(result: Result) -> str:
    cells = [f"{t.xlac * 1e3:9.3f} /{t.tensorflow * 1e3:8.3f} ms ={t.ratio:6.2f}" for t in result.timings]
    if result.is_timed:
        cells += ["grows {:.1f} / {:.1f}".format(*result.growths), *result.marks]
    return "  ".join([f"{result.name:40}", *cells, *result.problems])


def row(result: Result) -> list[str]:
    times = [(figure(t.xlac, 1e-3), figure(t.tensorflow, 1e-3), f"{t.ratio:.2f}") for t in result.timings]
    return [
        result.name,
        *(cell for cells in times for cell in cells),
        *(f"{growth:.1f}" for growth in result.growths),
        f"{max(timing.compiling for timing in result.timings):.2f}",
        ", ".join(result.marks),
    ]


def markdown(results: Sequence[Result]) -> str:
    blocks = []
    if timed := sorted((result for result in results if result.is_timed), key=lambda result: -result.worst):
        times = [f"{title} {scale}x" for scale in SCALES for title in ("xlac", "TensorFlow", "Ratio")]
        header = ["Case (ms)", *times, "xlac's growth", "TensorFlow's growth", "Compile (s)", "Marks"]
        mean = statistics.geometric_mean(timing.ratio for result in timed for timing in result.timings)
        slow, steep = (sum(mark in result.marks for result in timed) for mark in ("slow", "steep"))
        blocks += [
            table(header, map(row, timed)),
            f"Cases timed: {len(timed)} of {len(results)}. Geometric mean of the ratios: {mean:.2f}. "
            f"Over {SLOW}: {slow}. Growing faster than their work: {steep}.",
        ]
    if problems := [f"- {result.name}: {code(problem)}" for result in results for problem in result.problems]:
        blocks += ["Problems:", "\n".join(problems)]
    return "\n\n".join(blocks)


def supported_ops() -> list[list[str]]:
    """TensorFlow's ops in the reference's tables. Those in one row have one lowering."""
    tables = (ROOT / "docs/reference/ops.md").read_text().partition("\n## Tables")[2].partition("\n### StableHLO")[0]
    rows = re.findall(r"^\| (\w+(?:, \w+)*)", tables, re.MULTILINE)
    return [names.split(", ") for names in rows if names != "Op"]


def coverage(results: Sequence[Result]) -> str:
    covered = {name for result in results for name in result.ops}
    missing = [
        names[0]
        for names in supported_ops()
        if not any(name in covered or NO_WORK.fullmatch(name) or NO_PEER.fullmatch(name) for name in names)
    ]
    return f"Ops without a case: {', '.join(missing) or 'none'}."
