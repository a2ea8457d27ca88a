"""The list of recipes for strings."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from ..builder import Recipe
from ..graph import Value

Add = TypeVar("Add", bound=Callable[[Any, str], Value | Sequence[Value]])

TEXT_RECIPES: list[Recipe] = []


def text_recipe(ops: str, weight: float = 1) -> Callable[[Add], Add]:
    """Registers a function that takes a TextBuilder."""

    def register(add: Add) -> Add:
        TEXT_RECIPES.extend(Recipe(op, add, weight) for op in ops.split())
        return add

    return register
