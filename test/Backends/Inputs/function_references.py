"""The functions that numpy lacks or defines otherwise than TensorFlow. Each takes and gives arrays of a wide type."""

import ctypes
import ctypes.util
import math
import statistics

import numpy as np

WIDEST = np.longdouble
PI = 4 * np.arctan(WIDEST(1))


def from_libm(name):
    function = getattr(ctypes.CDLL(ctypes.util.find_library("m")), name)
    function.argtypes, function.restype = [ctypes.c_double], ctypes.c_double
    return np.vectorize(function, otypes=[float])


erf, erfc, lgamma = map(from_libm, ["erf", "erfc", "lgamma"])


def floor_mod(step, x, y):
    rest = step(np.fmod(x, y))
    return np.where((rest != 0) & ((rest < 0) != (y < 0)), rest + y, rest)


def elu(x):
    return np.where(x < 0, np.expm1(x), x)


def selu(x):
    return WIDEST("1.0507009873554804934") * np.where(x < 0, WIDEST("1.6732632423543772848") * np.expm1(x), x)


def digamma(x):
    x = x.astype(WIDEST)
    y = np.where(x < 0, 1 - x, x)
    z = y + 60
    result = np.log(z) - 1 / (2 * z) - 1 / (12 * z**2) + 1 / (120 * z**4) - 1 / (252 * z**6) + 1 / (240 * z**8)
    result -= sum(1 / (y + k) for k in range(60))
    result = np.where(x < 0, result - PI / np.tan(PI * (x - np.rint(x))), result)
    return np.where((x <= 0) & (x == np.floor(x)), np.nan, result)


def trigamma(x):
    y = np.where(x < 0, 1 - x, x)
    z = y + 60
    result = 1 / z + 1 / (2 * z**2) + 1 / (6 * z**3) - 1 / (30 * z**5) + sum(1 / (y + k) ** 2 for k in range(60))
    result = np.where(x < 0, (np.pi / np.sin(np.pi * (x - np.rint(x)))) ** 2 - result, result)
    return np.where((x <= 0) & (x == np.floor(x)), np.inf, result)


def ndtri(p):
    result = np.select([p == 0, p == 1], [-np.inf, np.inf], np.nan)
    inside = (p > 0) & (p < 1)
    result[inside] = [statistics.NormalDist().inv_cdf(value) for value in p[inside].tolist()]
    return result


def erfinv(y):
    t = y * math.sqrt(math.pi) / 2
    return np.where(abs(y) < 1e-3, t + t**3 / 3, np.copysign(ndtri((1 - abs(y)) / 2) / math.sqrt(2), y))


def scaled_bessel(order, x):
    """By the power series, which has no cancellation, and from 300 up by Hankel's."""
    size = abs(x)
    term = (size / 2) ** order * np.exp(-size)
    near = term
    for k in range(1, 300):
        term = term * size * size / (4 * k * (k + order))
        near = near + term
    term = far = 1 / np.sqrt(2 * np.pi * size)
    for k in range(1, 6):
        term = term * ((2 * k - 1) ** 2 - 4 * order) / (8 * k * size)
        far = far + term
    result = np.where(size < 300, near, far)
    return np.copysign(result, x) if order else result


def bessel(order, x):
    return scaled_bessel(order, x) * np.exp(abs(x))


def igamma_of_half(x):
    return erf(np.sqrt(x + 0))


def igammac_of_three(x):
    return np.select([x < 0, x == np.inf], [np.nan, 0], np.exp(-x) * (1 + x + x * x / 2))


def betainc_of_halves(x):
    return np.arctan2(np.sqrt(x + 0), np.sqrt(1 - x)) * 2 / np.pi
