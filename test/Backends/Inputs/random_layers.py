"""Checks random convolutions and products with `xlac verify`.

    random_layers.py FOLDER FIRST_SEED COUNT [OPTION...]

Unlike those of random_graphs.py, they are large enough for Winograd, for several
blocks of rows and for more than one thread.
"""

import math
import struct
import sys

from random_graphs import Graph, Value, main, type_of


class Layer(Graph):
    def weights(self, shape):
        value = Value(f"%v{len(self.lines)}", shape, self.element)
        scale = math.prod(shape[:-1]) ** -0.5
        numbers = [self.random.gauss(0, scale) for _ in range(math.prod(shape))]
        data = struct.pack(f"<{len(numbers)}{'f' if self.element == 'f32' else 'd'}", *numbers)
        self.lines.append(f'{value.name} = core.constant dense<"0x{data.hex()}"> : {type_of(value)}')
        return value

    def build(self):
        choice = self.random.choice
        self.element = choice(["f32", "f32", "f64"])
        taps = choice([[3, 3], [3, 3], [3, 3], [5, 5], [2, 2], [1, 3], [4, 3], [3], [5], [3, 3, 3], [1, 1]])
        spatial = [self.random.randint(*{1: (90, 400), 2: (7, 30), 3: (5, 9)}[len(taps)]) for _ in taps]
        channels, filters = choice([17, 32, 45, 64]), choice([1, 3, 16, 29, 72, 139])
        low, high = ([self.random.randrange(count) for count in taps] for _ in range(2))
        sizes = [a + size + b - count + 1 for size, a, b, count in zip(spatial, low, high, taps, strict=True)]
        batch, ones = choice([1, 1, 2]), [1] * len(taps)

        x, y = self.argument([batch, *spatial, channels]), self.weights([*taps, channels, filters])
        text = f"conv {x.name}, {y.name} strides {ones} dilations {ones} low {low} high {high} groups 1"
        result = self.op(text, [x, y], [batch, *sizes, filters])
        for _ in range(self.random.randrange(4)):
            result = choice([self.unary, self.binary, self.broadcast, self.transpose])(result)
        return self.finish([result])


if __name__ == "__main__":
    sys.exit(main(Layer, *sys.argv[1:]))
