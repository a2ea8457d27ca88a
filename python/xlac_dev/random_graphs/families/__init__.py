"""How to add each op to a graph, a module for each family."""

import importlib
import pkgutil

from .registry import RECIPES

for module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{module.name}")
RECIPES.sort(key=lambda recipe: (recipe.op, recipe.add.__name__))

__all__ = ["RECIPES"]
