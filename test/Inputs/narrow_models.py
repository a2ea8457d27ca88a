"""Writes small networks with weights, and measures what narrow numbers do to them.

narrow_models.py write NAME...                  NAME.pb, an input NAME.npy, and samples in NAME/in0.npy
narrow_models.py error NAME BOUND [OPTION...]   the relative error beside f32 is within the bound
narrow_models.py size NAME RATIO [OPTION...]    the object is at most so large beside the model's file
"""

import math
import subprocess
import sys
from pathlib import Path

import numpy as np

from xlac_dev.graphdef.graph import BOOL, FLOAT, INT32, Body, DataType, Dims, Graph, Tensor
from xlac_dev.graphdef.writer import write


class Network(Graph):
    def __init__(self):
        super().__init__()
        self.random = np.random.RandomState(0)
        self.samples = None

    def feed(self, samples):
        """Only the last dimension is fixed."""
        self.samples = samples
        dtype = INT32 if samples.dtype == np.int32 else FLOAT
        return self.named("x", "Placeholder", dtype=dtype, shape=Dims([-1] * (samples.ndim - 2) + [samples.shape[-1]]))

    def normal(self, *shape):
        return self.feed(self.random.standard_normal((9, *shape)).astype(np.float32))

    def array(self, values):
        return self.node("Const", dtype=FLOAT, value=Tensor(FLOAT, values.shape, values.astype("<f4").tobytes()))

    def weights(self, *shape):
        return self.array(self.random.standard_normal(shape) / math.sqrt(math.prod(shape[:-1])))

    def dense(self, x, *shape):
        return self.apply("BiasAdd", self.apply("MatMul", x, self.weights(*shape)), self.weights(shape[-1]))

    def conv(self, x, *shape, op="Conv2D"):
        return self.apply(op, x, self.weights(*shape), strides=[1] * 4, padding="SAME")

    def relu(self, x):
        return self.apply("Relu", x)


def perceptron(g):
    return g.dense(g.relu(g.dense(g.normal(4, 37), 37, 67)), 67, 41)


def large(g):
    return g.dense(g.relu(g.dense(g.normal(4, 512), 512, 512)), 512, 512)


def held(g):
    """Its weights are of i8 and of f16, and it reads the first ones transposed."""

    def widen(values, name):
        dtype = DataType(name)
        stored = g.node("Const", dtype=dtype, value=Tensor(dtype, values.shape, values.tobytes()))
        return g.node("Cast", stored, SrcT=dtype, DstT=FLOAT)

    codes = widen(g.random.randint(-128, 128, (512, 1024)).astype(np.int8), "DT_INT8")
    x = g.apply("MatMul", g.normal(4, 1024), g.apply("Mul", codes, g.weights(512, 1)), transpose_b=True)
    return g.apply("MatMul", x, widen(g.random.standard_normal((512, 512)).astype(np.float16), "DT_HALF"))


def residual(g):
    x = g.relu(g.conv(g.normal(2, 20, 20, 3), 3, 3, 3, 16))
    x = g.relu(g.apply("AddV2", x, g.conv(g.relu(g.conv(x, 3, 3, 16, 24)), 3, 3, 24, 16)))
    return g.conv(g.apply("Relu6", g.conv(x, 3, 3, 16, 1, op="DepthwiseConv2dNative")), 1, 1, 16, 64)


def moves(g):
    """Between its layers are a concatenation, a padding and a pooling."""
    x = g.normal(2, 8, 8, 8)
    x = g.apply("ConcatV2", g.relu(g.conv(x, 1, 1, 8, 9)), g.conv(x, 3, 3, 8, 11), g.integer(3), N=2)
    x = g.apply("Pad", x, g.constant(INT32, (4, 2), [0, 0, 1, 1, 1, 1, 0, 0]))
    x = g.apply("MaxPool", x, ksize=[1, 3, 3, 1], strides=[1, 2, 2, 1], padding="VALID")
    return g.conv(x, 1, 1, 20, 56)


def trained(g):
    """As quantisation-aware training leaves it."""
    x = g.node("FakeQuantWithMinMaxArgs", g.normal(4, 36), min=-2.0, max=3.0)
    w = g.node("FakeQuantWithMinMaxArgs", g.weights(36, 40), min=-0.4, max=0.4, narrow_range=True)
    return g.apply("MatMul", x, w)


def pooled(g):
    x = g.node("FakeQuantWithMinMaxArgs", g.normal(2, 8, 8, 32), min=-2.0, max=3.0)
    x = g.apply("MaxPool", x, ksize=[1, 2, 2, 1], strides=[1, 2, 2, 1], padding="VALID")
    return g.conv(x, 1, 1, 32, 32)


def uneven(g, depth=40, columns=40):
    """The largest inputs have the smallest weights."""
    scales = np.geomspace(0.05, 20, depth)
    x = g.feed((g.random.standard_normal((9, 8, depth)) * scales).astype(np.float32))
    return g.apply("MatMul", x, g.array(g.random.standard_normal((depth, columns)) / scales[:, None]))


def thin(g):
    """The same with too few columns to tell small rows from chance, so that only samples can show it."""
    return uneven(g, 400, 4)


def spectrum(g):
    """Bands of very different power, and their logarithms."""
    power = g.feed((g.random.uniform(1, 2, (9, 8, 64)) * np.geomspace(1e-6, 1, 64)).astype(np.float32))
    return g.apply("Log", g.apply("MatMul", power, g.array(np.eye(64) * g.random.uniform(1, 2, 64))))


def stray(g):
    """One sample is far larger than the others."""
    samples = g.random.standard_normal((9, 8, 40))
    samples[4] *= 1e4
    return g.apply("MatMul", g.feed(samples.astype(np.float32)), g.weights(40, 40))


def root(g):
    """Its input has rows of zeros, whose sums must not be negative."""
    samples = g.random.random_sample((9, 8, 40))
    samples[:, ::2] = 0
    x = g.feed(samples.astype(np.float32))
    return g.apply("Sqrt", g.apply("MatMul", x, g.array(g.random.random_sample((40, 40)))))


def outlier(g):
    """One input of the samples would take most of the codes, and has no weight."""
    samples, weights = g.random.standard_normal((9, 8, 40)), g.random.standard_normal((40, 40))
    samples[..., 0] *= 1000
    weights[0] = 0
    return g.apply("MatMul", g.feed(samples.astype(np.float32)), g.array(weights))


def gap(g):
    """One pixel of each image holds the number that stands for no data."""
    samples = g.random.standard_normal((9, 1, 8, 8, 32)).astype(np.float32)
    samples[:, 0, 0, 0] = -1e30
    y = g.conv(g.feed(samples), 1, 1, 32, 32)
    return g.apply("Tanh", y)


def deep(g):
    """With all codes near their greatest, its sums do not fit in i32."""
    x = g.feed(g.random.uniform(1, 1.02, (2, 1, 150_000)).astype(np.float32))
    return g.apply("MatMul", x, g.array(g.random.uniform(1, 1.02, (150_000, 32))))


def fourier(g):
    return g.node("ComplexAbs", g.node("RFFT", g.normal(4, 64), g.integers(64)), T=DataType("DT_COMPLEX64"))


def tied(g):
    table = g.weights(2048, 256)
    ids = g.feed(g.random.randint(0, 2048, (9, 4)).astype(np.int32))
    rows = g.node("GatherV2", table, ids, g.integer(0), Tparams=FLOAT, Tindices=INT32, Taxis=INT32)
    return g.apply("MatMul", rows, table, transpose_b=True)


def loop(g):
    """A step on all rows, and then steps on one row until that is small."""
    types = [FLOAT, FLOAT]
    test, step = Body(types), Body(types)
    largest = test.apply("Max", test.apply("Abs", test.arguments[0]), test.integers(0, 1))
    condition = g.define(test, [test.apply("Greater", largest, test.scalar(0.5))], [BOOL])
    halved = step.apply("Mul", step.apply("MatMul", *step.arguments), step.scalar(0.5))
    body = g.define(step, [halved, step.arguments[1]], types)
    w = g.weights(720, 720)
    row = g.apply("Sum", g.apply("MatMul", g.normal(24, 720), w), g.integer(0), keep_dims=True)
    return g.node("While", row, w, T=types, cond=condition, body=body)


def save(name):
    network = Network()
    network.named("y", "Identity", globals()[name](network), T=FLOAT)
    write(network, Path(f"{name}.pb"))
    Path(name).mkdir(exist_ok=True)
    np.save(f"{name}.npy", network.samples[0])
    np.save(f"{name}/in0.npy", network.samples)


def run(name, *options):
    subprocess.run(["xlac", "run", f"{name}.pb", *options, f"--feed=x={name}.npy", "--out-dir=out"], check=True)
    return np.load("out/out0.npy")


def find_error(name, options):
    expected = run(name, "--backend=interpreter")
    return np.linalg.norm(run(name, *options) - expected) / np.linalg.norm(expected)


def find_size(name, options):
    feed = [] if "--feed" in options else [f"--feed=x={name}.npy"]
    subprocess.run(["xlac", f"{name}.pb", *feed, *options, "-o", "sized.o"], check=True)
    return Path("sized.o").stat().st_size / Path(f"{name}.pb").stat().st_size


def main(command, *words):
    if command == "write":
        for name in words:
            save(name)
        return
    name, bound, *options = words
    figure = {"error": find_error, "size": find_size}[command](name, options)
    print(f"the {command} is {figure:.3g}")
    if not figure <= float(bound):
        sys.exit(f"the {command} is {figure:.3g}, but must be at most {bound}")


if __name__ == "__main__":
    main(*sys.argv[1:])
