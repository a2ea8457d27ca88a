"""The ways in which each model is computed."""

from collections.abc import Sequence

from ..zoo.models import Benchmark

# How far an output may be from the f64 reference, as a share of its largest element, at each precision.
TOLERANCES = {"f32": 2e-4, "tf32": 1e-2}


def precisions(benchmark: Benchmark, wanted: Sequence[str]) -> list[str]:
    return [precision for precision in TOLERANCES if precision in wanted] if benchmark.is_network else ["f32"]


def xlac_variants(benchmark: Benchmark, precision: str) -> dict[str, list[str]]:
    """The name of each, and its options."""
    options = [] if precision == "f32" else ["--precision", precision]
    if benchmark.is_network:
        return {"xlac": options}
    return {"xlac": options, "xlac-unparallelized": [*options, "--disable-pass", "parallelize-reductions"]}


def peer_variants(benchmark: Benchmark) -> dict[str, list[str]]:
    """By the module that they need. Which layout cuDNN is faster with depends on the precision, so both are timed."""
    return {"jax": ["jax"], "torch": ["torch", "torch-nhwc"] if benchmark.has_convolutions else ["torch"]}
