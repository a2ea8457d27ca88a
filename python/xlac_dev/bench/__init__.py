"""Times xlac beside other runtimes on the CPU. See docs/internals/benchmark.md."""

from pathlib import Path

HERE = Path(__file__).resolve().parent
