"""Records and runs the cases of test/EndToEnd/Cases."""

from pathlib import Path

from .. import ROOT

CASES = ROOT / "test/EndToEnd/Cases"
CALLER = Path(__file__).with_name("caller.c")
