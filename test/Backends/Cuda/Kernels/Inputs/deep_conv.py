"""Prints a convolution with few results and a long depth."""

import math
import struct

count = 3 * 3 * 128 * 40
weights = struct.pack(f"<{count}f", *map(math.sin, range(count))).hex()
x, w, y = "tensor<1x7x7x128xf32>", "tensor<3x3x128x40xf32>", "tensor<1x7x7x40xf32>"
print(f"""func.func @main(%x: {x}) -> {y} {{
  %w = core.constant dense<"0x{weights}"> : {w}
  %y = core.conv %x, %w strides [1, 1] dilations [1, 1] low [1, 1] high [1, 1] groups 1 : {x}, {w} -> {y}
  return %y : {y}
}}""")
