"""Finds operands that are strings.

The facts of a tensor of strings are those of their lengths in bytes, and so is what an op needs of one. They follow the
strings through the recipes that move elements, and give the model its `--bound`.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np
from numpy.typing import ArrayLike

from ...compare import Array
from .. import require
from ..builder import Builder, Recipe
from ..dtypes import ANY, I32, I64, STRING, DType
from ..facts import FINITE, UNFORESEEN, Facts, Need
from ..graph import Shape, Value
from ..nodes import Result, implied_attributes
from ..signatures import signatures
from ..sizes import highest
from .words import random_words

MOST_BYTES = 256
MOST_ELEMENTS = 4000


def up_to(length: float) -> Facts:
    return Facts(0, highest(int(length)))


class TextBuilder(Builder):
    """Goes on with the graph of `outer`. Where a recipe would take any type, it gets strings."""

    def __init__(self, outer: Builder, recipes: Sequence[Recipe]) -> None:
        vars(self).update(vars(outer))
        self.recipes, self.weights = recipes, list(accumulate(recipe.weight for recipe in recipes))
        self.pool = outer.pool[-1:] if self.draw.chance(0.3) else []
        self.results, self.limit = {}, min(outer.limit, MOST_ELEMENTS)

    def ops(self, op: str, inputs: Sequence[Value], results: Sequence[Result], **attributes: object) -> list[Value]:
        if signature := signatures().get(op):
            given = implied_attributes(op, inputs) | attributes
            require(all(given.get(name) is not STRING for name in signature.types.keys() - signature.for_strings))
        for dtype, _, facts in results:
            if dtype is STRING and not facts.is_wild:
                require(facts.high <= MOST_BYTES)
                self.allow(int(facts.high))
        return super().ops(op, inputs, results, **attributes)

    def dtype(self, types: Sequence[DType]) -> DType:
        return STRING if types is ANY else super().dtype(types)

    def pick(
        self, types: Sequence[DType], least: int = 0, most: int = 8, need: Need = FINITE, empty: bool = True
    ) -> Value:
        return super().pick([STRING] if types is ANY else types, least, most, need, empty)

    def text(self, least: int = 0, most: int = 8, longest: int = MOST_BYTES) -> Value:
        return self.pick([STRING], least, most, Need(0, longest))

    def few(self, rank: int, longest: int, room: int = 40) -> Value:
        """Strings for an op that takes much memory for each."""
        x = self.text(rank, rank, longest)
        return x if x.size <= room else self.resize(x, self.shape(rank, rank, room))

    def constant(self, elements: ArrayLike, dtype: DType = I32, facts: Facts | None = None) -> Value:
        if dtype is STRING:
            facts = up_to(np.strings.str_len(np.array(elements, "S")).max(initial=0))
        return super().constant(elements, dtype, facts)

    def word(self, text: str) -> Value:
        """A feed or a constant."""
        facts = up_to(len(text.encode()))
        return (self.feed if self.draw.chance(0.3) else self.constant)(text.encode(), STRING, facts)

    def array(self, dtype: DType, shape: Shape, facts: Facts) -> Array:
        if dtype is not STRING:
            return super().array(dtype, shape, facts)
        require(np.prod(shape) <= 4 * self.limit and not facts.is_wild)
        return random_words(self.generator(), shape, int(facts.high))

    def fresh_facts(self, dtype: DType, need: Need) -> Facts:
        if dtype is not STRING:
            return super().fresh_facts(dtype, need)
        return up_to(min(need.high, self.draw.one_of([4, 12, 12, 24, 80])))

    def fresh(self, dtype: DType, shape: Shape, need: Need = FINITE, constant: float = 0.35) -> Value:
        if dtype is not STRING:
            return super().fresh(dtype, shape, need, constant)
        facts = self.fresh_facts(dtype, need)
        if self.draw.chance(0.3):
            return self.choose(self.array(dtype, (self.size(17),), facts), dtype, shape)
        array = self.array(dtype, shape, facts)
        if self.draw.chance(constant) and shape == array.shape:
            return self.constant(array, dtype)
        return self.feed(array, dtype, facts, shape)

    def choose(self, options: ArrayLike, dtype: DType, shape: Shape) -> Value:
        vocabulary = self.constant(options, dtype)
        return self.move("GatherV2", [vocabulary, self.indices(shape, vocabulary.size), self.constant(0)], shape)

    def hash(self, x: Value, buckets: int) -> Value:
        facts = UNFORESEEN if x.facts is UNFORESEEN else Facts(0, buckets - 1)
        return self.op("StringToHashBucketFast", [x], (I64, x.shape, facts), num_buckets=buckets)

    def cast(self, x: Value, dtype: DType) -> Value:
        if x.dtype is STRING and dtype is not STRING:
            return super().cast(self.hash(x, self.draw.one_of([2, 5, 17])), dtype)
        if dtype is STRING and x.dtype is not STRING:
            # The sign of a zero may differ between right results, so floats are not written out.
            numbers = x if x.dtype is I64 else super().cast(x, I32)
            return self.op("AsString", [numbers], (dtype, x.shape, up_to(20 if x.dtype is I64 else 11)))
        return super().cast(x, dtype)

    def adapt(self, x: Value, dtype: DType, shape: Shape, need: Need) -> Value:
        if dtype is not STRING:
            return super().adapt(x, dtype, shape, need)
        return self.cut(self.resize(self.cast(x, dtype), shape), need.high)

    def cut(self, x: Value, longest: float) -> Value:
        if x.facts.high <= longest:
            return x
        inputs = [x, self.constant(0), self.constant(int(longest))]
        return self.op("Substr", inputs, (STRING, x.shape, up_to(longest)))

    def widen(self, x: Value, longest: int) -> Value:
        """`x`, with facts that will still hold when a loop has made its strings longer."""
        self.allow(longest)
        return replace(x, facts=up_to(longest))
