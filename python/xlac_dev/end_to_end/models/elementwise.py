"""Arithmetic, math functions and broadcasting."""

import numpy as np
import tensorflow as tf

from ..builder import Builder, Outputs

SPECIAL_VALUES = [np.nan, np.inf, -np.inf, 0.0, -0.0, 1.0, -1.0, 0.25, 7.0]


def arithmetic(b: Builder) -> Outputs:
    x, y = b.input(3, 37), b.input(3, 37)
    ratio = (tf.raw_ops.Add(x=x, y=y) - tf.square(y)) / (tf.abs(x) + 0.5)
    return [ratio, tf.maximum(-x, y) * tf.minimum(x, 0.3), tf.math.squared_difference(x, y)]


def broadcasting(b: Builder) -> Outputs:
    x, column, row, scalar = b.input(2, 1, 5, 1), b.input(3, 1, 1), b.input(19), b.input()
    return [(x + column) * row - scalar, x * scalar, row - b.input(1, 1)]


def math_functions(b: Builder) -> Outputs:
    x = b.feed(np.linspace(-5, 5, 101), np.float32)
    positive = b.feed(np.geomspace(1e-3, 1e3, 67), np.float32)
    return [
        *(function(x) for function in (tf.exp, tf.tanh, tf.sigmoid, tf.math.erf, tf.math.erfc)),
        *(function(positive) for function in (tf.math.log, tf.sqrt, tf.math.rsqrt)),
    ]


def activations(b: Builder) -> Outputs:
    x = 4 * b.input(5, 13)
    return [tf.nn.relu(x), tf.nn.relu6(x), tf.nn.leaky_relu(x, 0.1), tf.nn.gelu(x), x * tf.sigmoid(x)]


def special_unary(b: Builder) -> Outputs:
    # Long enough for the values to fall in whole vectors and in the remainder.
    x = b.feed(SPECIAL_VALUES * 3, np.float32)
    math = [tf.exp, tf.math.log, tf.tanh, tf.sigmoid, tf.math.erfc, tf.sqrt, tf.math.rsqrt]
    return [function(x) for function in (*math, tf.abs, tf.nn.relu, tf.nn.relu6)]


def special_binary(b: Builder) -> Outputs:
    x, y = (b.feed(grid, np.float32) for grid in np.meshgrid(SPECIAL_VALUES, SPECIAL_VALUES))
    # The last two tempt a simplifier, but are not zero.
    return [x + y, x * y, x / y, tf.maximum(x, y), tf.minimum(x, y), x - x, x * 0.0]


def saturation(b: Builder) -> Outputs:
    x = b.feed([-3e38, -1e10, -200, -1e-20, 1e-20, 200, 1e10, 3e38], np.float32)
    return [tf.exp(x), tf.tanh(x), tf.sigmoid(x), tf.math.erfc(x), tf.math.log(x)]


def floor_mod(b: Builder) -> Outputs:
    divisors = [[3], [-3], [7], [-1]]
    return [b.integers(-50, 50, 23) % b.feed(divisors, np.int32), 9 * b.input(23) % b.feed(divisors, np.float32)]


def scalars(b: Builder) -> Outputs:
    x, y = b.input(), b.input()
    return [tf.tanh(x * y + 0.5), tf.reshape(x, [1, 1]) - y, tf.reduce_sum(y, [])]


def policy(b: Builder) -> Outputs:
    """Normalises an observation, samples a Gaussian action and gives its log-likelihood."""
    observation = tf.clip_by_value((b.input(1, 11) - b.normal(11)) / tf.sqrt(np.exp(b.normal(11))), -1.5, 1.5)
    hidden = b.dense(observation, 29)
    mean, variance = b.dense(hidden * tf.sigmoid(hidden), 3), tf.exp(b.normal(3))
    action = mean + tf.sqrt(variance) * b.input(1, 3)
    return [action, -0.5 * tf.square(tf.stop_gradient(action) - mean) / variance - 0.5 * tf.math.log(variance)]


def special_functions(b: Builder) -> Outputs:
    def uniform(low: float, high: float) -> tf.Tensor:
        return b.feed(b.random.uniform(low, high, 13))

    x, a, c, p = uniform(-6, 30), uniform(0.2, 20), uniform(1.1, 20), uniform(0, 1)
    b.tolerance = 1e-11
    return [
        *(f(x) for f in (tf.math.lgamma, tf.math.digamma, tf.math.bessel_i0e, tf.math.bessel_i1e)),
        tf.math.zeta(c, a),
        tf.math.igamma(a, c),
        tf.math.betainc(a, c, p),
        tf.math.ndtri(p**9),
    ]
