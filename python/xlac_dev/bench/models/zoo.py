"""The ten models that xlac's speed is tuned on: six networks and four computations made of reductions."""

import keras
import tensorflow as tf

from .layers import Layers, Model


def resnet50(make: Layers) -> Model:
    return make.application("ResNet50")


def mobilenet_v2(make: Layers) -> Model:
    return make.application("MobileNetV2")


def bert_base(make: Layers) -> Model:
    return make.encoder(batch=1, tokens=128, width=768, heads=12, depth=12, vocabulary=30522)


def lstm(make: Layers) -> Model:
    layers = [keras.layers.LSTM(256, return_sequences=True), keras.layers.LSTM(256), keras.layers.Dense(32)]
    return keras.Sequential([keras.Input((64, 80), batch_size=1), *layers]), [make.normal(1, 64, 80)]


def recommender(make: Layers) -> Model:
    """Embeddings, their pairwise products and two perceptrons, as in DLRM."""
    batch, features, width = 64, 26, 32
    tables = [make.normal(10000, width, scale=0.3) for _ in range(features)]
    bottom = [make.dense(13, 256), make.dense(256, width)]
    top = [make.dense((features + 1) ** 2 + width, 512), make.dense(512, 256)]
    last = make.dense(256, 1)

    def apply(numbers: tf.Tensor, ids: tf.Tensor) -> tf.Tensor:
        for layer in bottom:
            numbers = tf.nn.relu(layer(numbers))
        rows = tf.stack([numbers] + [tf.gather(table, ids[:, i]) for i, table in enumerate(tables)], 1)
        pairs = tf.reshape(tf.matmul(rows, rows, transpose_b=True), [batch, -1])
        x = tf.concat([numbers, pairs], 1)
        for layer in top:
            x = tf.nn.relu(layer(x))
        return last(x)

    return apply, [make.normal(batch, 13), make.indices(10000, batch, features)]


def small_mlp(make: Layers) -> Model:
    first, second, last = make.dense(32, 128), make.dense(128, 128), make.dense(128, 8)
    return (lambda x: tf.nn.softmax(last(tf.nn.relu(second(tf.nn.relu(first(x))))))), [make.normal(1, 32)]


def many_reductions(make: Layers) -> Model:
    return (lambda *xs: [tf.reduce_sum(x) for x in xs]), [1 + make.normal(1024) for _ in range(128)]


def column_statistics(make: Layers) -> Model:
    def apply(x: tf.Tensor) -> list[tf.Tensor]:
        return [tf.reduce_mean(x, 0), tf.reduce_mean(x * x, 0), tf.reduce_min(x, 0), tf.reduce_max(x, 0)]

    return apply, [1 + make.normal(16384, 256)]


def norm_softmax(make: Layers) -> Model:
    norm = make.layer_norm(768)
    return (lambda x, y: tf.nn.softmax(norm(x + y))), [make.normal(2048, 768), make.normal(2048, 768)]


def gradient_clip(make: Layers) -> Model:
    """Clips 96 tensors of mixed sizes by their global norm, as a BERT training step does."""
    shapes = [(256, 256), (256,), (256, 1024), (1024,), (1024, 256), (256,)] * 16
    return (lambda *xs: tf.clip_by_global_norm(xs, 1.0)[0]), [make.normal(*shape) for shape in shapes]
