"""Models whose first dimension is left open, to be given at run time."""

import keras

from .layers import Layers, Model


def perceptron(make: Layers, *widths: int) -> Model:
    layers = [keras.layers.Dense(width, activation="relu") for width in widths[1:]]
    return keras.Sequential([keras.Input(widths[:1]), *layers]), [make.normal(1, widths[0])]


def narrow_mlp(make: Layers) -> Model:
    return perceptron(make, 32, 128, 128, 8)


def wide_mlp(make: Layers) -> Model:
    return perceptron(make, 512, 1024, 1024, 10)


def small_convnet(make: Layers) -> Model:
    layers = [keras.Input((16, 16, 3))]
    for filters in (16, 32):
        layers += [keras.layers.Conv2D(filters, 3, padding="same", activation="relu"), keras.layers.MaxPool2D()]
    return keras.Sequential([*layers, keras.layers.Flatten(), keras.layers.Dense(10)]), [make.normal(1, 16, 16, 3)]


def short_lstm(make: Layers) -> Model:
    return keras.Sequential([keras.Input((8, 20)), keras.layers.LSTM(64)]), [make.normal(1, 8, 20)]
