"""The tools with which xlac is tested, measured and linted. `tools/dev` and the lit tests run them."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
