"""The zoo as TensorFlow exports it.

Seven of the models are traced from their one definition. The other three come from Keras, because what its exports
hold is part of what the benchmark measures: batch norms that are not yet folded, and the loop of its LSTM. A GPU pack
has no Keras, so xlac_dev/zoo/models.py states those three once more.
"""

import keras

from ...zoo import models
from .layers import Layers, Model, from_zoo


def resnet50(make: Layers) -> Model:
    return make.application("ResNet50")


def mobilenet_v2(make: Layers) -> Model:
    return make.application("MobileNetV2")


def lstm(make: Layers) -> Model:
    steps, features, units, classes = models.LSTM_SIZES
    layers = [keras.layers.LSTM(units, return_sequences=True), keras.layers.LSTM(units), keras.layers.Dense(classes)]
    return keras.Sequential([keras.Input((steps, features), batch_size=1), *layers]), [make.normal(1, steps, features)]


bert_base = from_zoo(models.bert_base)
recommender = from_zoo(models.recommender)
small_mlp = from_zoo(models.small_mlp)
many_reductions = from_zoo(models.many_reductions)
column_statistics = from_zoo(models.column_statistics)
norm_softmax = from_zoo(models.norm_softmax)
gradient_clip = from_zoo(models.gradient_clip)
