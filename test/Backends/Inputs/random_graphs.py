"""Checks random graphs of core ops with `xlac verify`.

    random_graphs.py FOLDER FIRST_SEED COUNT [OPTION...]

The graphs have awkward sizes, and stay clear of what rounding could turn into
a large difference, such as comparing computed floats.
"""

import math
import random
import subprocess
import sys
from collections import namedtuple
from pathlib import Path

SIZES = [1, 1, 2, 3, 4, 5, 7, 8, 9, 13, 16, 17, 24, 33, 40]
LIMIT = 20000

Value = namedtuple("Value", "name shape element")


def type_of(value):
    return "tensor<" + "".join(f"{size}x" for size in value.shape) + value.element + ">"


class Graph:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.element = self.random.choice(["f32", "f32", "f32", "f64", "i32", "i64"])
        self.arguments, self.lines, self.values = [], [], []

    def argument(self, shape, element=None):
        self.arguments.append(Value(f"%a{len(self.arguments)}", list(shape), element or self.element))
        return self.arguments[-1]

    def op(self, text, typed, shape, element=None):
        value = Value(f"%v{len(self.lines)}", list(shape), element or self.element)
        types = ", ".join(map(type_of, typed)) + " -> " if typed else ""
        self.lines.append(f"{value.name} = core.{text} : {types}{type_of(value)}")
        return value

    def size(self):
        return self.random.choice(SIZES)

    def axis(self, x):
        return self.random.randrange(len(x.shape))

    def like(self, shape):
        same = [value for value in self.values if value.shape == shape]
        return self.random.choice(same) if same and self.random.random() < 0.7 else self.argument(shape)

    def combine(self, x, y):
        kind = self.random.choice(["add", "sub", "mul", "min", "max"])
        return self.op(f"binary {kind} {x.name}, {y.name}", [x], x.shape)

    def unary(self, x):
        kinds = ["abs", "neg"] + (["tanh", "logistic", "erf"] if self.element[0] == "f" else [])
        return self.op(f"unary {self.random.choice(kinds)} {x.name}", [x], x.shape)

    def binary(self, x):
        return self.combine(x, self.like(x.shape))

    def spread(self, x, small, dims):
        return self.combine(x, self.op(f"broadcast {small.name} dims {dims}", [small], x.shape))

    def some_dims(self, x):
        return [dim for dim in range(len(x.shape)) if self.random.random() < 0.5]

    def broadcast(self, x):
        dims = self.some_dims(x)
        return self.spread(x, self.like([x.shape[dim] for dim in dims]), dims)

    def reshape(self, x):
        rest, shape = math.prod(x.shape), []
        for _ in range(self.random.randrange(3)):
            shape.append(self.random.choice([size for size in range(1, 41) if rest % size == 0]))
            rest //= shape[-1]
        return self.op(f"reshape {x.name}", [x], [*shape, rest])

    def transpose(self, x):
        order = self.random.sample(range(len(x.shape)), len(x.shape))
        return self.op(f"transpose {x.name} {order}", [x], [x.shape[dim] for dim in order])

    def slice(self, x):
        strides = [self.random.choice([1, 1, 1, -1, 2, -3]) for _ in x.shape]
        shape = [
            self.random.randint(1, (size - 1) // abs(step) + 1) for size, step in zip(x.shape, strides, strict=True)
        ]
        spans = [(count - 1) * abs(step) for count, step in zip(shape, strides, strict=True)]
        starts = [
            self.random.randrange(size - span) + (span if step < 0 else 0)
            for size, span, step in zip(x.shape, spans, strides, strict=True)
        ]
        return self.op(f"slice {x.name} starts {starts} strides {strides}", [x], shape)

    def pad(self, x):
        low, high, gaps = ([self.random.choice(c) for _ in x.shape] for c in ([0, 1, 9], [0, 2], [0, 0, 0, 1]))
        shape = [a + size + (size - 1) * gap + b for size, a, b, gap in zip(x.shape, low, high, gaps, strict=True)]
        fill = self.like([])
        return self.op(f"pad {x.name}, {fill.name} low {low} high {high} interior {gaps}", [x, fill], shape)

    def concat(self, x):
        axis = self.axis(x)
        parts = [x] + [self.like([*x.shape[:axis], self.size(), *x.shape[axis + 1 :]]) for _ in range(2)]
        shape = [*x.shape[:axis], sum(part.shape[axis] for part in parts), *x.shape[axis + 1 :]]
        return self.op(f"concat {', '.join(part.name for part in parts)} axis {axis}", parts, shape)

    def gather(self, x):
        axis = self.axis(x)
        batch, count = self.random.randint(0, axis), self.size()
        indices = self.argument([*x.shape[:batch], count], self.random.choice(["i32", "i64"]))
        shape = [*x.shape[:axis], count, *x.shape[axis + 1 :]]
        return self.op(f"gather {x.name}, {indices.name} axis {axis} batch_dims {batch}", [x, indices], shape)

    def scatter(self, x):
        x = self.op(f"reshape {x.name}", [x], [x.shape[0], math.prod(x.shape[1:])])
        indices = self.argument([self.size()], "i32")
        updates = self.like([*indices.shape, x.shape[1]])
        kind = self.random.choice(["sum", "max", "replace"])
        return self.op(f"scatter {kind} {x.name}, {indices.name}, {updates.name}", [x, indices, updates], x.shape)

    def reduce_over(self, x, dims):
        shape = [size for dim, size in enumerate(x.shape) if dim not in dims]
        return self.op(f"reduce {self.random.choice(['sum', 'min', 'max'])} {x.name} dims {dims}", [x], shape)

    def reduce(self, x):
        return self.reduce_over(x, self.some_dims(x) or [0])

    def normalize(self, x):
        dims = self.some_dims(x) or [len(x.shape) - 1]
        for _ in range(self.random.randint(1, 3)):
            kept = [dim for dim in range(len(x.shape)) if dim not in dims]
            x = self.unary(self.spread(x, self.reduce_over(x, dims), kept))
            self.values.append(x)
        return x

    def positions(self, x):
        x, axis = self.argument(x.shape), self.axis(x)
        if self.random.random() < 0.5:
            found = self.op(f"sort {x.name}", [x], [*x.shape[:-1], self.random.randint(1, x.shape[-1])], "i32")
        else:
            kind, shape = self.random.choice(["argmin", "argmax"]), x.shape[:axis] + x.shape[axis + 1 :]
            found = self.op(f"reduce {kind} {x.name} dims [{axis}]", [x], shape, "i32")
        return self.op(f"convert {found.name}", [found], found.shape)

    def scan(self, x):
        return self.op(f"scan {self.random.choice(['sum', 'max'])} {x.name} axis {self.axis(x)}", [x], x.shape)

    def weights(self, shape):
        if self.random.random() < 0.4 or math.prod(shape) > LIMIT:
            return self.like(shape)
        flat = Value(f"%v{len(self.lines)}", [math.prod(shape)], self.element)
        numbers = [self.random.randint(-4, 4) for _ in range(flat.shape[0])]
        numbers = [number / 8 for number in numbers] if self.element[0] == "f" else numbers
        self.lines.append(f"{flat.name} = core.constant dense<{numbers}> : {type_of(flat)}")
        return self.op(f"reshape {flat.name}", [flat], shape)

    def dot(self, x):
        if len(x.shape) < 2:
            x = self.op(f"reshape {x.name}", [x], [1, *x.shape])
        y = self.weights([*x.shape[:-2], x.shape[-1], self.size()])
        return self.op(f"dot {x.name}, {y.name}", [x, y], [*x.shape[:-1], y.shape[-1]])

    def slide(self, x):
        if len(x.shape) < 3:
            x = self.argument([self.random.randint(1, 2), self.size(), self.size(), self.size()])
        spatial, channels = x.shape[1:-1], x.shape[-1]
        pools = self.random.random() < 0.3
        taps, strides, gaps = (
            [self.random.choice(c) for _ in spatial] for c in ([1, 2, 3, 3, 9], [1, 1, 2], [1, 1, 2])
        )
        spans = [(count - 1) * (1 if pools else gap) + 1 for count, gap in zip(taps, gaps, strict=True)]
        low = [self.random.randrange(span) for span in spans]
        high = [
            max(self.random.randrange(span), span - size - a) for span, size, a in zip(spans, spatial, low, strict=True)
        ]
        sizes = [
            (a + size + b - span) // step + 1
            for size, a, b, span, step in zip(spatial, low, high, spans, strides, strict=True)
        ]
        if pools:
            text = f"window {self.random.choice(['sum', 'max'])} {x.name} sizes {taps} strides {strides}"
            return self.op(f"{text} low {low} high {high}", [x], [x.shape[0], *sizes, channels])
        groups = self.random.choice([1, channels, math.gcd(channels, 4)])
        filters = groups * (self.random.choice([1, 1, 2]) if groups == channels > 1 else self.size())
        y = self.weights([*taps, channels // groups, filters])
        text = f"conv {x.name}, {y.name} strides {strides} dilations {gaps} low {low} high {high} groups {groups}"
        return self.op(text, [x, y], [x.shape[0], *sizes, filters])

    def build(self):
        anywhere = [self.unary, self.binary, self.binary, self.reshape]
        shaped = [self.broadcast, self.transpose, self.slice, self.pad, self.concat, self.gather, self.scatter]
        shaped += [self.reduce, self.reduce, self.normalize, self.positions, self.scan, self.dot, self.slide]
        results = []
        for _ in range(self.random.randint(5, 25)):
            small = [value for value in self.values[-4:] if math.prod(value.shape) <= LIMIT]
            fresh = not small or self.random.random() < 0.15
            shape = [self.size() for _ in range(self.random.randint(1, 3))]
            x = self.argument(shape) if fresh else self.random.choice(small)
            value = self.random.choice(anywhere + (shaped if x.shape else []))(x)
            self.values.append(value)
            results = [other for other in results if other != x or self.random.random() < 0.2] + [value]
        return self.finish(results)

    def finish(self, results):
        arguments = ", ".join(f"{value.name}: {type_of(value)}" for value in self.arguments)
        types = ", ".join(map(type_of, results))
        body = "\n  ".join([*self.lines, f"return {', '.join(value.name for value in results)} : {types}"])
        return f"func.func @main({arguments}) -> ({types}) {{\n  {body}\n}}\n"


def main(kind, folder, first, count, *options):
    Path(folder).mkdir(parents=True, exist_ok=True)
    failures = 0
    for seed in range(int(first), int(first) + int(count)):
        path = Path(folder) / f"{seed}.mlir"
        path.write_text(kind(seed).build())
        run = subprocess.run(["xlac", "verify", path, *options], capture_output=True, text=True, check=False)
        if run.returncode != 0:
            failures += 1
            print(f"{path}: {run.stderr[:400]}")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main(Graph, *sys.argv[1:]))
