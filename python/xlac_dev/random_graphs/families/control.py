"""Conditionals, loops and calls, whose bodies are random steps too."""

import operator
from collections.abc import Callable
from functools import partial, reduce

from ...graphdef.graph import Dims
from .. import UnfitError, require
from ..builder import Builder
from ..dtypes import ANY, BOOL, I32, REAL, VARIANT
from ..facts import ANYTHING, TRUTH, ZERO, Facts, Need, whole
from ..graph import Scope, Value
from ..nodes import Result
from ..scopes import as_function, captured, dissolve, identity, loop, switch
from .registry import recipe

MOST_DEPTH = 3
CARRIED = Need(-8, 8, grain=1)


def computed(g: Builder, like: list[Value], need: Need) -> list[Value]:
    """Adds some steps, and returns values with the types and the shapes of `like`, from the last that will do."""
    require(len(g.draw.step) < MOST_DEPTH)
    g.add_steps(g.draw.between(0, 3))
    results = []
    for x in like:
        usable = [y for y in g.pool if need.admits(y.facts) and (y.size or not x.size)]
        try:
            require(usable)
            results.append(g.adapt(g.earlier(usable), x.dtype, x.shape, need))
        except UnfitError:
            results.append(g.like(x, need))
    return results


def branches(g: Builder, count: int, function: bool) -> tuple[list[tuple[Scope, list[Value]]], list[Result]]:
    like = [g.pick(ANY, need=ANYTHING) for _ in range(g.draw.between(1, 2))]
    bodies = []
    for _ in range(count):
        with g.nested(function) as scope:
            values = computed(g, like, ANYTHING)
            bodies.append((scope, values if function and g.draw.chance() else [identity(g, x) for x in values]))
    facts = [reduce(operator.or_, (values[i].facts for _, values in bodies)) for i in range(len(like))]
    return bodies, [(x.dtype, x.shape, known) for x, known in zip(like, facts, strict=True)]


@recipe("If StatelessIf Case StatelessCase PartitionedCall StatefulPartitionedCall", 2)
def call(g: Builder, op: str) -> list[Value]:
    count = 2 if "If" in op else g.draw.between(1, 3) if "Case" in op else 1
    bodies, results = branches(g, count, function=True)
    outer = captured(*bodies)
    functions = [as_function(g, scope, [], outer, values) for scope, values in bodies]
    types = {"Tin": [x.dtype for x in outer], "Tout": [dtype for dtype, _, _ in results]}
    if "If" in op:
        predicate = g.operand(BOOL if not g.draw.chance(0.2) else I32, (), constant=0.15)
        return g.ops(op, [predicate, *outer], results, then_branch=functions[0], else_branch=functions[1], **types)
    if "Case" in op:
        return g.ops(op, [g.operand(I32, (), Need(-1, count), 0.15), *outer], results, branches=functions, **types)
    return g.ops(op, outer, results, f=functions[0], **types)


@recipe("OptionalFromValue")
def optional(g: Builder, op: str) -> list[Value]:
    """One branch leaves a value in an optional, and that of a second conditional reads it, as in a gradient."""
    x, predicate, variant = g.pick(ANY, need=ANYTHING), g.operand(BOOL, (), constant=0), (VARIANT, (), ZERO)

    def choose(result: Result, *sides: Callable[[], Value]) -> Value:
        bodies = []
        for side in sides:
            with g.nested(True) as scope:
                bodies.append((scope, [side()]))
        outer = captured(*bodies)
        first, second = (as_function(g, scope, [], outer, values) for scope, values in bodies)
        types = {"Tin": [y.dtype for y in outer], "Tout": [result[0]]}
        return g.op("If", [predicate, *outer], result, then_branch=first, else_branch=second, **types)

    maybe = choose(
        variant, lambda: g.op(op, [x], variant, Toutput_types=[x.dtype]), lambda: g.op("OptionalNone", [], variant)
    )
    result, stated = (x.dtype, x.shape, x.facts), {"output_types": [x.dtype], "output_shapes": [Dims(x.shape)]}
    return [choose(result, lambda: g.op("OptionalGetValue", [maybe], result, **stated), lambda: identity(g, x))]


@recipe("Switch", 4)
def switch_and_merge(g: Builder, op: str) -> list[Value]:
    require(not g.scope.in_function)
    predicate = g.operand(BOOL, (), constant=0.15)
    bodies, results = branches(g, 2, function=False)
    for side, (scope, values) in enumerate(bodies):
        pivot = identity(g, switch(g, predicate, predicate)[side])
        dissolve(g, scope, values, pivot.node, partial(side_of, g, predicate, side))
    return [
        g.op("Merge", [values[i] for _, values in bodies], result, T=result[0], N=2) for i, result in enumerate(results)
    ]


def side_of(g: Builder, predicate: Value, side: int, x: Value) -> Value:
    return switch(g, x, predicate)[side]


def counted(
    g: Builder, op: str, trip_count: Value, initial: list[Value], body: Callable[..., list[Value]]
) -> list[Value]:
    """A loop that calls `body` with the iteration's number and the carried values."""
    require(op != "Enter" or not g.scope.in_function)

    def condition(values: list[Value]) -> list[Value]:
        return [g.op("Less", [values[0], trip_count], (BOOL, (), TRUTH))]

    def step(values: list[Value]) -> list[Value]:
        return [g.move("AddV2", [values[0], g.constant(1)], ()), *body(*values)]

    return loop(g, op, [g.constant(0, I32, Facts(0, trip_count.facts.high)), *initial], condition, step)[1:]


def carried(g: Builder) -> Value:
    """A first value, with facts that `computed` can keep true."""
    x = g.pick((*REAL, BOOL), need=CARRIED)
    facts = whole(x.dtype).clipped(-8, 8) if x.dtype.is_integer else Facts(-8, 8)
    return g.op("Identity", [x], (x.dtype, x.shape, facts))


@recipe("While StatelessWhile Enter", 4)
def repeat(g: Builder, op: str) -> list[Value]:
    initial = [carried(g) for _ in range(g.draw.between(1, 3))]
    if g.draw.chance(0.3):
        initial.append(g.move("Identity", initial[:1], initial[0].shape))

    first = initial[0]
    # A temporary that every iteration reads, and whose buffer nothing in the body may take.
    kept = g.op("Square", [g.like(first, Need(-2, 2, grain=1))], (first.dtype, first.shape, Facts(0, 4)))

    def body(counter: Value, *values: Value) -> list[Value]:
        g.pool += [counter, *g.draw.shuffled(values)]
        if first.dtype is not BOOL and g.draw.chance(0.7):
            facts = (first.facts - kept.facts).rounded(first.dtype)
            g.pool.append(g.op("Sub", [values[0], kept], (first.dtype, first.shape, facts)))
        return computed(g, initial, CARRIED)

    return counted(g, op, g.operand(I32, (), Need(0, 4)), initial, body)


@recipe("Assert NoOp")
def control_edge(g: Builder, op: str) -> Value:
    x = g.pick(ANY, need=ANYTHING)
    y = identity(g, x)
    if op == "Assert":
        holds = g.op("Less", [g.operand(I32, (), Need(0, 8)), g.constant(9)], (BOOL, (), TRUTH))
        before = g.op(op, [holds, x], (BOOL, (), ZERO), T=[x.dtype])
    else:
        before = g.op(op, [], (BOOL, (), ZERO))
        before.node.controls.append(identity(g, g.pick(ANY, need=ANYTHING)).node)
    y.node.controls.append(before.node)
    return y
