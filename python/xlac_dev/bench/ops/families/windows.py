"""Convolutions, pooling and patches, and their gradients."""

from typing import Any

import tensorflow as tf

from ..cases import Case, Cases, call, case, const, op
from ..inputs import normal

ONE, TWO, THREE = ([1, n, n, 1] for n in (1, 2, 3))
ONE_3D, TWO_3D = ([1, n, n, n, 1] for n in (1, 2))
# The side of the image, the side of the filter, the stride, and the channels in and out.
CONVOLUTIONS = {
    "3x3": (28, 3, 1, 64, 64),
    "1x1": (28, 1, 1, 128, 128),
    "strided": (56, 3, 2, 32, 64),
    "stem": (112, 7, 2, 3, 32),
    "grey": (112, 5, 1, 1, 8),
    "late": (7, 3, 1, 256, 256),
}


def fused_convolution(x: Any, kernel: Any, bias: Any) -> Any:
    """As Grappler fuses it. `tf.raw_ops` lacks the op."""
    attr, f32 = tf.compat.v1.AttrValue, tf.float32.as_datatype_enum
    lists = {"TArgs": {"type": [f32]}, "strides": {"i": ONE}, "fused_ops": {"s": [b"BiasAdd", b"Relu"]}}
    attributes = {key: attr(list=value) for key, value in lists.items()}
    attributes |= {"T": attr(type=f32), "num_args": attr(i=1), "num_host_args": attr(i=0), "padding": attr(s=b"SAME")}
    return x.graph.create_op("_FusedConv2D", [x, kernel, bias], name="fused", attrs=attributes).outputs


def convolutions(s: int) -> Cases:
    for suffix, (side, k, stride, c_in, c_out) in CONVOLUTIONS.items():
        image, kernel, strides = [s, side, side, c_in], [k, k, c_in, c_out], [1, stride, stride, 1]
        dy = normal(s, side // stride, side // stride, c_out)
        yield case(f"Conv2D_{suffix}", normal(*image), const(normal(*kernel)), strides, "SAME")
        yield case(f"Conv2DBackpropInput_{suffix}", image, normal(*kernel), dy, strides, "SAME")
        yield case(f"Conv2DBackpropFilter_{suffix}", normal(*image), kernel, dy, strides, "SAME")
    x = normal(s, 28, 28, 64)
    yield case("Conv2D_fed", x, normal(3, 3, 64, 64), ONE, "SAME")
    yield case("Conv2D_dilated", x, const(normal(3, 3, 64, 64)), ONE, "SAME", dilations=TWO)
    yield case("Conv2D_grouped", x, const(normal(3, 3, 8, 64)), ONE, "SAME")
    yield case("Conv2D_1d", normal(1, 1, s * 1000, 64), const(normal(1, 5, 64, 64)), ONE, "SAME")
    yield case("Conv2D_blur", normal(s, 128, 128, 1), const(normal(11, 11, 1, 1)), ONE, "SAME")
    yield case("Conv2D_f64", normal(s, 28, 28, 32, dtype="f8"), normal(3, 3, 32, 32, dtype="f8"), ONE, "SAME")
    yield Case("FusedConv2D", call(fused_convolution, x, const(normal(3, 3, 64, 64)), const(normal(64))))
    decoder = const(normal(4, 4, 32, 64))
    yield case("Conv2DBackpropInput_decoder", [s, 56, 56, 32], decoder, x, TWO, "SAME")
    for suffix, k, stride in (("3x3", 3, 1), ("strided", 3, 2), ("7x7", 7, 1)):
        image, kernel, strides = [s, 56, 56, 32], [k, k, 32, 1], [1, stride, stride, 1]
        dy = normal(s, 56 // stride, 56 // stride, 32)
        yield case(f"DepthwiseConv2dNative_{suffix}", normal(*image), const(normal(*kernel)), strides, "SAME")
        yield case(f"DepthwiseConv2dNativeBackpropInput_{suffix}", image, normal(*kernel), dy, strides, "SAME")
        yield case(f"DepthwiseConv2dNativeBackpropFilter_{suffix}", normal(*image), kernel, dy, strides, "SAME")
    yield case("DepthwiseConv2dNative_rgb", normal(s, 112, 112, 3), const(normal(5, 5, 3, 1)), ONE, "SAME")
    volume, kernel = [s, 8, 16, 16, 16], [3, 3, 3, 16, 16]
    yield case("Conv3D", normal(*volume), const(normal(*kernel)), ONE_3D, "SAME")
    yield case("Conv3DBackpropInputV2", volume, normal(*kernel), normal(*volume), ONE_3D, "SAME")
    yield case("Conv3DBackpropInputV2_strided", volume, normal(*kernel), normal(s, 4, 8, 8, 16), TWO_3D, "SAME")
    yield case("Conv3DBackpropFilterV2", normal(*volume), kernel, normal(*volume), ONE_3D, "SAME")


def pooling(s: int) -> Cases:
    image = [s, 112, 112, 32]
    x, dy = normal(*image), normal(s, 56, 56, 32)
    for suffix, window in (("2x2", TWO), ("3x3", THREE)):
        for name in ("MaxPool", "AvgPool", "MaxPoolWithArgmax"):
            yield case(f"{name}_{suffix}", x, window, TWO, padding="SAME")
        yield case(f"MaxPoolGrad_{suffix}", x, op("MaxPool", x, window, TWO, "SAME"), dy, window, TWO, "SAME")
        yield case(f"AvgPoolGrad_{suffix}", image, dy, window, TWO, "SAME")
    yield case("MaxPoolV2", x, TWO, TWO, "VALID")
    yield case("MaxPoolGradV2", x, op("MaxPool", x, TWO, TWO, "VALID"), dy, TWO, TWO, "VALID")
    for name in ("MaxPool", "AvgPool"):
        yield case(f"{name}_13x13", normal(s, 20, 20, 128), [1, 13, 13, 1], ONE, "SAME")
        yield case(f"{name}_grey", normal(s, 128, 128, 1), THREE, ONE, "SAME")
        yield case(f"{name}_global", normal(s * 4, 7, 7, 1024), [1, 7, 7, 1], ONE, "VALID")
    volume = [s, 16, 28, 28, 16]
    v, dv = normal(*volume), normal(s, 8, 14, 14, 16)
    for name in ("MaxPool3D", "AvgPool3D"):
        yield case(name, v, TWO_3D, TWO_3D, "VALID")
    yield case("MaxPool3DGrad", v, op("MaxPool3D", v, TWO_3D, TWO_3D, "VALID"), dv, TWO_3D, TWO_3D, "VALID")
    yield case("AvgPool3DGrad", volume, dv, TWO_3D, TWO_3D, "VALID")
    yield case("Dilation2D", normal(s, 112, 112, 3), normal(5, 5, 3), ONE, ONE, "SAME")
    yield case("ExtractImagePatches", normal(s, 28, 28, 32), THREE, ONE, ONE, "SAME")
    yield case("ExtractImagePatches_tiles", normal(s, 224, 224, 3), [1, 16, 16, 1], [1, 16, 16, 1], ONE, "VALID")
    yield case("ExtractVolumePatches", v, TWO_3D, TWO_3D, "VALID")


def cases(s: int) -> Cases:
    yield from convolutions(s)
    yield from pooling(s)
