"""Pieces of real networks, at sizes at which the optimiser acts, and with data that shows when it acts wrongly."""

from ..builder import Recipe
from ..families.windows import dilation_by_blocks
from . import layers, narrow, patterns

CONVOLUTIONS, DENSE = Recipe("Conv2D", layers.convolutions), Recipe("MatMul", layers.dense_layers)
PAIRS = [
    (Recipe("MatMul", patterns.deep_product), Recipe("While", patterns.recurrence)),
    (Recipe("MatMul", layers.single_row), Recipe("BatchMatMulV2", patterns.attention)),
    (Recipe("Sum", patterns.long_reduction), Recipe("Mul", patterns.many_scales)),
    (Recipe("MatMul", patterns.thin_product), Recipe("ConcatV2", patterns.many_columns)),
    (Recipe("MatMul", layers.bilinear), Recipe("Conv2D", dilation_by_blocks)),
]
NARROW = [Recipe("MatMul", recipe) for recipe in (narrow.stored_weights, narrow.byte_product, narrow.stored_weights)]
NETWORKS = [recipe for pair in PAIRS for recipe in (CONVOLUTIONS, DENSE, CONVOLUTIONS, *pair)] + NARROW
"""They take turns, so that a few hundred graphs bring each of them to both a CPU and a GPU. Every third seed is
for the GPU, so their number must not be a multiple of three."""
