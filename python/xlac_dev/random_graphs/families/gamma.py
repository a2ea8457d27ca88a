"""Random numbers with a gamma distribution."""

from .. import require
from ..builder import Builder
from ..dtypes import F32, INDEX
from ..facts import Need, smooth
from ..graph import Value
from .random import key_and_counter
from .registry import recipe


@recipe("RandomGamma StatelessRandomGammaV2 StatelessRandomGammaV3", 0.3)
def gamma(g: Builder, op: str) -> Value:
    samples = g.shape(0, 2, room=20)
    alpha = g.operand(F32, g.shape(0, 2, room=20), Need(0.5, 4, exact=True))
    shape = (*samples, *alpha.shape)
    # The numbers are drawn in f64, where none will be so near to rejection that rounding decides.
    result = (F32, shape, smooth(F32, 0, 64))
    if op == "RandomGamma":
        require(g.scope is g.top)
        return g.op(op, [g.ints(samples), alpha], result, seed=g.draw.between(1, 999))
    seed = key_and_counter(g) if op.endswith("V3") else [g.operand(g.dtype(INDEX), [2])]
    return g.op(op, [g.ints(shape), *seed, alpha], result)
