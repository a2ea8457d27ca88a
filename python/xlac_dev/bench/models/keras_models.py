"""The Keras models of `bench jax`. As a program, this exports the one that a folder is named after.

Run it first with TensorFlow as the back end, which draws the weights, and then with JAX, which completes the case.
"""

import argparse
from pathlib import Path
from typing import Any

import keras
import numpy as np

from ...compare import Array
from . import FROM_JAX, FROM_TENSORFLOW, KERAS_FILE
from .jax_programs import Program, record
from .layers import Layers

WORDS = 8000
CLASSES = 32


def with_biases(make: Layers, model: keras.Model) -> keras.Model:
    """Keras starts biases at 0 and gains at 1, which a compiler could leave out."""
    for weight in model.trainable_variables:
        if weight.name in ("bias", "beta", "gamma"):
            weight.assign(weight + make.normal(*weight.shape, scale=0.1))
    return model


def resnet50(make: Layers) -> keras.Model:
    return with_biases(make, make.classifier("ResNet50"))


def mobilenet_v2(make: Layers) -> keras.Model:
    return with_biases(make, make.classifier("MobileNetV2"))


def lstm(make: Layers, steps: int = 128, features: int = 80, width: int = 256) -> keras.Model:
    layers = [keras.layers.LSTM(width, return_sequences=True), keras.layers.LSTM(width), keras.layers.Dense(CLASSES)]
    return with_biases(make, keras.Sequential([keras.Input((steps, features)), *layers]))


def transformer(make: Layers, tokens: int = 128, width: int = 256, heads: int = 4, depth: int = 4) -> keras.Model:
    layers = keras.layers
    ids = keras.Input((tokens,), dtype="int32")
    x = layers.Embedding(WORDS, width, keras.initializers.RandomNormal(stddev=1))(ids) + make.normal(tokens, width)
    for _ in range(depth):
        x = layers.LayerNormalization()(x + layers.MultiHeadAttention(heads, width // heads)(x, x))
        x = layers.LayerNormalization()(x + layers.Dense(width)(layers.Dense(4 * width, "gelu")(x)))
    return with_biases(make, keras.Model(ids, layers.Dense(CLASSES)(layers.GlobalAveragePooling1D()(x))))


def load(folder: Path) -> keras.Model:
    return keras.saving.load_model(folder / KERAS_FILE)


def as_program(model: keras.Model, x: Array) -> Program:
    """Needs JAX as the back end."""

    def apply(weights: Any, x: Any) -> Any:
        return model.stateless_call(*weights, x, training=False)[0]

    variables = model.trainable_variables, model.non_trainable_variables
    return Program(apply, [[variable.value for variable in group] for group in variables], {model.inputs[0].name: x})


def example(model: keras.Model) -> Array:
    random, shape = np.random.default_rng(1), (1, *model.input_shape[1:])
    if model.inputs[0].dtype == "int32":
        return random.integers(0, WORDS, shape, np.int32)
    return random.standard_normal(shape, np.float32)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    if keras.backend.backend() == "tensorflow":
        folder.mkdir(parents=True, exist_ok=True)
        model = globals()[folder.name](Layers())
        model.save(folder / KERAS_FILE)
        model.export(folder / FROM_TENSORFLOW, verbose=False)
    else:
        model = load(folder)
        model.export(folder / FROM_JAX, verbose=False)
        record(folder, FROM_JAX, as_program(model, example(model)), ["output_0"])


if __name__ == "__main__":
    main()
