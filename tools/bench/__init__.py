"""Times xlac beside other runtimes on the CPU. See docs/internals/benchmark.md."""

import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent

# The GPU checks have the comparison of outputs. They travel as a flat archive, so they are no package.
sys.path.append(str(ROOT / "tools/gpu"))
