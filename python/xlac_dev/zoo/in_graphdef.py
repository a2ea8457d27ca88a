"""The layers as the nodes that TensorFlow writes for them. Weights are placeholders, which `--const` freezes."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..graphdef.graph import BOOL, FLOAT, INT32, VARIANT, Attribute, Body, Callee, DataType, Graph, Nodes, nth
from ..graphdef.writer import write
from .layers import MASK_PENALTY, NORM_EPSILON, Attention, Builder, Layer, Layers, Normal, Reduction, Shape, Window
from .weights import weight_array

# What an LSTM's loop carries: TensorFlow's counter and its limit, Keras's step, the list of outputs, the two states,
# the list of inputs and the three weights.
LOOP_TYPES = [INT32, INT32, INT32, VARIANT, FLOAT, FLOAT, VARIANT, FLOAT, FLOAT, FLOAT]


def lstm_cell(g: Nodes, x: str, h: str, c: str, weights: Sequence[str]) -> tuple[str, str]:
    kernel, recurrent, bias = weights
    z = g.apply("AddV2", g.apply("AddV2", g.apply("MatMul", x, kernel), g.apply("MatMul", h, recurrent)), bias)
    parts = g.apply("Split", g.integer(1), z, num_split=4)
    admit, keep, emit = (g.apply("Sigmoid", nth(parts, i)) for i in (0, 1, 3))
    c = g.apply("AddV2", g.apply("Mul", keep, c), g.apply("Mul", admit, g.apply("Tanh", nth(parts, 2))))
    return g.apply("Mul", emit, g.apply("Tanh", c)), c


def lstm_condition(graph: Graph, steps: int) -> Callee:
    f = Body(LOOP_TYPES)
    counter, limit, step, *_ = f.arguments
    tests = f.apply("Less", counter, limit, T=INT32), f.apply("Less", step, f.integer(steps), T=INT32)
    return graph.define(f, [f.node("LogicalAnd", *tests)], [BOOL])


def lstm_body(graph: Graph, batch: int, features: int, sequences: bool) -> Callee:
    f = Body(LOOP_TYPES)
    counter, limit, step, outputs, h, c, inputs, *weights = f.arguments
    x = f.node("TensorListGetItem", inputs, step, f.integers(batch, features), element_dtype=FLOAT)
    h, c = lstm_cell(f, x, h, c, weights)
    outputs = f.node("TensorListSetItem", outputs, step if sequences else f.integer(0), h, element_dtype=FLOAT)
    counter, step = (f.apply("AddV2", number, f.integer(1), T=INT32) for number in (counter, step))
    return graph.define(f, [counter, limit, step, outputs, h, c, inputs, *weights], LOOP_TYPES)


class GraphLayers(Layers):
    def __init__(self) -> None:
        super().__init__(self.placeholder)
        self.g = Graph()
        self.weights: dict[str, Normal] = {}

    def placeholder(self, weight: Normal) -> str:
        name = self.g.input(FLOAT, weight.shape)
        self.weights[name] = weight
        return name

    def slide(self, op: str, x: str, window: Window, *inputs: str, **attributes: Attribute) -> str:
        if window.zeros:
            x = self.g.apply("Pad", x, self.g.constant(INT32, (4, 2), [0, 0, *window.zeros * 2, 0, 0]))
        strides = [1, window.stride, window.stride, 1]
        padding = "VALID" if window.zeros else "SAME"
        return self.g.apply(op, x, *inputs, strides=strides, padding=padding, **attributes)

    def transpose(self, x: str, *order: int) -> str:
        return self.g.apply("Transpose", x, self.g.integers(*order))

    def index(self, x: str, dtype: DataType, axis: int, index: int) -> str:
        """`x[index]`, or `x[:, index]` and so on."""
        g, before, whole = self.g, [0] * axis, 2**axis - 1
        bounds = g.integers(*before, index), g.integers(*before, index + 1), g.integers(*[1] * (axis + 1))
        masks = {"begin_mask": whole, "end_mask": whole, "shrink_axis_mask": 2**axis}
        return g.apply("StridedSlice", x, *bounds, T=dtype, Index=INT32, **masks)

    def dense(self, kernel: str, bias: str) -> Layer:
        return lambda x: self.g.apply("BiasAdd", self.g.apply("MatMul", x, kernel), bias)

    def conv(self, kernel: str, bias: str, window: Window, depthwise: bool) -> Layer:
        op = "DepthwiseConv2dNative" if depthwise else "Conv2D"
        return lambda x: self.g.apply("BiasAdd", self.slide(op, x, window, kernel), bias)

    def layer_norm(self, gain: str, shift: str) -> Layer:
        g = self.g

        def row_means(x: str) -> str:
            return g.apply("Mean", x, g.integers(-1), keep_dims=True)

        def apply(x: str) -> str:
            mean = row_means(x)
            variance = row_means(g.apply("SquaredDifference", x, g.apply("StopGradient", mean)))
            scale = g.apply("Mul", g.apply("Rsqrt", self.add(variance, g.scalar(NORM_EPSILON))), gain)
            return self.add(g.apply("Mul", x, scale), g.apply("Sub", shift, g.apply("Mul", mean, scale)))

        return apply

    def lstm(self, kernel: str, recurrent: str, bias: str, shape: Shape, units: int, sequences: bool) -> Layer:
        g, (batch, steps, features) = self.g, shape
        kept = steps if sequences else 1
        types = {"element_dtype": FLOAT, "shape_type": INT32}

        def apply(x: str) -> str:
            inputs = g.node("TensorListFromTensor", self.transpose(x, 1, 0, 2), g.integers(batch, features), **types)
            zero, state_shape = g.integer(0), g.integers(batch, units)
            outputs = g.node("TensorListReserve", state_shape, g.integer(kept), **types)
            state = g.apply("Fill", state_shape, g.scalar(0))
            loop = g.node(
                "StatelessWhile",
                *(zero, g.integer(steps), zero, outputs, state, state, inputs, kernel, recurrent, bias),
                T=LOOP_TYPES,
                cond=lstm_condition(g, steps),
                body=lstm_body(g, batch, features, sequences),
            )
            y = g.node("TensorListStack", nth(loop, 3), state_shape, element_dtype=FLOAT, num_elements=kept)
            return self.transpose(y, 1, 0, 2) if sequences else self.index(y, FLOAT, 0, -1)

        return apply

    def attention(self, mask: str, split: Shape) -> Attention:
        g, (batch, tokens, heads, depth) = self.g, split
        visible = self.reshape(g.node("Cast", mask, SrcT=INT32, DstT=FLOAT), batch, 1, 1, tokens)
        penalty = g.apply("Mul", g.apply("Sub", g.scalar(1), visible), g.scalar(MASK_PENALTY))

        def apply(*parts: str) -> str:
            query, key, value = (self.transpose(self.reshape(x, *split), 0, 2, 1, 3) for x in parts)
            scores = g.apply("Mul", g.apply("BatchMatMulV2", query, key, adj_y=True), g.scalar(depth**-0.5))
            context = g.apply("BatchMatMulV2", self.softmax(self.add(scores, penalty)), value)
            return self.reshape(self.transpose(context, 0, 2, 1, 3), batch * tokens, heads * depth)

        return apply

    def max_pool(self, x: str, window: Window) -> str:
        return self.slide("MaxPool", x, window, ksize=[1, window.size, window.size, 1])

    def add(self, x: str, y: str) -> str:
        return self.g.apply("AddV2", x, y)

    def square(self, x: str) -> str:
        return self.g.apply("Mul", x, x)

    def relu(self, x: str) -> str:
        return self.g.apply("Relu", x)

    def relu6(self, x: str) -> str:
        return self.g.apply("Relu6", x)

    def gelu(self, x: str) -> str:
        g = self.g
        tail = g.apply("Erfc", g.apply("Mul", g.apply("Neg", x), g.scalar(0.5**0.5)))
        return g.apply("Mul", g.apply("Mul", g.scalar(0.5), x), tail)

    def softmax(self, x: str) -> str:
        return self.g.apply("Softmax", x)

    def reduce(self, kind: Reduction, x: str, *axes: int) -> str:
        return self.g.apply(kind.capitalize(), x, self.g.integers(*axes))

    def clip_by_global_norm(self, xs: Sequence[str], limit: float) -> list[str]:
        g = self.g
        halves = self.stack([g.apply("L2Loss", x) for x in xs], 0)
        norm = g.apply("Sqrt", g.apply("Mul", self.reduce("sum", halves, 0), g.scalar(2)))
        inverse = g.apply("Minimum", g.apply("RealDiv", g.scalar(1), norm), g.scalar(1 / limit))
        # norm - norm makes the scale NaN where the norm is not finite.
        scale = self.add(g.apply("Mul", g.scalar(limit), inverse), g.apply("Sub", norm, norm))
        return [g.apply("Mul", x, scale) for x in xs]

    def row_products(self, x: str) -> str:
        return self.g.apply("BatchMatMulV2", x, x, adj_y=True)

    def gather(self, table: str, ids: str) -> str:
        axis = self.g.integer(0)
        return self.g.node("GatherV2", table, ids, axis, Tparams=FLOAT, Tindices=INT32, Taxis=INT32)

    def column(self, ids: str, index: int) -> str:
        return self.index(ids, INT32, 1, index)

    def reshape(self, x: str, *shape: int) -> str:
        return self.g.apply("Reshape", x, self.g.integers(*shape))

    def stack(self, xs: Sequence[str], axis: int) -> str:
        return self.g.apply("Pack", *xs, N=len(xs), axis=axis)

    def concat(self, xs: Sequence[str], axis: int) -> str:
        return self.g.apply("ConcatV2", *xs, self.g.integer(axis), N=len(xs))


@dataclass(frozen=True)
class GraphDef:
    feeds: list[str]
    # The words that give xlac the model, its weights and its fetches.
    arguments: list[str]


def write_graph(build: Builder, folder: Path) -> GraphDef:
    layers = GraphLayers()
    apply, feeds = build(layers)
    inputs = [layers.g.input(FLOAT if isinstance(feed, Normal) else INT32, feed.shape) for feed in feeds]
    arguments = [str(folder / "model.pb"), *(f"--fetch={fetch}" for fetch in apply(*inputs))]
    write(layers.g, folder / "model.pb")
    for index, (name, weight) in enumerate(layers.weights.items()):
        np.save(folder / f"{name}.npy", weight_array(weight, index))
        arguments.append(f"--const={name}={folder / name}.npy")
    return GraphDef(inputs, arguments)
