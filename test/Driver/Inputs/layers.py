"""layers.py COUNT: prints dense layers of different widths, so that each is a kernel of its own."""

import sys

count = int(sys.argv[1])
types = [f"tensor<19x{40 + 3 * i}xf32>" for i in range(count + 1)]
print(f"func.func @main(%x0: {types[0]}) -> {types[-1]} {{")
for i in range(count):
    rows, columns = 40 + 3 * i, 43 + 3 * i
    weights = f"tensor<{rows}x{columns}xf32>"
    values = [[(row * 7 + column * 3) % 11 / 50 - 0.1 for column in range(columns)] for row in range(rows)]
    print(f"  %w{i} = core.constant dense<{values}> : {weights}")
    print(f"  %p{i} = core.dot %x{i}, %w{i} : {types[i]}, {weights} -> {types[i + 1]}")
    print(f"  %x{i + 1} = core.unary tanh %p{i} : {types[i + 1]} -> {types[i + 1]}")
print(f"  return %x{count} : {types[-1]}\n}}")
