"""Convolution, pooling, patches, and their gradients."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from .. import require
from ..builder import Builder
from ..dtypes import F32, FLOAT, I64, REAL
from ..facts import EXACT, FINITE, ZERO, Facts, smooth
from ..graph import Shape, Value
from ..signatures import types_of
from ..sizes import is_fixed, lowest
from .linear import fused_tail, products
from .registry import recipe


@dataclass
class Window:
    """A window that slides over the spatial axes of one tensor."""

    batch: int
    channels: int
    channels_first: bool
    padding: str
    taps: list[int] = field(default_factory=list)
    strides: list[int] = field(default_factory=list)
    dilations: list[int] = field(default_factory=list)
    pads: list[tuple[int, int]] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)

    def spread(self, spatial: Sequence[int], batch: int = 1, channels: int = 1) -> Shape:
        return (batch, channels, *spatial) if self.channels_first else (batch, *spatial, channels)

    def result(self, channels: int) -> Shape:
        return self.spread(self.positions, self.batch, channels)

    def attributes(self, *more: str) -> dict[str, object]:
        spatial = "DHW"[-len(self.taps) :]
        pads = [(0, 0), (0, 0), *self.pads] if self.channels_first else [(0, 0), *self.pads, (0, 0)]
        known = {
            "data_format": f"NC{spatial}" if self.channels_first else f"N{spatial}C",
            **dict.fromkeys(["ksize", "ksizes"], self.spread(self.taps)),
            **dict.fromkeys(["dilations", "rates"], self.spread(self.dilations)),
            "strides": self.spread(self.strides),
        }
        explicit = [n for both in pads for n in both] if self.padding == "EXPLICIT" else None
        return {key: known[key] for key in ("strides", *more)} | {
            "padding": self.padding,
            "explicit_paddings": explicit,
        }


def slide(g: Builder, shape: Shape, options: str) -> Window:
    """`options` says what the op allows (layouts, explicit, dilated) and needs (equal strides, modest sizes)."""
    first = "layouts" in options and g.draw.chance(0.12)
    padding = g.draw.one_of(["VALID", "SAME", "SAME", *(["EXPLICIT"] if "explicit" in options else [])])
    window = Window(shape[0], shape[1 if first else -1], first, padding)
    dilated = "dilated" in options and g.draw.chance(0.2)
    strided = not dilated and g.draw.chance(0.4)
    for size in shape[2:] if first else shape[1:-1]:
        dilation, stride = g.draw.between(1, 3) if dilated else 1, g.draw.between(1, 3) if strided else 1
        stride = window.strides[0] if window.strides and "equal" in options else stride
        taps, room = g.draw.one_of([1, 2, 3, 3, 3, 4, 5]), max(lowest(size), 1)
        taps = taps if padding == "SAME" else min(taps, (room - 1) // dilation + 1)
        if "modest" in options:
            # Beyond these bounds, some of TensorFlow's own pooling kernels disagree with those that use oneDNN.
            taps = min(taps, room)
            stride = min(stride, taps)
        pads = (g.draw.between(0, taps - 1), g.draw.between(0, taps - 1)) if padding == "EXPLICIT" else (0, 0)
        reach = 1 if padding == "SAME" else (taps - 1) * dilation + 1
        window.taps.append(taps)
        window.strides.append(stride)
        window.dilations.append(dilation)
        window.pads.append(pads)
        window.positions.append((size + sum(pads) - reach) // stride + 1)
    return window


def image(g: Builder, op: str, exact: bool = False) -> Value:
    rank, need = 5 if "3D" in op or "Volume" in op else 4, EXACT if exact else FINITE
    types = [F32] if op == "_FusedConv2D" else FLOAT if "Grad" in op else types_of(op)
    if g.draw.chance(0.7):
        return g.pick(types, rank, rank, need, empty=False)
    channels = g.size(min(g.limit // 25, 64))
    side = max(2, int((g.limit / channels) ** (1 / (rank - 2))))
    dtype, batch = g.dtype(types), g.length(2)
    return g.operand(dtype, (batch, *(g.ranged(g.draw.between(1, side), 0.8) for _ in range(rank - 2)), channels), need)


@recipe("Conv2D", 14)
@recipe("DepthwiseConv2dNative", 5)
@recipe("Conv3D Conv2DBackpropInput", 2)
@recipe("_FusedConv2D Conv3DBackpropInputV2 Conv2DBackpropFilter Conv3DBackpropFilterV2")
@recipe("DepthwiseConv2dNativeBackpropInput DepthwiseConv2dNativeBackpropFilter")
def convolution(g: Builder, op: str) -> Value:
    x, depthwise = image(g, op), op.startswith("Depthwise")
    options = "layouts" + " explicit" * (x.rank == 4) + " equal" * depthwise
    # TensorFlow's kernels for the gradients of a depthwise convolution ignore a dilation.
    window = slide(g, x.shape, options + " dilated" * (not depthwise or "Backprop" not in op))
    if op == "Conv3D" and window.padding == "SAME":
        # With a longer stride, TensorFlow's own kernel skips the first elements, which oneDNN and XLA do not.
        require(all(stride <= taps + 1 for stride, taps in zip(window.strides, window.taps, strict=True)))
    # If the channels of both the input and the filter come at run time, xlac takes them for one group.
    may_group = op == "Conv2D" and is_fixed(window.channels)
    groups = g.draw.one_of([n for n in (1, 1, 1, 1, 2, 3) if window.channels % n == 0]) if may_group else 1
    width = g.size(3 if depthwise else min(g.limit // 40, 48)) * groups
    weights, taps = (*window.taps, window.channels // groups, width), math.prod(window.taps)
    channels = window.channels * width if depthwise else width
    shape, attributes = window.result(channels), window.attributes("data_format", "dilations")
    if "BackpropFilter" in op:
        y = g.operand(x.dtype, shape)
        facts = products(x, y, y.size // channels, math.prod(weights))
        return g.op(op, [x, g.constant(weights), y], (x.dtype, weights, facts), **attributes)
    w = g.operand(x.dtype, weights, constant=0.7)
    if "BackpropInput" in op:
        y = g.operand(x.dtype, shape)
        facts = products(w, y, taps * width, x.size)
        return g.op(op, [g.constant(x.shape), w, y], (x.dtype, x.shape, facts), **attributes)
    depth = taps if depthwise else taps * weights[-2]
    facts = products(x, w, depth, math.prod(shape))
    if op != "_FusedConv2D":
        return g.op(op, [x, w], (x.dtype, shape, facts), **attributes)
    require(not window.channels_first)
    bias, tail, facts = fused_tail(g, facts, F32, channels)
    return g.op(op, [x, w, bias], (F32, shape, facts), fused_ops=tail, TArgs=[F32], **attributes)


@recipe("Conv2D", 1.5)
def dilation_by_blocks(g: Builder, op: str) -> Value:
    """A dilated convolution as TensorFlow 1 writes it, which `restore-dilation` looks for."""
    x, block, taps = image(g, op), g.draw.between(2, 3), g.draw.between(1, 3)
    n, *sizes, channels = x.shape
    before, reach = g.draw.between(0, (taps - 1) * block), (taps - 1) * block
    pads = [[before, reach - before + -size % block] for size in sizes]
    small = [-(-size // block) for size in sizes]
    shape = (n * block**2, *(size + taps - 1 for size in small), channels)
    y = g.op("SpaceToBatchND", [x, g.constant([block] * 2), g.constant(pads)], (x.dtype, shape, x.facts | ZERO))
    w = g.operand(x.dtype, (taps, taps, channels, g.size(9)), constant=0.7)
    shape, depth = (n * block**2, *small, w.shape[3]), taps * taps * channels
    facts = products(y, w, depth, math.prod(shape))
    y = g.op(op, [y, w], (x.dtype, shape, facts), strides=[1] * 4, padding="VALID")
    crops = g.constant([[0, -size % block] for size in sizes])
    return g.move("BatchToSpaceND", [y, g.constant([block] * 2), crops], (n, *sizes, w.shape[3]))


def pooling_arguments(g: Builder, op: str, window: Window) -> tuple[list[Value], dict[str, object]]:
    attributes = window.attributes("ksize", "data_format")
    if not op.endswith("V2"):
        return [], attributes
    del attributes["ksize"], attributes["strides"]
    return [g.constant(window.spread(sizes)) for sizes in (window.taps, window.strides)], attributes


@recipe("MaxPool AvgPool", 5)
@recipe("MaxPoolV2 MaxPool3D AvgPool3D AvgPoolGrad AvgPool3DGrad")
def pool(g: Builder, op: str) -> Value:
    x = image(g, op)
    modest = " modest" * (x.rank == 5 or op == "AvgPoolGrad")
    window = slide(g, x.shape, "layouts" + " explicit" * (op == "MaxPool") + modest)
    (sizes, attributes), shape = pooling_arguments(g, op, window), window.result(window.channels)
    if op.startswith("Max"):
        return g.move(op, [x, *sizes], shape, **attributes)
    y, taps = g.operand(x.dtype, shape) if "Grad" in op else x, math.prod(window.taps)
    facts = y.facts * Facts(0, taps if "Grad" in op else 1)
    facts = smooth(x.dtype, facts.low, facts.high, facts.error, 4 + 2 * taps)
    if "Grad" in op:
        return g.op(op, [g.constant(x.shape), y], (x.dtype, x.shape, facts), **attributes)
    return g.op(op, [x], (x.dtype, shape, facts), **attributes)


@recipe("MaxPoolGrad MaxPoolGradV2 MaxPool3DGrad")
def max_pool_gradient(g: Builder, op: str) -> Value:
    x = image(g, op, exact=True)
    window = slide(g, x.shape, "modest" * (x.rank == 5) + " explicit" * (op == "MaxPoolGrad"))
    sizes, attributes = pooling_arguments(g, op, window)
    y = g.move(op.replace("Grad", ""), [x, *sizes], window.result(window.channels), **attributes)
    gradient = g.like(y)
    facts = gradient.facts.summed(math.prod(window.taps), x.dtype)
    return g.op(op, [x, y, gradient, *sizes], (x.dtype, x.shape, facts), **attributes)


@recipe("MaxPoolWithArgmax")
def max_pool_with_argmax(g: Builder, op: str) -> list[Value]:
    x = image(g, op, exact=True)
    window = slide(g, x.shape, "")
    shape = window.result(window.channels)
    results = [(x.dtype, shape, x.facts), (I64, shape, Facts(0, x.size))]
    return g.ops(op, [x], results, include_batch_in_index=g.draw.chance(), **window.attributes("ksize"))


@recipe("ExtractImagePatches ExtractVolumePatches")
def patches(g: Builder, op: str) -> Value:
    rank = 5 if "Volume" in op else 4
    x = g.pick(REAL, rank, rank, empty=False)
    window = slide(g, x.shape, "dilated" * (rank == 4))
    result = (x.dtype, window.result(window.channels * math.prod(window.taps)), x.facts | ZERO)
    return g.op(op, [x], result, **window.attributes("ksizes", *(["rates"] if rank == 4 else [])))


@recipe("Dilation2D")
def dilation(g: Builder, op: str) -> Value:
    x = image(g, op)
    window = slide(g, x.shape, "dilated")
    # Otherwise a window could miss the image, and give the least float.
    require(window.padding == "VALID" or max(window.dilations) == 1)
    w = g.operand(x.dtype, (*window.taps, window.channels))
    result = (x.dtype, window.result(window.channels), (x.facts + w.facts).rounded(x.dtype))
    return g.op(op, [x, w], result, **window.attributes("rates"))
