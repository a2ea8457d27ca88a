"""The models that xlac's speed is tuned on: six networks, and four computations made of reductions.

The CPU benchmark takes resnet50, mobilenet_v2 and lstm from Keras instead. Here they have the same layers, but their
batch norms are folded into the convolutions.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from .layers import BasicLayers, Builder, Indices, Layer, Layers, Mask, Network, Normal, Tensor, Window

POINT = Window(1)
CLASSES = 1000
# The steps, the features of each, the units of both layers, and the outputs.
LSTM_SIZES = (64, 80, 256, 32)


def chain(*layers: Layer) -> Layer:
    def apply(x: Tensor) -> Tensor:
        for layer in layers:
            x = layer(x)
        return x

    return apply


def sequential(layers: Sequence[Layer], *shape: int) -> Network:
    apply = chain(*layers)
    return (lambda x: [apply(x)]), [Normal(shape)]


def residual(n: Layers, branch: Layer, shortcut: Layer = lambda x: x) -> Layer:
    return lambda x: n.add(shortcut(x), branch(x))


def dense(n: BasicLayers, inputs: int, outputs: int) -> Layer:
    return n.dense(n.weight(Normal((inputs, outputs), inputs**-0.5)), n.weight(Normal((outputs,), 0.1)))


def conv(n: Layers, inputs: int, outputs: int, window: Window = POINT, gain: float = 2) -> Layer:
    """Multiplies the mean square by about `gain`. A ReLU halves it, so activations stay in a normal range."""
    kernel = Normal((window.size, window.size, inputs, outputs), (gain / window.size**2 / inputs) ** 0.5)
    return n.conv(n.weight(kernel), n.weight(Normal((outputs,), 0.1)), window, depthwise=False)


def depthwise(n: Layers, channels: int, window: Window) -> Layer:
    kernel = Normal((window.size, window.size, channels, 1), 2**0.5 / window.size)
    return n.conv(n.weight(kernel), n.weight(Normal((channels,), 0.1)), window, depthwise=True)


def layer_norm(n: BasicLayers, width: int) -> Layer:
    return n.layer_norm(n.weight(Normal((width,), 0.1, mean=1)), n.weight(Normal((width,), 0.1)))


def classifier(n: Layers, channels: int) -> Layer:
    return chain(lambda x: n.reduce("mean", x, 1, 2), dense(n, channels, CLASSES))


def resnet(n: Layers, side: int, stages: Sequence[tuple[int, int]]) -> Network:
    """A stage is a width and a number of blocks. As in Keras, a block's stride is in its first convolution."""
    layers = [conv(n, 3, 64, Window(7, 2, (3, 3))), n.relu, lambda x: n.max_pool(x, Window(3, 2, (1, 1)))]
    channels = 64
    for stage, (width, blocks) in enumerate(stages):
        for block in range(blocks):
            first = Window(1, 2 if stage and not block else 1)
            narrow = [conv(n, channels, width, first), n.relu, conv(n, width, width, Window(3)), n.relu]
            branch = chain(*narrow, conv(n, width, 4 * width, gain=0.1))
            shortcut = chain() if block else conv(n, channels, 4 * width, first, gain=1)
            layers += [residual(n, branch, shortcut), n.relu]
            channels = 4 * width
    return sequential([*layers, classifier(n, channels)], 1, side, side, 3)


def resnet50(n: Layers) -> Network:
    return resnet(n, 224, [(64, 3), (128, 4), (256, 6), (512, 3)])


def mobilenet(n: Layers, side: int, stages: Sequence[tuple[int, int, int]]) -> Network:
    """A stage is a width, a number of blocks and the first one's stride."""
    layers = [conv(n, 3, 32, Window(3, 2)), n.relu6, depthwise(n, 32, Window(3)), n.relu6, conv(n, 32, 16, gain=1)]
    channels = 16
    for width, blocks, stride in stages:
        for block in range(blocks):
            window, wide = Window(3, 2, (0, 1)) if stride == 2 and not block else Window(3), 6 * channels
            widen = [conv(n, channels, wide), n.relu6, depthwise(n, wide, window), n.relu6]
            branch = chain(*widen, conv(n, wide, width, gain=0.25 if block else 1))
            layers.append(residual(n, branch) if block else branch)
            channels = width
    return sequential([*layers, conv(n, channels, 1280), n.relu6, classifier(n, 1280)], 1, side, side, 3)


def mobilenet_v2(n: Layers) -> Network:
    return mobilenet(n, 224, [(24, 2, 2), (32, 3, 2), (64, 4, 2), (96, 3, 1), (160, 3, 2), (320, 1, 1)])


def encoder(
    n: BasicLayers, tokens: int, width: int, heads: int, depth: int, vocabulary: int, batch: int = 1
) -> Network:
    """A transformer as in BERT. It takes token numbers and a mask that hides the last few."""
    words, positions = n.weight(Normal((vocabulary, width))), n.weight(Normal((batch * tokens, width)))
    first_norm = layer_norm(n, width)
    blocks = [
        (
            [dense(n, width, width) for _ in range(4)],
            layer_norm(n, width),
            chain(dense(n, width, 4 * width), n.gelu, dense(n, 4 * width, width)),
            layer_norm(n, width),
        )
        for _ in range(depth)
    ]

    def apply(ids: Tensor, mask: Tensor) -> list[Tensor]:
        x = first_norm(n.add(n.reshape(n.gather(words, ids), batch * tokens, width), positions))
        attend = n.attention(mask, (batch, tokens, heads, width // heads))
        for (query, key, value, project), norm1, perceptron, norm2 in blocks:
            x = norm1(n.add(x, project(attend(query(x), key(x), value(x)))))
            x = norm2(n.add(x, perceptron(x)))
        return [x]

    return apply, [Indices((batch, tokens), vocabulary), Mask((batch, tokens), tokens - 9)]


def bert_base(n: BasicLayers) -> Network:
    return encoder(n, tokens=128, width=768, heads=12, depth=12, vocabulary=30522)


def lstm(n: Layers) -> Network:
    steps, features, units, classes = LSTM_SIZES

    def layer(inputs: int, sequences: bool) -> Layer:
        kernel, recurrent = (n.weight(Normal((rows, 4 * units), rows**-0.5)) for rows in (inputs, units))
        return n.lstm(kernel, recurrent, n.weight(Normal((4 * units,), 0.5)), (1, steps, inputs), units, sequences)

    return sequential([layer(features, True), layer(units, False), dense(n, units, classes)], 1, steps, features)


def recommender(n: BasicLayers) -> Network:
    """Embeddings, their pairwise products and two perceptrons, as in DLRM."""
    batch, features, width, rows = 64, 26, 32, 10000
    pairs = (features + 1) ** 2
    tables = [n.weight(Normal((rows, width), 0.3)) for _ in range(features)]
    bottom = chain(dense(n, 13, 256), n.relu, dense(n, 256, width), n.relu)
    top = chain(dense(n, pairs + width, 512), n.relu, dense(n, 512, 256), n.relu, dense(n, 256, 1))

    def apply(numbers: Tensor, ids: Tensor) -> list[Tensor]:
        x = bottom(numbers)
        vectors = n.stack([x, *(n.gather(table, n.column(ids, i)) for i, table in enumerate(tables))], 1)
        return [top(n.concat([x, n.reshape(n.row_products(vectors), batch, pairs)], 1))]

    return apply, [Normal((batch, 13)), Indices((batch, features), rows)]


def small_mlp(n: BasicLayers) -> Network:
    return sequential([dense(n, 32, 128), n.relu, dense(n, 128, 128), n.relu, dense(n, 128, 8), n.softmax], 1, 32)


def many_reductions(n: BasicLayers) -> Network:
    return (lambda *xs: [n.reduce("sum", x, 0) for x in xs]), [Normal((1024,), mean=1)] * 128


def column_statistics(n: BasicLayers) -> Network:
    def apply(x: Tensor) -> list[Tensor]:
        return [n.reduce("mean", x, 0), n.reduce("mean", n.square(x), 0), *n.extremes(x)]

    return apply, [Normal((16384, 256), mean=1)]


def norm_softmax(n: BasicLayers) -> Network:
    norm = layer_norm(n, 768)
    return (lambda x, y: [n.softmax(norm(n.add(x, y)))]), [Normal((2048, 768))] * 2


def gradient_clip(n: BasicLayers) -> Network:
    """Clips 96 tensors of mixed sizes by their global norm, as a BERT training step does."""
    shapes = [(256, 256), (256,), (256, 1024), (1024,), (1024, 256), (256,)] * 16
    return (lambda *xs: n.clip_by_global_norm(xs, 1.0)), [Normal(shape) for shape in shapes]


@dataclass(frozen=True)
class Benchmark:
    build: Builder
    # The others are made of reductions, and have no products whose precision could be chosen.
    is_network: bool = True
    has_convolutions: bool = False


BENCHMARKS = {
    "resnet50": Benchmark(resnet50, has_convolutions=True),
    "mobilenet_v2": Benchmark(mobilenet_v2, has_convolutions=True),
    "bert_base": Benchmark(bert_base),
    "lstm": Benchmark(lstm),
    "recommender": Benchmark(recommender),
    "small_mlp": Benchmark(small_mlp),
    "many_reductions": Benchmark(many_reductions, is_network=False),
    "column_statistics": Benchmark(column_statistics, is_network=False),
    "norm_softmax": Benchmark(norm_softmax, is_network=False),
    "gradient_clip": Benchmark(gradient_clip, is_network=False),
}
