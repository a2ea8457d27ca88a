"""Softmax, cross-entropy, batch norm and LRN."""

import math

from ..builder import Builder
from ..dtypes import F16, F32, FLOAT
from ..facts import SMALL, ZERO, Facts, Need, smooth
from ..graph import Value
from .registry import recipe

LOGITS = Need(-8, 8)


def probabilities(x: Value) -> Facts:
    return smooth(x.dtype, -1, 1, 2 * x.facts.error, 24 + x.shape[-1])


def logarithms(x: Value, scale: float = 1) -> Facts:
    bound = scale * (16 + math.log1p(x.shape[-1]))
    return smooth(x.dtype, -bound, bound, 2 * scale * x.facts.error, 8 + x.shape[-1] / 8)


@recipe("Softmax", 6)
@recipe("LogSoftmax", 2)
def softmax(g: Builder, op: str) -> Value:
    x = g.pick(FLOAT, 1, need=LOGITS)
    return g.op(op, [x], (x.dtype, x.shape, probabilities(x) if op == "Softmax" else logarithms(x)))


@recipe("SoftmaxCrossEntropyWithLogits SparseSoftmaxCrossEntropyWithLogits")
def cross_entropy(g: Builder, op: str) -> list[Value]:
    x = g.pick(FLOAT, 2, 2, LOGITS, empty=False)
    sparse = op.startswith("Sparse")
    labels = g.indices(x.shape[:1], x.shape[1]) if sparse else g.like(x, Need(0, 1, exact=True))
    loss = logarithms(x, 1 if sparse else x.shape[1])
    return g.ops(op, [x, labels], [(x.dtype, x.shape[:1], loss), (x.dtype, x.shape, probabilities(x))])


def batch_norm_operands(g: Builder, op: str) -> tuple[Value, int, dict[str, object]]:
    rank = 4 + (op.endswith("V3") and g.draw.chance(0.2))
    x = g.pick([F32, F16] if op[-2] == "V" else [F32], rank, rank, SMALL, empty=False)
    spatial, first = "DHW"[2 - rank :], g.draw.chance(0.25)
    # With so large an epsilon, no variance makes the result steep.
    attributes: dict[str, object] = {"epsilon": 1.0, "data_format": f"NC{spatial}" if first else f"N{spatial}C"}
    return x, x.shape[1 if first else -1], attributes | {"U": F32 if op[-2] == "V" else None}


@recipe("FusedBatchNormV3", 4)
@recipe("FusedBatchNorm FusedBatchNormV2")
def batch_norm(g: Builder, op: str) -> list[Value]:
    (x, channels, attributes), training = batch_norm_operands(g, op), g.draw.chance(0.3)
    needs = [Need(-2, 2, exact=True)] * 3 + [Need(0, 4, exact=True)]
    inputs = [x, *(g.operand(F32, [channels], need, constant=0.85) for need in needs)]
    roundings = 16 + training * x.size // channels
    results = [(x.dtype, x.shape, smooth(x.dtype, -18, 18, 8 * x.facts.error, 16 if x.dtype is not F32 else roundings))]
    if training:
        results += [
            (F32, (channels,), smooth(F32, -bound, bound, 8 * bound * x.facts.error, roundings)) for bound in (4, 32)
        ]
    return g.ops(op, inputs, results, is_training=training, **attributes)


@recipe("FusedBatchNormGrad FusedBatchNormGradV2 FusedBatchNormGradV3", 0.7)
def batch_norm_gradient(g: Builder, op: str) -> list[Value]:
    x, channels, attributes = batch_norm_operands(g, op)
    needs = [Need(-2, 2, exact=True)] * 2 + [Need(0, 4, exact=True)]
    inputs = [g.like(x, Need(-1, 1, exact=True)), x, *(g.operand(F32, [channels], need) for need in needs)]
    inputs += [g.constant([], F32, ZERO)] if op.endswith("V3") else []
    count = x.size // channels
    sums = smooth(F32, -6 * count, 6 * count, count * x.facts.error, 16 + count)
    spread = smooth(x.dtype, -76, 76, 24 * x.facts.error, 16 + (count if x.dtype is F32 else 0))
    results = [(x.dtype, x.shape, spread), (F32, (channels,), sums), (F32, (channels,), sums)]
    return g.ops(op, inputs, results, is_training=g.draw.chance(), **attributes)


@recipe("LRN LRNGrad")
def local_response(g: Builder, op: str) -> Value:
    x = g.pick([F32], 4, 4, SMALL, empty=False)
    attributes = {"depth_radius": g.draw.between(0, 3), "alpha": 0.25, "beta": g.draw.one_of([0.5, 0.75, 1.0])}
    # TensorFlow keeps a running sum along the channels.
    y = g.op("LRN", [x], (F32, x.shape, smooth(F32, -2, 2, 4 * x.facts.error, 16 + 4 * x.shape[3])), **attributes)
    if op == "LRN":
        return y
    facts = smooth(F32, -8, 8, 16 * y.facts.error)
    return g.op(op, [g.like(x, Need(-1, 1, exact=True)), x, y], (F32, x.shape, facts), **attributes)
