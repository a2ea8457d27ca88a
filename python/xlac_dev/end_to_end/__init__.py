"""Records and runs the cases of test/EndToEnd/Cases."""

from collections.abc import Iterable
from pathlib import Path

from .. import ROOT
from ..compare import Array

CASES = ROOT / "test/EndToEnd/Cases"
CALLER = Path(__file__).with_name("caller.c")
TOLERANCES = {"float16": 4e-3, "float32": 2e-5, "complex64": 2e-5, "float64": 1e-12, "complex128": 1e-12}


def tolerance_for(tensors: Iterable[Array]) -> float:
    """A case gets the tolerance of its least precise input or output."""
    return max(TOLERANCES.get(tensor.dtype.name, 0.0) for tensor in tensors)
