"""Ops that stand for a whole layer: warps, detection heads, recurrent layers, and layers on codes."""

import numpy as np
import tensorflow as tf
from numpy.typing import ArrayLike

from ...compare import Array
from ..builder import Builder, Outputs

raw = tf.raw_ops


def warps_and_boxes(b: Builder) -> Outputs:
    x = b.input(2, 7, 11, 3)
    transforms = b.feed([[0.9, -0.4, 3.3, 0.4, 0.9, -2.1, 0.01, 0.02], [3, 0, -13.5, 0, -2, 17, -0.25, 0]], np.float32)
    warps = [
        raw.ImageProjectiveTransformV3(
            images=x, transforms=transforms, output_shape=[5, 9], fill_value=2, interpolation=kind, fill_mode=mode
        )
        for kind, mode in [("BILINEAR", "CONSTANT"), ("BILINEAR", "REFLECT"), ("NEAREST", "WRAP")]
    ]
    scale = b.feed([0.45, 1.3], np.float32)
    moved = raw.ScaleAndTranslate(images=x, size=[5, 13], scale=scale, translation=[1, -2.5], kernel_type="keyscubic")
    boxes, scores = b.input(2, 19, 3, 4), tf.sigmoid(b.input(2, 19, 3))
    return [
        *warps,
        moved,
        tf.random.stateless_gamma([23, 3], b.integers(0, 99, 2), [0.2, 1, 2.5]),
        tf.image.resize(x, [3, 5], "lanczos3", antialias=True),
        *tf.image.combined_non_max_suppression(boxes[:, :, :1], scores, 3, 7, 0.2),
        *tf.image.combined_non_max_suppression(boxes, scores, 5, 23, 0.1, 0.7, pad_per_class=True, clip_boxes=False),
    ]


def block_cells(b: Builder) -> Outputs:
    x, h, c = b.input(5, 3, 7), b.input(3, 5), b.input(3, 5)
    cell = {"cs_prev": c, "h_prev": h, "w": b.weights(12, 20), "b": b.normal(20)}
    cell |= {name: b.normal(5) for name in ("wci", "wcf", "wco")}
    first = raw.BlockLSTM(seq_len_max=b.feed(3, np.int64), x=x, use_peephole=True, cell_clip=0.8, **cell)
    gru = raw.GRUBlockCell(
        x=x[0], h_prev=h, w_ru=b.weights(12, 10), w_c=b.weights(12, 5), b_ru=b.normal(10), b_c=b.normal(5)
    )
    second = raw.BlockLSTMV2(seq_len_max=5, x=x, **cell)
    return [first.cs, first.h, second.h, *raw.LSTMBlockCell(x=x[1], **cell), *gru]


def _step(sums: Array, recalled: Array, h: Array, c: Array) -> tuple[Array, Array]:
    """An LSTM or a GRU, as the number of gates says."""
    gates = 1 / (1 + np.exp(-sums - recalled))
    if len(gates) == 3:
        return gates[1] * h + (1 - gates[1]) * np.tanh(sums[2] + gates[0] * recalled[2]), c
    c = gates[1] * c + gates[0] * np.tanh(sums[2] + recalled[2])
    return gates[3] * np.tanh(c), c


def _cudnn_stack(b: Builder, mode: str, projection: int, time_major: bool) -> list[tf.Tensor]:
    """Two layers in both directions, over sequences of several lengths."""
    gates, units, lengths = 4 if mode == "lstm" else 3, 5, [4, 1, 3]
    outputs = projection or units
    x, h, c = b.normal(4, 3, 7), b.normal(4, 3, outputs), b.normal(4, 3, units)

    def arrange() -> list[Array]:
        """With the batch first, the sequence is transposed, but the states only change their shape."""
        arrays = [x, h, c] if time_major else [x.swapaxes(0, 1), h.reshape(3, 4, -1), c.reshape(3, 4, -1)]
        return [array.copy() for array in arrays]

    inputs = {name: b.feed(array) for name, array in zip(("input", "input_h", "input_c"), arrange(), strict=True)}
    matrices: list[Array] = []
    biases: list[Array] = []
    for layer in range(2):
        y = np.zeros((2, 4, 3, outputs), np.float32)
        for direction in range(2):
            w, r = (b.normal(gates, units, columns, scale=0.4) for columns in (x.shape[2], outputs))
            p = b.normal(outputs, units, scale=0.4) if projection else np.eye(units)
            bias, index = b.normal(2, gates, units), 2 * layer + direction
            matrices += [*w, *r, *([p] if projection else [])]
            biases += [*bias[0], *bias[1]]
            for row, length in enumerate(lengths):
                state = index, row
                for time in range(length)[:: 1 - 2 * direction]:
                    hidden, c[state] = _step(w @ x[time, row] + bias[0], r @ h[state] + bias[1], h[state], c[state])
                    y[direction, time, row] = h[state] = p @ hidden
        x = np.concatenate(list(y), 2)
    kind = {"rnn_mode": mode, "direction": "bidirectional", "num_proj": projection}
    params = raw.CudnnRNNCanonicalToParamsV2(
        num_layers=2, num_units=units, input_size=7, weights=matrices, biases=biases, **kind
    )
    count = 3 if mode == "lstm" else 2
    b.expected += arrange()[:count]
    inputs["sequence_lengths"] = b.feed(lengths, np.int32)
    return list(raw.CudnnRNNV3(**inputs, params=params, time_major=time_major, **kind)[:count])


def cudnn_layers(b: Builder) -> Outputs:
    return [*_cudnn_stack(b, "lstm", 3, time_major=False), *_cudnn_stack(b, "gru", 0, time_major=True)]


def layers_on_codes(b: Builder) -> Outputs:
    def codes(*shape: int) -> tf.Tensor:
        return tf.bitcast(b.integers(0, 256, *shape, dtype=np.uint8), tf.quint8)

    x, row, low, high = codes(2, 3, 5, 7), codes(7), b.feed(-1.3, np.float32), b.feed(2.9, np.float32)
    ranges = {"min_x": low, "max_x": high, "min_y": -0.4, "max_y": 5.1}
    wide = raw.QuantizedAdd(x=x, y=row, **ranges)
    statistics: dict[str, object] = {}
    for name in ("m", "v", "beta", "gamma"):
        statistics |= {name: codes(7), f"{name}_min": 0.1, f"{name}_max": high}
    layers = [
        wide,
        raw.QuantizedAdd(x=codes(), y=row, **ranges),
        raw.QuantizedMul(x=x, y=row, **ranges),
        raw.QuantizedConcat(concat_dim=0, values=[row, codes(11)], input_mins=[low, -2], input_maxes=[high, 3]),
        raw.QuantizedConcat(concat_dim=1, values=[wide.z, wide.z], input_mins=[low, -2], input_maxes=[high, 3]),
        raw.QuantizedResizeBilinear(images=x, size=[4, 3], min=low, max=high, half_pixel_centers=True),
        raw.QuantizedResizeBilinear(images=wide.z, size=[2, 7], min=low, max=high),
        raw.QuantizedInstanceNorm(x=x, x_min=low, x_max=high),
        raw.QuantizedBatchNormWithGlobalNormalization(
            t=x,
            t_min=low,
            t_max=high,
            **statistics,
            out_type=tf.qint32,
            variance_epsilon=1e-3,
            scale_after_normalization=True,
        ),
    ]
    plain = {tf.quint8: tf.uint8, tf.qint32: tf.int32}
    return [tensor for y, *ends in layers for tensor in (tf.bitcast(y, plain[y.dtype]), tf.stack(ends))]


def uniform_codes(b: Builder) -> Outputs:
    """A convolution with a bias, as TensorFlow's quantiser writes it, and a hybrid dense layer."""

    def coding(prefix: str, scales: ArrayLike, zero: int = 0, axis: int = -1, bits: int = 8) -> dict[str, object]:
        settings = {"axis": axis, "min_val": -(2 ** (bits - 1)), "max_val": 2 ** (bits - 1) - 1}
        numbers = {f"{prefix}scales": scales, f"{prefix}zero_points": np.full(np.shape(scales), zero, np.int32)}
        return numbers | {f"{prefix}quantization_{name}": value for name, value in settings.items()}

    def quantize(x: tf.Tensor | Array, dtype: tf.DType, how: dict[str, object]) -> tf.Tensor:
        return raw.UniformQuantize(input=x, Tout=dtype, **how)

    steps = b.random.uniform(0.004, 0.01, 5).astype(np.float32)
    sums = raw.UniformQuantizedConvolution(
        lhs=quantize(b.input(2, 3, 11), tf.qint8, coding("", 0.03, 7)),
        rhs=quantize(b.normal(5, 3, 4, scale=0.3), tf.qint8, coding("", steps, axis=0)),
        Tout=tf.qint32,
        padding="SAME",
        window_strides=[2],
        **coding("lhs_", 0.03, 7) | coding("rhs_", steps, axis=0) | coding("output_", 3e-8, bits=32),
    )
    wide = coding("", 3e-8, bits=32)
    biased = raw.UniformQuantizedAdd(
        lhs=sums,
        rhs=quantize(b.normal(5, 1), tf.qint32, wide),
        **coding("lhs_", 3e-8, bits=32) | coding("rhs_", 3e-8, bits=32) | coding("output_", 4e-8, 3, bits=32),
    )
    codes = raw.UniformRequantize(
        input=biased, Tout=tf.qint8, **coding("input_", 4e-8, 3, bits=32) | coding("output_", 0.02, -5)
    )
    dense = raw.UniformQuantizedDotHybrid(
        lhs=raw.UniformDequantize(input=codes, Tout=tf.float32, **coding("", 0.02, -5))[:, 0],
        rhs=quantize(b.weights(6, 5), tf.qint8, coding("", steps, axis=1)),
        Tout=tf.float32,
        **coding("rhs_", steps, axis=1),
    )
    return [tf.bitcast(biased, tf.int32), tf.bitcast(codes, tf.int8), dense]
