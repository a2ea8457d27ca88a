"""One step that is made of steps on strings, and gives their hashes."""

import functools
from dataclasses import replace

from ..builder import Builder, Recipe
from ..dtypes import STRING
from ..graph import Value, reachable
from ..signatures import signatures
from ..text import features, loops, strings, tokens  # noqa: F401
from ..text.builder import TextBuilder
from ..text.registry import TEXT_RECIPES
from .arithmetic import select
from .changing_sizes import branches_of_two_sizes
from .control import call, optional, switch_and_merge
from .registry import RECIPES, recipe

MOVING = ("changing_sizes", "data_dependent", "indexing", "joining", "lists", "shapes", "slicing", "utilities")
"""The families whose recipes serve for strings too, if their op takes them."""
MOVING_SHARE = 0.8
"""The weight of all those recipes, as a share of that of the recipes for strings alone."""
NO_KERNEL = ("Snapshot", "SpaceToBatch", "SpaceToBatchND", "BatchToSpace", "BatchToSpaceND")
"""TensorFlow could not run these on strings."""


def moves_strings(each: Recipe) -> bool:
    if each.add in (select, call, optional, switch_and_merge, branches_of_two_sizes):
        return True
    if each.op in NO_KERNEL:
        return False
    signature = signatures().get(each.op)
    return bool(signature and signature.for_strings) and each.add.__module__.rpartition(".")[2] in MOVING


@functools.cache
def recipes(has_sizes: bool) -> list[Recipe]:
    moving = [each for each in RECIPES if (has_sizes or not each.needs_sizes) and moves_strings(each)]
    # The roots give rare ops more of a chance than they have among numbers.
    scale = MOVING_SHARE * sum(each.weight for each in TEXT_RECIPES) / sum(each.weight**0.5 for each in moving)
    own = sorted(TEXT_RECIPES, key=lambda each: (each.op, each.add.__name__))
    return own + [replace(each, weight=scale * each.weight**0.5) for each in moving]


@recipe("StringToHashBucketFast", 16)
def text(outer: Builder, op: str) -> list[Value]:
    g = TextBuilder(outer, recipes(outer.plan.has_sizes))
    given = len(g.pool)
    g.add_steps(g.draw.between(1, 5))
    made = g.pool[given:]
    used = {x for node in reachable(x.node for x in made) for x in node.inputs}
    wanted = [x for x in made if x not in used or g.draw.chance(0.2)]
    results = [g.hash(x, g.draw.weighted([2**40, 1000, 9], [4, 1, 1])) if x.dtype is STRING else x for x in wanted]
    outer.bound = g.bound
    return results
