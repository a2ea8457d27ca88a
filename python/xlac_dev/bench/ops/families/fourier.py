"""Fourier transforms and audio."""

import tensorflow as tf

from ..cases import Case, Cases, call, case, op
from ..inputs import normal, uniform


def cases(s: int) -> Cases:
    for suffix, batch, lengths in (("", 64, [512]), ("2D", 2, [128, 128]), ("3D", 1, [32, 32, 32])):
        x = normal(s * batch, *lengths)
        for name in ("FFT", "IFFT"):
            yield case(name + suffix, normal(s * batch, *lengths, dtype="c8"))
        yield case(f"RFFT{suffix}", x, lengths)
        yield case(f"IRFFT{suffix}", normal(s * batch, *lengths[:-1], lengths[-1] // 2 + 1, dtype="c8"), lengths)
    for batch, length in ((2048, 16), (64, 400), (16, 1009), (1, 65_536)):
        yield case(f"FFT_{length}", normal(s * batch, length, dtype="c8"))
    yield case("FFT_long", normal(s * 16_000, dtype="c8"))
    yield case("FFT_c128", normal(s * 64, 512, dtype="c16"))
    yield case("RFFT_400", normal(s * 100, 400), [400])
    yield case("FFT2D_224", normal(s, 224, 224, dtype="c8"))
    yield Case("RFFT_stft", call(tf.signal.stft, normal(s * 16_000), 400, 160))
    sound = uniform(-1, 1, s * 16_000, 1)
    yield case("AudioSpectrogram", sound, window_size=480, stride=160)
    yield Case("Mfcc", op("Mfcc", uniform(0, 10, 1, s * 100, 257), 16_000))
