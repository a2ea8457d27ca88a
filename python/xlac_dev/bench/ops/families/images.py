"""Resizing, warping, colours and boxes."""

import math

import numpy as np
import tensorflow as tf
from numpy.random import Generator

from ....compare import Array
from ..cases import Case, Cases, call, case, data, root
from ..inputs import fed, integers, normal, uniform


@data
def boxes(random: Generator, *shape: int) -> Array:
    """They crowd around a few objects, as those of a detector do."""
    corners = random.uniform(0, 0.7, (50, 2))
    objects = np.concatenate([corners, corners + random.uniform(0.1, 0.3, (50, 2))], 1)
    return np.asarray(objects[random.integers(0, 50, shape)] + random.uniform(-0.04, 0.04, (*shape, 4)), "f4")


@data
def ratings(random: Generator, *shape: int) -> Array:
    """Scores from 0 to 1 without ties, whose order TensorFlow leaves open."""
    count = math.prod(shape)
    return np.asarray(random.permutation(count).reshape(shape) / count, "f4")


def resizing(s: int) -> Cases:
    height, width, side = root(480, s, 2), root(640, s, 2), root(224, s, 2)
    photo, thumbnail = integers(0, 256, 1, height, width, 3, dtype="u1"), integers(0, 256, s, 96, 96, 3, dtype="u1")
    features, dy = normal(s, 28, 28, 64), normal(s, 56, 56, 64)
    for name in ("Bilinear", "NearestNeighbor", "Bicubic", "Area"):
        yield case(f"Resize{name}_shrink", photo, [side, side])
        yield case(f"Resize{name}_enlarge", thumbnail, [224, 224])
        yield case(f"Resize{name}_features", features, [56, 56])
    yield case("ResizeBilinear_mask", normal(s, 64, 64, 1), [480, 640], half_pixel_centers=True)
    for name in ("Bilinear", "Bicubic"):
        yield case(f"Resize{name}Grad", dy, features)
    yield case("ResizeNearestNeighborGrad", dy, [28, 28])
    yield Case("ScaleAndTranslate_shrink", call(tf.image.resize, photo, [side, side], antialias=True))
    yield Case("ScaleAndTranslate_enlarge", call(tf.image.resize, thumbnail, [224, 224], "lanczos3"))
    yield case("ScaleAndTranslate_fed", thumbnail, [128, 128], fed([1.3, 1.4]), fed([2, -3]))
    yield case("ScaleAndTranslateGrad", normal(s, 192, 192, 3), normal(s, 96, 96, 3), [2.0, 2.0], [0.0, 0.0])
    turn, image = fed([[0.951, -0.309, 40.13, 0.309, 0.951, -29.17, 0, 0]]), uniform(0, 1, s, 224, 224, 3)
    yield case("ImageProjectiveTransformV2", image, turn, [224, 224], "NEAREST")
    yield case("ImageProjectiveTransformV3", image, turn, [224, 224], 0.0, "BILINEAR", "REFLECT")
    # The last bit of a sum decides how it is truncated.
    yield case("ImageProjectiveTransformV3_u8", thumbnail, turn, [224, 224], 0.0, "BILINEAR", allowed=None)
    yield case("CropAndResize", normal(1, 38, 50, 256), boxes(s * 20), integers(0, 1, s * 20), [7, 7])
    yield case("CropAndResize_photo", photo, boxes(s * 4), integers(0, 1, s * 4), [112, 112])


def colours(s: int) -> Cases:
    image = uniform(0, 1, s, 224, 224, 3)
    for name in ("RGBToHSV", "HSVToRGB"):
        yield case(name, image)
    for name in ("AdjustHue", "AdjustSaturation", "AdjustContrastv2"):
        yield case(name, image, fed(0.3))


def suppression(s: int) -> Cases:
    n = s * 2000
    candidates, scores = boxes(n), ratings(n)
    yield case("NonMaxSuppression", candidates, scores, 100)
    yield case("NonMaxSuppressionV2", candidates, scores, 100, 0.5)
    yield case("NonMaxSuppressionV3_many", candidates, scores, 300, 0.5, 0.05)
    yield case("NonMaxSuppressionV3_few", boxes(10 * n), ratings(10 * n), 100, 0.5, 0.995)
    yield case("NonMaxSuppressionV3_proposals", candidates, scores, 1000, 0.7, 0.0)
    yield case("NonMaxSuppressionV4", candidates, scores, 100, 0.5, 0.3, pad_to_max_output_size=True)
    yield case("NonMaxSuppressionV5_soft", candidates, scores, 100, 1.0, 0.3, 0.5)
    m = root(500, s, 2)
    yield case("NonMaxSuppressionWithOverlaps", uniform(0, 0.52, m, m), ratings(m), 100, 0.5, 0.1)
    for suffix, classes, threshold in (("few", 80, 0.998), ("many", 10, 0.3)):
        operands = boxes(1, n, 1), ratings(1, n, classes), 100, 100, 0.5, threshold
        yield case(f"CombinedNonMaxSuppression_{suffix}", *operands)


def cases(s: int) -> Cases:
    for group in (resizing, colours, suppression):
        yield from group(s)
