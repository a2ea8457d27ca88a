"""Finds operands for the next op: earlier results where they fit or can be made to, and otherwise new tensors."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import numpy as np

from . import UnfitError, require
from .choices import Choices, Place, Step
from .dtypes import ANY, BF16, BOOL, C64, COMPLEX, F16, F32, F64, FLOAT, I32, I64, INDEX, DType
from .facts import FINITE, TRUTH, Facts, Need, whole
from .graph import Scope, Shape, Value
from .nodes import Nodes
from .sizes import RUNS, Size, highest, in_each_run, is_fixed, lowest

SIZES = {1: 5, 2: 5, 3: 5, 4: 3, 5: 3, 7: 3, 8: 2, 9: 1, 11: 1, 13: 1, 16: 2, 17: 2, 24: 1, 31: 1, 32: 1, 33: 1}
LARGE_SIZES = SIZES | {47: 2, 64: 3, 67: 2, 96: 1, 127: 2, 128: 2, 257: 2, 1021: 1, 4099: 1}
RANKS = [1, 4, 6, 5, 4, 1.5, 0.7, 0.4, 0.2]
LIMITS = {400: 14, 4000: 4, 50000: 2}
"""Only in the largest graphs is a kernel worth sharing between threads."""
TYPE_WEIGHTS = {F32: 16, I32: 5, F64: 4, I64: 2, F16: 2, C64: 2}
MOST_CONSTANT_ELEMENTS = 12000


@dataclass(frozen=True)
class Plan:
    """A graph: that of a seed, with the changes that shrinking has made."""

    seed: int
    overrides: Mapping[Place, int] = field(default_factory=dict)
    cuts: frozenset[Step] = frozenset()
    """Steps whose results are replaced by feeds."""
    fetches: tuple[Place, ...] | None = None
    """Steps, and the numbers of their results."""
    for_tensorflow: bool = False
    """Leaves out the data on which TensorFlow's kernels are erratic, or less exact than xlac must be."""
    has_sizes: bool = False
    """Some sizes are known only at run time."""


@dataclass(frozen=True)
class Recipe:
    """Adds `op` with whatever it needs around it, and returns the results that later steps may use."""

    op: str
    add: Callable[["Builder", str], Value | Sequence[Value]]
    weight: float = 1
    needs_sizes: bool = False


class Builder(Nodes):
    def __init__(self, plan: Plan, recipes: Sequence[Recipe], weights: Sequence[float]) -> None:
        draw = Choices(plan.seed, (), plan.overrides)
        super().__init__(plan.seed, draw, draw.weighted(list(LIMITS), list(LIMITS.values())))
        self.plan, self.recipes, self.weights = plan, recipes, weights
        self.pool: list[Value] = []
        self.results: dict[Place, Value] = {}
        """Those of the steps at the top."""
        self.choices = {draw.step: draw}
        self.ranges: list[Size] = []
        self.bound = 0
        """For the sizes that depend on data, where the graph does not bound them."""
        self.favourite = draw.weighted(ANY, [TYPE_WEIGHTS.get(t, 0.7) for t in ANY])
        self.batch: list[int] = []
        """If it holds a size, that is the first of every new shape and the only range, so rows may be independent."""

    def add_batch(self) -> None:
        self.limit = max(self.limit, 4000)
        self.batch = [self.ranged(self.draw.one_of([13, 31, 50]), 1)]

    def add_steps(self, count: int) -> None:
        outer = self.draw
        for _ in range(count):
            outer.steps += 1
            step = (*outer.step, outer.steps)
            self.draw = self.choices[step] = Choices(self.plan.seed, step, self.plan.overrides)
            recipe = self.draw.random.choices(self.recipes, cum_weights=self.weights)[0]
            try:
                made = recipe.add(self, recipe.op)
                values = [made] if isinstance(made, Value) else list(made)
                if step in self.plan.cuts:
                    values = [
                        self.feed(self.array(x.dtype, x.shape, x.facts), x.dtype, x.facts, x.shape) for x in values
                    ]
            except UnfitError:
                continue
            finally:
                self.draw = outer
            self.pool += values
            if self.scope is self.top:
                self.results |= {(step, i): value for i, value in enumerate(values)}

    @contextmanager
    def nested(self, function: bool) -> Iterator[Scope]:
        """Within this, nodes go into a new scope. They may use any value from outside."""
        outer, pool = self.scope, self.pool
        self.scope, self.pool = Scope(outer, function or outer.in_function), list(pool)
        try:
            yield self.scope
        finally:
            self.scope, self.pool = outer, pool

    def size(self, most: int = 1 << 30) -> int:
        sizes = LARGE_SIZES if self.limit > min(LIMITS) else SIZES
        fitting = [size for size in sizes if size <= max(lowest(most), 1)]
        return self.draw.weighted(fitting, [sizes[size] for size in fitting])

    def ranged(self, most: int, chance: float = 0.5, least: int = 0) -> int:
        """In a graph with sizes, this may be a new range that ends at `most`, or an earlier one that is no larger."""
        if not self.plan.has_sizes or self.batch or most <= least or not self.draw.chance(chance):
            return most
        earlier = [size for size in self.ranges if least <= lowest(size) and most // 4 <= size <= most]
        if earlier and self.draw.chance(0.4):
            return self.draw.one_of(earlier)
        low = max(least, min(self.draw.weighted([1, 0, self.draw.between(0, most)], [5, 2, 3]), most - 1))
        # Small sizes in a wide range are where a kernel has the most to skip.
        ends = [self.draw.one_of([most, most, max(low, most // 8)]) for _ in range(RUNS - 2)]
        self.ranges.append(Size([most, low, *(self.draw.between(low, end) for end in ends)]))
        return self.ranges[-1]

    def length(self, most: int = 1 << 30) -> int:
        """A size that need not be fixed."""
        return self.ranged(self.size(most), 0.4)

    def allow(self, *sizes: int) -> None:
        """Makes the model's bound large enough for these sizes."""
        self.bound = max(self.bound, 1, *map(highest, sizes))

    def shape(self, least: int = 0, most: int = 7, room: int | None = None, empty: bool = False) -> Shape:
        rank = self.draw.weighted(range(least, most + 1), RANKS[least : most + 1])
        first = [size for size in self.batch[:rank] if size <= (room or self.limit)]
        sizes: list[int] = []
        for _ in range(rank - len(first)):
            sizes.append(self.ranged(self.size((room or self.limit) // math.prod(map(int, first + sizes)))))
        if empty and sizes and self.draw.chance(0.06):
            sizes[0] = 0
        return (*first, *self.draw.shuffled(sizes))

    def dtype(self, types: Sequence[DType]) -> DType:
        if self.favourite in types and not self.draw.chance(0.15):
            return self.favourite
        return self.draw.weighted(types, [TYPE_WEIGHTS.get(t, 0.7) for t in types])

    def axis(self, rank: int) -> tuple[int, int]:
        """An axis, and how to write it."""
        axis = self.draw.between(0, rank - 1)
        return axis, axis - rank * self.draw.chance(0.3)

    def fresh(self, dtype: DType, shape: Shape, need: Need = FINITE, constant: float = 0.35) -> Value:
        facts = self.fresh_facts(dtype, need)
        array = self.array(dtype, shape, facts)
        if not self.draw.chance(constant) or array.size > MOST_CONSTANT_ELEMENTS or not is_fixed(shape):
            return self.feed(array, dtype, facts, shape)
        if array.size and self.draw.chance(0.2):
            # Simplifications look for zeros, ones and other constants that are the same throughout.
            plain = [n for n in (1, 0, -1, 2) if facts.low <= n <= facts.high and not facts.special]
            array = np.full_like(array, self.draw.one_of([*plain, array.flat[0]]))
        return self.constant(array, dtype, facts)

    def fresh_facts(self, dtype: DType, need: Need) -> Facts:
        bounded = need.high - need.low < math.inf
        if dtype.is_integer:
            facts = whole(dtype) if bounded or self.draw.chance(0.2) else whole(dtype).clipped(-9, 9)
            least, most = math.ceil(max(facts.low, need.low)), math.floor(min(facts.high, need.high))
            require(least <= most)
            return Facts(least, most)
        low, high = (need.low, need.high) if bounded else (max(need.low, -4), min(need.high, 4))
        if need.high - need.low > 32:
            low, high = max(low, -4), min(high, 4)
        grains: list[float] = [1 / 8] if high - low <= 2 else [1] if dtype is BF16 else [1, 1, 1 / 2, 1 / 4]
        grain = max(need.grain, 0 if self.draw.chance(0.12) else self.draw.one_of(grains))
        return Facts(low, high, grain, 0, need.special and dtype not in COMPLEX and self.draw.chance(0.12))

    def earlier(self, values: Sequence[Value]) -> Value:
        return self.draw.weighted(values[::-1], [0.45**age for age in range(len(values))])

    def pick(
        self, types: Sequence[DType], least: int = 0, most: int = 8, need: Need = FINITE, empty: bool = True
    ) -> Value:
        """An operand of any shape whose rank is from `least` to `most`."""
        usable = [x for x in self.pool if need.admits(x.facts) and (empty or x.size)]
        if usable and self.draw.chance(0.93):
            x = self.earlier(usable)
            rank = min(max(x.rank, least), most)
            if rank or x.size == 1:
                dtype = x.dtype if x.dtype in types else self.dtype(types)
                try:
                    return self.adapt(x, dtype, self.with_rank(x.shape, rank), need)
                except UnfitError:
                    pass
        return self.fresh(self.dtype(types), self.shape(least, min(most, 7), empty=empty), need, constant=0.08)

    def with_rank(self, shape: Shape, rank: int) -> Shape:
        sizes = list(shape)
        while len(sizes) > rank > 0:
            i = self.draw.between(0, len(sizes) - 2)
            sizes[i : i + 2] = [sizes[i] * sizes[i + 1]]
        while len(sizes) < rank:
            i = self.draw.between(0, len(sizes))
            factor = next((n for n in (4, 3, 2) if i < len(sizes) and sizes[i] % n == 0), 1)
            sizes[i : i + 1] = [factor, *(size // factor for size in sizes[i : i + 1])]
        return tuple(sizes) if rank else ()

    def operand(self, dtype: DType, shape: Sequence[int], need: Need = FINITE, constant: float = 0.4) -> Value:
        """An operand of exactly this type and shape."""
        usable = [x for x in self.pool if need.admits(x.facts)]
        alike = [x for x in usable if x.shape == tuple(shape)]
        if usable and self.draw.chance(0.6 if alike else 0.2):
            try:
                return self.adapt(self.earlier(alike or usable), dtype, tuple(shape), need)
            except UnfitError:
                pass
        return self.fresh(dtype, tuple(shape), need, constant)

    def like(self, x: Value, need: Need = FINITE) -> Value:
        return self.operand(x.dtype, x.shape, need)

    def indices(self, shape: Sequence[int], count: int, types: Sequence[DType] = INDEX) -> Value:
        require(count > 0)
        x = self.operand(self.dtype(types), shape, Need(0, int(count) - 1))
        return x if is_fixed(count) else self.move("Minimum", [x, self.constant(count - 1, x.dtype)], x.shape)

    def broadcastable(self, shape: Shape) -> Shape:
        """`shape`, or one that broadcasts to it."""
        if not self.draw.chance(0.6):
            return shape
        return tuple(1 if self.draw.chance(0.3) else size for size in shape[self.draw.between(0, len(shape)) :])

    def adapt(self, x: Value, dtype: DType, shape: Shape, need: Need) -> Value:
        x = self.resize(self.cast(x, dtype), shape)
        require(need.admits(x.facts))
        if need.covers(x.facts):
            return x
        require(dtype not in COMPLEX and dtype is not BOOL and not x.facts.special)
        least, most = dtype.limits if dtype.is_integer else (-(2**14), 2**14)
        low, high = max(need.low, least), min(need.high, most)
        if dtype.is_integer:
            low, high = math.ceil(low), math.floor(high)
        require(low <= high)
        facts = x.facts.clipped(low, high)
        require(need.admits(facts))
        x = self.op("Maximum", [x, self.constant(low, dtype)], (dtype, shape, facts))
        return self.op("Minimum", [x, self.constant(high, dtype)], (dtype, shape, facts))

    def resize(self, x: Value, shape: Shape) -> Value:
        size = math.prod(shape)
        if lowest(x.size - size) < 0:
            require(not highest(in_each_run(lambda have, need: need and not have, x.size, size)))
            copies = highest(-(-size // x.size))
            x = self.move("Tile", [self.reshape(x, [x.size]), self.constant([copies])], [copies * x.size])
        if x.size != size:
            begin = self.constant([self.draw.between(0, min(lowest(x.size - size), 9))])
            x = self.move("Slice", [self.reshape(x, [x.size]), begin, self.constant([size])], [size])
        return self.reshape(x, shape)

    def cast(self, x: Value, dtype: DType) -> Value:
        if x.dtype is dtype:
            return x
        return self.op("Cast", [x], (dtype, x.shape, converted(x.facts, x.dtype, dtype)), DstT=dtype)


def converted(facts: Facts, source: DType, target: DType) -> Facts:
    require(not facts.special or target in FLOAT)
    if target is BOOL:
        require(not facts.error and source not in COMPLEX)
        return TRUTH
    if target.is_integer and not source.is_integer:
        # C++ leaves a float that is out of range undefined.
        least, most = target.limits
        require(not facts.error and least <= facts.low and facts.high <= most)
        return Facts(math.floor(facts.low), math.ceil(facts.high))
    if target in COMPLEX:
        facts = replace(facts, low=min(facts.low, 0), high=max(facts.high, 0))
    widens = not source.is_integer and target.digits >= max(source.digits, 24)
    return facts if widens else facts.rounded(target)
