"""Turns the nodes of a scope into a function, or into a branch or a loop of TensorFlow 1."""

from collections.abc import Callable, Sequence

from .builder import Builder
from .graph import Function, Node, Scope, Value, reachable


def nodes_in(scope: Scope, results: Sequence[Value]) -> list[Node]:
    return reachable((x.node for x in results), lambda node: node.scope is scope)


def captured(*bodies: tuple[Scope, Sequence[Value]]) -> list[Value]:
    """The values that these scopes take from outside."""
    found: dict[Value, None] = {}
    for scope, results in bodies:
        used = [*results, *(x for node in nodes_in(scope, results) for x in node.inputs)]
        found |= dict.fromkeys(x for x in used if x.node.scope is not scope)
    return list(found)


def argument(g: Builder, like: Value) -> Value:
    return g.op("_Arg", [], (like.dtype, like.shape, like.facts))


def as_function(
    g: Builder, scope: Scope, own: Sequence[Value], outer: Sequence[Value], results: Sequence[Value]
) -> Function:
    """A function whose arguments are `own`, and then one for each of `outer`."""
    inner = {x: argument(g, x) for x in outer}
    for node in nodes_in(scope, results):
        node.inputs = [inner.get(x, x) for x in node.inputs]
    return Function(g.name("function"), [*own, *inner.values()], [inner.get(x, x) for x in results])


def dissolve(g: Builder, scope: Scope, results: Sequence[Value], pivot: Node, enter: Callable[[Value], Value]) -> None:
    """Moves the nodes of `scope` into the present one. They run after `pivot`, and get outer values from `enter`."""
    entered = {x: enter(x) for x in captured((scope, results))}
    for node in nodes_in(scope, results):
        if node.op != "_Arg" and not node.controls and all(x in entered for x in node.inputs):
            node.controls.append(pivot)
        node.inputs = [entered.get(x, x) for x in node.inputs]
        node.scope = g.scope


def switch(g: Builder, x: Value, predicate: Value) -> list[Value]:
    return g.ops("Switch", [x, predicate], [(x.dtype, x.shape, x.facts)] * 2, T=x.dtype)


def identity(g: Builder, x: Value) -> Value:
    return g.move("Identity", [x], x.shape)


Body = Callable[[list[Value]], list[Value]]


def loop(g: Builder, op: str, initial: list[Value], condition: Body, body: Body) -> list[Value]:
    """A While, or for the op "Enter" its form in TensorFlow 1. The facts of `initial` must hold in every iteration."""
    functional = op != "Enter"
    with g.nested(functional) as test_scope:
        tested = [argument(g, x) for x in initial]
        test = [identity(g, x) for x in condition(tested)]
    with g.nested(functional) as body_scope:
        carried = [argument(g, x) for x in initial]
        results = [identity(g, x) for x in body(carried)]
    if functional:
        outer = captured((test_scope, test), (body_scope, results))
        functions = {
            "cond": as_function(g, test_scope, tested, outer, test),
            "body": as_function(g, body_scope, carried, outer, results + outer),
        }
        inputs = initial + outer
        outputs = g.ops(
            op, inputs, [(x.dtype, x.shape, x.facts) for x in inputs], T=[x.dtype for x in inputs], **functions
        )
        return outputs[: len(initial)]

    frame = g.name("frame")

    def enter(x: Value, constant: bool = True) -> Value:
        return g.move("Enter", [x], x.shape, T=x.dtype, frame_name=frame, is_constant=constant)

    merges = [g.move("Merge", [enter(x, False)], x.shape, T=x.dtype, N=2) for x in initial]
    dissolve(g, test_scope, test, merges[0].node, enter)
    predicate = g.move("LoopCond", test, ())
    switches = [switch(g, x, predicate) for x in merges]
    dissolve(g, body_scope, results, carried[0].node, enter)
    for stand_in, source in zip(tested + carried, merges + [sides[1] for sides in switches], strict=True):
        node = stand_in.node
        node.op, node.inputs, node.attributes, node.scope = "Identity", [source], {"T": source.dtype}, g.scope
    for merge, x in zip(merges, results, strict=True):
        merge.node.inputs.append(g.move("NextIteration", [x], x.shape, T=x.dtype))
    return [g.move("Exit", sides[:1], x.shape, T=x.dtype) for sides, x in zip(switches, initial, strict=True)]
