"""Layers on codes that have no window."""

from .. import require
from ..builder import Builder
from ..dtypes import F32, I32, QUANTIZED, U8
from ..facts import smooth
from ..graph import Value
from ..sizes import lowest
from .images import corners, target_size
from .quantization import byte_range, codes, layer, scalars
from .registry import recipe


@recipe("QuantizedAdd QuantizedMul", 0.5)
def arithmetic(g: Builder, op: str) -> list[Value]:
    shape = g.shape()
    # TensorFlow only repeats an operand along the first axes.
    operands = [codes(g, U8, shape), codes(g, U8, shape[g.draw.between(0, len(shape)) :])]
    inputs = [*operands[:: g.draw.one_of([1, -1])], *byte_range(g), *byte_range(g)]
    return layer(g, op, inputs, I32, shape, Toutput=QUANTIZED[I32])


@recipe("QuantizedConcat", 0.5)
def concatenate(g: Builder, op: str) -> list[Value]:
    shape = g.shape(1, 4, room=200)
    axis = g.draw.between(0, len(shape) - 1)
    lengths = [g.ranged(g.size(5), least=1) for _ in range(2)]
    parts = [codes(g, U8, (*shape[:axis], length, *shape[axis + 1 :])) for length in lengths]
    inputs = [g.constant(axis), *parts, *scalars(g, -2, -1, 191 / 32, 191 / 64)]
    return layer(g, op, inputs, U8, (*shape[:axis], sum(lengths), *shape[axis + 1 :]), N=2, T=QUANTIZED[U8])


@recipe("QuantizedResizeBilinear", 0.5)
def resize(g: Builder, op: str) -> list[Value]:
    x, size = codes(g, U8, g.shape(4, 4, room=400)), target_size(g)
    return layer(g, op, [x, g.constant(size), *byte_range(g)], U8, (x.shape[0], *size, x.shape[3]), **corners(g, op))


@recipe("QuantizedReluX", 0.3)
def relu(g: Builder, op: str) -> list[Value]:
    x = codes(g, U8, g.shape())
    return layer(g, op, [x, *scalars(g, 2.5), *byte_range(g)], U8, x.shape, out_type=QUANTIZED[U8])


@recipe("QuantizedBatchNormWithGlobalNormalization", 0.5)
def batch_norm(g: Builder, op: str) -> list[Value]:
    x = codes(g, U8, g.shape(4, 4, room=400))
    # TensorFlow refuses a single channel.
    require(lowest(x.shape[3]) > 1)
    inputs = [x, *byte_range(g)]
    for _ in range(4):
        inputs += [codes(g, U8, x.shape[3:]), *scalars(g, 0, 255 / 32)]
    attributes = {"variance_epsilon": 1.0, "scale_after_normalization": g.draw.chance()}
    return layer(g, op, inputs, I32, x.shape, out_type=QUANTIZED[I32], **attributes)


@recipe("QuantizedInstanceNorm", 0.5)
def instance_norm(g: Builder, op: str) -> list[Value]:
    """Gives only the range, because the rounding of a sum can move a code."""
    x = codes(g, U8, g.shape(4, 4, room=100))
    end = (F32, (), smooth(F32, -8, 8, 0, 128))
    results = [(x.dtype, x.shape, x.facts), end, end]
    return g.ops(op, [x, *byte_range(g)], results, variance_epsilon=1.0)[1:]
