"""Recurrent cells and layers that are one op, and the first batch norm."""

import functools
import math
import operator
from dataclasses import dataclass

from ..builder import Builder
from ..dtypes import F32, I32, I64
from ..facts import SMALL, Facts, Need, smooth
from ..graph import Value
from .registry import recipe

UNIT = Need(-1, 1, exact=True)
# With weights so small, no step magnifies the error of the one before.
WEIGHTS = Need(-1 / 8, 1 / 8, exact=True)
GATES = {"rnn_relu": 1, "rnn_tanh": 1, "gru": 3, "lstm": 4}


def state_facts() -> Facts:
    """Of any state or gate after at most three steps."""
    return smooth(F32, -4, 4, 0, 64)


def weights(g: Builder, *shape: int) -> Value:
    return g.operand(F32, shape, WEIGHTS, constant=0.8)


@recipe("LSTMBlockCell BlockLSTM BlockLSTMV2", 0.7)
def lstm(g: Builder, op: str) -> list[Value]:
    rows, width, units = g.length(5), g.size(5), g.size(3)
    steps = () if op == "LSTMBlockCell" else (g.length(3),)
    inputs = [g.constant(count, I64) for count in steps]
    inputs += [g.operand(F32, shape, UNIT) for shape in [(*steps, rows, width), (rows, units), (rows, units)]]
    inputs += [weights(g, width + units, 4 * units), *(weights(g, units) for _ in range(3)), weights(g, 4 * units)]
    attributes = {"use_peephole": g.draw.chance(), "cell_clip": g.draw.one_of([-1.0, 0.5])}
    if not op.endswith("V2"):
        attributes["forget_bias"] = 0.5
    return g.ops(op, inputs, [(F32, (*steps, rows, units), state_facts())] * 7, **attributes)


@recipe("GRUBlockCell", 0.7)
def gru(g: Builder, op: str) -> list[Value]:
    rows, width, units = g.length(5), g.size(5), g.size(3)
    inputs = [g.operand(F32, (rows, columns), UNIT) for columns in (width, units)]
    inputs += [weights(g, width + units, 2 * units), weights(g, width + units, units)]
    inputs += [weights(g, 2 * units), weights(g, units)]
    return g.ops(op, inputs, [(F32, (rows, units), state_facts())] * 4)


@dataclass
class Network:
    """The sizes of a stack of cuDNN's layers."""

    mode: str
    layers: int
    directions: int
    width: int
    units: int
    projection: int

    @staticmethod
    def draw(g: Builder, may_project: bool) -> "Network":
        mode, units = g.draw.one_of(list(GATES)), g.draw.between(1, 2)
        projection = g.draw.between(0, units) if may_project and mode == "lstm" else 0
        return Network(mode, g.draw.between(1, 2), g.draw.between(1, 2), g.draw.between(1, 4), units, projection)

    @property
    def outputs(self) -> int:
        return self.projection or self.units

    @property
    def matrices(self) -> list[tuple[int, ...]]:
        shapes: list[tuple[int, ...]] = []
        for layer in range(self.layers):
            sides = (self.directions * self.outputs if layer else self.width, self.outputs)
            each = [(self.units, side) for side in sides for _ in range(GATES[self.mode])]
            shapes += (each + [(self.projection, self.units)] * (self.projection > 0)) * self.directions
        return shapes

    @property
    def biases(self) -> list[tuple[int, ...]]:
        return [(self.units,)] * (2 * GATES[self.mode] * self.layers * self.directions)

    @property
    def size(self) -> int:
        return sum(map(math.prod, self.matrices + self.biases))

    @property
    def attributes(self) -> dict[str, object]:
        direction = "bidirectional" if self.directions == 2 else "unidirectional"
        return {"rnn_mode": self.mode, "direction": direction, "num_proj": self.projection or None}


@recipe("CudnnRNN CudnnRNNV2 CudnnRNNV3", 0.4)
def cudnn_layers(g: Builder, op: str) -> list[Value]:
    is_latest = op.endswith("V3")
    net, steps, rows = Network.draw(g, is_latest), g.length(3), g.length(5)
    order = -1 if is_latest and g.draw.chance() else 1
    sequence, states = (steps, rows)[::order], (net.layers * net.directions, rows)[::order]
    shapes = [(*states, net.outputs), (*states, net.units)]
    inputs = [*(g.operand(F32, shape, UNIT) for shape in [(*sequence, net.width), *shapes]), weights(g, net.size)]
    attributes = net.attributes
    if is_latest:
        inputs.append(g.indices([rows], steps + 1, [I32]))
        attributes["time_major"] = order == 1
    shapes = [(*sequence, net.directions * net.outputs), *shapes[: 1 + (net.mode == "lstm")]]
    return g.ops(op, inputs, [(F32, shape, state_facts()) for shape in shapes], **attributes)


@recipe("CudnnRNNParamsSize CudnnRNNCanonicalToParams CudnnRNNCanonicalToParamsV2", 0.3)
@recipe("CudnnRNNParamsToCanonical CudnnRNNParamsToCanonicalV2", 0.3)
def cudnn_parameters(g: Builder, op: str) -> list[Value]:
    net = Network.draw(g, not op.endswith(("Params", "Canonical")))
    sizes, attributes = [g.constant(size) for size in (net.layers, net.units, net.width)], net.attributes
    if op.endswith("Size"):
        return g.ops(op, sizes, [(I32, (1,), Facts(net.size, net.size))], T=F32, S=I32, **attributes)
    if op.endswith("V2"):
        attributes |= {"num_params_weights": len(net.matrices), "num_params_biases": len(net.biases)}
    else:
        attributes["num_params"] = len(net.matrices)
    if "ToCanonical" in op:
        params = weights(g, net.size)
        return g.ops(op, [*sizes, params], [(F32, net.matrices[0], params.facts)], **attributes)
    parts = {shape: weights(g, *shape) for shape in dict.fromkeys(net.matrices + net.biases)}
    facts = functools.reduce(operator.or_, (part.facts for part in parts.values()))
    inputs = [*sizes, *(parts[shape] for shape in net.matrices + net.biases)]
    return g.ops(op, inputs, [(F32, (net.size,), facts)], **attributes)


@recipe("BatchNormWithGlobalNormalization", 0.5)
def global_batch_norm(g: Builder, op: str) -> Value:
    x = g.pick([F32], 4, 4, SMALL, empty=False)
    needs = [Need(-2, 2, exact=True), Need(0, 4, exact=True), *[Need(-2, 2, exact=True)] * 2]
    inputs = [x, *(g.operand(F32, x.shape[3:], need, constant=0.85) for need in needs)]
    result = (F32, x.shape, smooth(F32, -14, 14, 2 * x.facts.error))
    return g.op(op, inputs, result, variance_epsilon=1.0, scale_after_normalization=g.draw.chance())
