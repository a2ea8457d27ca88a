"""Warping, resampling with a filter, and the suppression of boxes in several classes."""

import math

import numpy as np

from ..builder import Builder
from ..dtypes import F32, F64, I32, I64, REAL, U8
from ..facts import SMALL, ZERO, Facts, Need, smooth
from ..graph import Value
from .images import PIXELS, target_size
from .registry import recipe

FILTERS = ["lanczos1", "lanczos3", "lanczos5", "gaussian", "box", "triangle", "keyscubic", "mitchellcubic"]


@recipe("ScaleAndTranslate")
@recipe("ScaleAndTranslateGrad", 0.5)
def scale_and_translate(g: Builder, op: str) -> Value:
    is_gradient = op.endswith("Grad")
    x, size = g.pick([F32] if is_gradient else REAL, 4, 4, SMALL, empty=False), target_size(g)
    shape = (x.shape[0], *size, x.shape[3])
    # The positions are exact, so no rounding decides whether a pixel is within reach.
    scale = g.given([2.0 ** g.draw.between(-2, 1) for _ in range(2)], F32)
    inputs = [x, g.operand(F32, shape) if is_gradient else g.constant(size), scale]
    inputs.append(g.operand(F32, [2], Need(-2, 2, grain=1 / 4)))
    gain = 4 * (x.shape[1] * x.shape[2] if is_gradient else 1)
    facts = smooth(F32, -gain * x.facts.bound, gain * x.facts.bound, gain * x.facts.error, 128)
    return g.op(op, inputs, (F32, shape, facts), kernel_type=g.draw.one_of(FILTERS), antialias=g.draw.chance())


@recipe("ImageProjectiveTransformV2 ImageProjectiveTransformV3")
@recipe("ImageProjectiveTransform", 0.3)
def projective_transform(g: Builder, op: str) -> Value:
    blends = g.draw.chance()
    x = g.pick([F32] if blends else [U8, I32, I64, F32, F64], 4, 4, PIXELS, empty=False)
    count = x.shape[0] if g.draw.chance() else 1
    # Without perspective the positions are exact.
    transforms = g.array(F32, (count, 8), Facts(-2, 2, 1 / 4)) * (np.arange(8) < 6)
    inputs, size = [x, g.given(transforms, F32, (count, 8))], list(x.shape[1:3])
    attributes: dict[str, object] = {"interpolation": "BILINEAR" if blends else "NEAREST"}
    if op[-2] == "V":
        size = target_size(g)
        inputs.append(g.constant(size))
        attributes["fill_mode"] = g.draw.one_of(["CONSTANT", "REFLECT", "WRAP", "NEAREST"])
    if op.endswith("V3"):
        inputs.append(g.given(3, F32))
    facts = smooth(F32, -16, 16, x.facts.error) if blends else x.facts | Facts(0, 3)
    return g.op(op, inputs, (x.dtype, (x.shape[0], *size, x.shape[3]), facts), **attributes)


@recipe("CombinedNonMaxSuppression")
def suppress_in_classes(g: Builder, op: str) -> list[Value]:
    shape = images, count, classes = g.length(3), g.length(17), g.size(5)
    corners = Need(0, 2, grain=1 / 2)
    boxes = g.operand(F32, (images, count, classes if g.draw.chance() else 1, 4), corners)
    # TensorFlow puts equal scores in any order.
    scores = g.given(g.generator().permutation(math.prod(shape)).reshape(shape), F32, shape)
    quota, total, pads = g.draw.between(1, 4), g.draw.between(1, 9), g.draw.chance()
    # No ratio of two such areas is near this threshold.
    thresholds = [g.given(np.float32(0.2718), F32), g.given(g.draw.between(-1, 9), F32)]
    slots = (images, min(total, quota * classes) if pads else total)
    results = [
        (F32, (*slots, 4), Facts(0, 2, 1 / 2)),
        (F32, slots, scores.facts | ZERO),
        (F32, slots, Facts(0, classes)),
        (I32, (images,), Facts(0, total)),
    ]
    inputs = [boxes, scores, g.constant(quota), g.constant(total), *thresholds]
    return g.ops(op, inputs, results, pad_per_class=pads, clip_boxes=g.draw.chance())
