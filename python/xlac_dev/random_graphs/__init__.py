"""Checks xlac on random TensorFlow graphs. See docs/internals/random-graphs.md."""

from pathlib import Path

HERE = Path(__file__).resolve().parent


class UnfitError(Exception):
    """The op that was drawn has no safe form on these operands. The generator drops the step."""


def require(condition: object) -> None:
    if not condition:
        raise UnfitError
