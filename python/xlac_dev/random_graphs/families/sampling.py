"""Random choices and orders, and the state of a generator."""

from .. import require
from ..builder import Builder
from ..dtypes import ANY, FLOAT, I64, INDEX, U64
from ..facts import ANYTHING, Facts, Need, whole
from ..graph import Value
from ..sizes import highest, lowest
from .random import key_and_counter
from .registry import recipe
from .variables import Variable


def seeds(g: Builder) -> dict[str, int]:
    require(g.scope is g.top)
    return {"seed": g.draw.between(1, 999), "seed2": g.draw.between(0, 999)}


@recipe("Multinomial StatelessMultinomial", 0.5)
def multinomial(g: Builder, op: str) -> Value:
    logits = g.pick(FLOAT, 2, 2, Need(-9, 9, exact=True, special=True), empty=False)
    require(lowest(logits.shape[1]) > 0)
    count, dtype = g.length(9), g.dtype(INDEX)
    result = (dtype, (logits.shape[0], count), Facts(0, highest(logits.shape[1])))
    if op == "Multinomial":
        return g.op(op, [logits, g.constant(count)], result, output_dtype=dtype, **seeds(g))
    return g.op(op, [logits, g.constant(count), g.operand(g.dtype(INDEX), [2])], result, output_dtype=dtype)


@recipe("RandomShuffle StatelessShuffle", 0.5)
def shuffle(g: Builder, op: str) -> Value:
    x = g.pick(ANY, need=ANYTHING)
    if op == "RandomShuffle":
        return g.move(op, [x], x.shape, **seeds(g))
    return g.move(op, [x, *key_and_counter(g)], x.shape)


@recipe("RngReadAndSkip RngSkip", 0.3)
def skip(g: Builder, op: str) -> list[Value]:
    state = Variable(g, True, I64, (3,))
    state.facts = whole(I64)
    if op == "RngSkip":
        state.apply(op, [g.constant(1, I64), g.operand(I64, (), Need(0, 99))])
        return [state.read()]
    return [state.apply(op, [g.constant(1), g.operand(U64, (), Need(0, 99))], (3,)), state.read()]
