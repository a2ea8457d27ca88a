"""Loops that carry strings."""

from ..dtypes import I32, STRING, VARIANT
from ..facts import ZERO, Need
from ..families.control import computed, counted
from ..graph import Value
from .builder import TextBuilder, up_to
from .registry import text_recipe

ROUNDS = 4
ROOM = 40
"""Unless xlac can count the rounds, it keeps memory for as many as the bound, and for each string that they make."""


@text_recipe("While Enter", 1.5)
def carry(g: TextBuilder, op: str) -> list[Value]:
    longest, limit = g.draw.one_of([8, 30]), g.limit
    initial = [g.widen(g.few(g.draw.between(0, 2), longest, ROOM), longest) for _ in range(g.draw.between(1, 2))]

    def body(counter: Value, *values: Value) -> list[Value]:
        g.pool += [counter, *g.draw.shuffled(values)]
        g.limit = ROOM
        try:
            return computed(g, initial, Need(0, longest))
        finally:
            g.limit = limit

    return counted(g, op, g.operand(I32, (), Need(0, ROUNDS)), initial, body)


@text_recipe("While Enter")
def collect(g: TextBuilder, op: str) -> list[Value]:
    """Each round makes its strings longer and puts them into a list, so no round may reuse the memory of another."""
    x, rounds = g.few(g.draw.between(0, 2), 24, ROOM), g.ranged(g.draw.between(1, ROUNDS))
    state, shape = g.widen(x, int(x.facts.high) + ROUNDS), g.constant(x.shape)
    empty = g.op("TensorListReserve", [shape, g.constant(rounds)], (VARIANT, (), ZERO), element_dtype=STRING)

    def body(counter: Value, old: Value, items: Value) -> list[Value]:
        digit = g.op("AsString", [counter], (STRING, (), up_to(1)))
        new = g.op(g.draw.one_of(["Add", "StringJoin"]), g.draw.shuffled([old, digit]), (STRING, x.shape, state.facts))
        return [new, g.move("TensorListSetItem", [items, counter, g.draw.one_of([new, old])], ())]

    last, full = counted(g, op, g.constant(rounds), [state, empty], body)
    g.allow(rounds)
    result = (STRING, (rounds, *x.shape), state.facts)
    return [last, g.op("TensorListStack", [full, shape], result, element_dtype=STRING)]
