"""Puts an outlier into a feed of a graph of random steps, which no recipe expects."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .choices import Choices
from .data import OUTLIERS, with_outliers
from .dtypes import BOOL, FLOAT
from .facts import WILD
from .families import RECIPES
from .graph import Node, Value, reachable

FAMILIES = ("arithmetic", "functions", "joining", "normalization", "reductions", "shapes", "slicing", "windows")
TOLERANT = {recipe.op for recipe in RECIPES if recipe.add.__module__.rpartition(".")[2] in FAMILIES}
TOLERANT |= {"MatMul", "BatchMatMulV2", "Einsum", "GatherV2"}
TOLERANT -= {"CheckNumerics", "CheckNumericsV2", "Bitcast"}
"""The ops that have one right result whatever floats they get. A check fails on a NaN, and the bits of one vary."""


def filters(node: Node) -> list[Value]:
    """The operand that meets the padding of a convolution. Kernels may skip the padding, or multiply by its zeros."""
    return [node.inputs[2 if "BackpropFilter" in node.op else 1]] if re.search("Conv[23]D|Conv2d", node.op) else []


def readers(feed: Node, nodes: Sequence[Node]) -> set[Node] | None:
    """The nodes that depend on `feed`, unless one of them could fail or could take its data for an index."""
    found, count = {feed}, 0
    while count < len(found):
        count = len(found)
        found |= {node for node in nodes if any(x.node in found for x in node.inputs)}
    passed = [x for node in found for x in node.inputs if x.node in found]
    safe = all(node.op in TOLERANT for node in found - {feed}) and all(x.dtype in (*FLOAT, BOOL) for x in passed)
    return found if safe and not any(x.node in found for node in found for x in filters(node)) else None


def add_outliers(draw: Choices, fetches: list[Value]) -> list[Value]:
    """Returns `fetches`, without the facts that no longer hold."""
    nodes = reachable(x.node for x in fetches)
    feeds = [node for node in nodes if node.feed is not None and node.feed.size and node.feed.dtype in ("f4", "f8")]
    outlier, random = draw.one_of(OUTLIERS), np.random.default_rng(draw.between(0, 1 << 30))
    for feed in draw.shuffled(feeds):
        if feed.feed is not None and (spoiled := readers(feed, nodes)):
            feed.feed = with_outliers(random, feed.feed, outlier)
            return [replace(x, facts=WILD) if x.node in spoiled else x for x in fetches]
    return fetches
