"""Codes with a scale and a zero point."""

import numpy as np

from .. import require
from ..builder import Builder
from ..dtypes import F32, I8, I32, QUANTIZED, DType
from ..facts import Facts, Need, smooth
from ..graph import Value
from .quantization import OPERAND, codes, reinterpret
from .registry import recipe


class Node:
    """Collects the inputs and attributes of an op. All scales are powers of two, so that ties are exact."""

    def __init__(self, g: Builder, *operands: Value, **attributes: object) -> None:
        self.g, self.inputs, self.attributes = g, list(operands), attributes

    def code(self, prefix: str, shape: tuple[int, ...] = (), axis: int = -1, limit: int = 127) -> "Node":
        """Adds a coding, with a scale for each slice of `shape` along `axis`."""
        g, slices = self.g, shape[axis : axis + 1] if axis >= 0 else ()
        scales = 2.0 ** -g.array(I32, slices, Facts(2, 5))
        self.inputs += [g.given(scales, F32, slices), g.operand(I32, slices, Need(-8, 8))]
        settings = {"axis": axis, "min_val": -limit - 1, "max_val": limit}
        self.attributes |= {f"{prefix}quantization_{name}": value for name, value in settings.items()}
        return self

    def add(self, op: str, dtype: DType, shape: tuple[int, ...], facts: Facts) -> Value:
        stored = QUANTIZED.get(dtype, dtype)
        self.attributes["Tout"] = None if op.endswith(("Add", "Value")) else stored
        y = self.g.op(op, self.inputs, (stored, shape, facts), **self.attributes)
        return y if dtype is F32 else reinterpret(self.g, y, dtype)


def wide_codes(g: Builder, shape: tuple[int, ...]) -> Value:
    return reinterpret(g, g.operand(I32, shape, Need(-1000, 1000)), QUANTIZED[I32])


@recipe("UniformQuantize UniformDequantize UniformRequantize UniformQuantizedAdd UniformQuantizedClipByValue", 0.4)
def elements(g: Builder, op: str) -> Value:
    shape = g.shape(0, 4)
    coding = shape, g.draw.between(-1, len(shape) - 1)
    if op == "UniformQuantize":
        return Node(g, g.operand(F32, shape, OPERAND)).code("", *coding).add(op, I8, shape, Facts(-128, 127))
    if op == "UniformDequantize":
        return Node(g, codes(g, I8, shape)).code("", *coding).add(op, F32, shape, Facts(-34, 34, 1 / 32))
    x = wide_codes(g, shape)
    if op == "UniformRequantize":
        return Node(g, x).code("input_", *coding).code("output_").add(op, I8, shape, Facts(-128, 127))
    if op == "UniformQuantizedAdd":
        node = Node(g, x, wide_codes(g, shape)).code("lhs_", *coding).code("rhs_").code("output_", limit=999)
    else:
        node = Node(g, x, wide_codes(g, ()), wide_codes(g, ())).code("")
    return node.add(op, I32, shape, Facts(-1000, 1000))


@recipe([f"UniformQuantized{kind}{end}" for kind in ("Dot", "Convolution") for end in ("", "Hybrid")], 0.4)
def product(g: Builder, op: str) -> Value:
    rows, depth, columns = g.ranged(g.size(5), least=1), g.size(7), g.size(7)
    lhs: tuple[int, ...] = (rows, depth)
    rhs: tuple[int, ...] = (depth, columns)
    shape: tuple[int, ...] = (rows, columns)
    attributes: dict[str, object] = {}
    if "Convolution" in op:
        length, stride = g.size(9), g.draw.between(1, 2)
        lhs, rhs, shape = (*lhs, length), (columns, depth, g.draw.between(1, 3)), (*shape, -(-length // stride))
        attributes = {"padding": "SAME", "window_strides": [stride]}
    coding = rhs, g.draw.one_of([-1, int("Dot" in op)])
    if not op.endswith("Hybrid"):
        node = Node(g, codes(g, I8, lhs), codes(g, I8, rhs), **attributes).code("lhs_").code("rhs_", *coding)
        return node.code("output_", limit=9999).add(op, I32, shape, Facts(-10000, 10000))
    # Each row spans the same 255 steps, so the coding that the op finds for it is exact.
    x = g.array(F32, lhs, Facts(-4, 3.96875, 1 / 32))
    require(x[0].size > 1)
    x[(slice(None), *np.unravel_index(0, x.shape[1:]))] = -4
    x[(slice(None), *np.unravel_index(1, x.shape[1:]))] = 3.96875
    node = Node(g, g.given(x, F32, lhs), codes(g, I8, rhs), **attributes).code("rhs_", *coding)
    return node.add(op, F32, shape, smooth(F32, -3000, 3000, 0, 2))
