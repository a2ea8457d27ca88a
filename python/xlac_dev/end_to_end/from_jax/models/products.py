"""Contractions, convolutions, Fourier transforms and a network of them."""

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from ..assembly import assembly
from ..builder import Builder, Outputs, Tensor, case, prefixed
from .reductions import max_pool

NHWC = "NHWC", "HWIO", "NHWC"


@case()
def dots(b: Builder) -> Outputs:
    x, y, v = b.input(2, 3, 5, 7), b.input(7, 2, 5, 4), b.input(7)
    m, n = b.integers(-128, 128, 3, 9, dtype=np.int8), b.integers(-128, 128, 9, 5, dtype=np.int8)
    z = b.input(3, 4, dtype=np.complex64)
    return {
        "matrices": x[0, 0] @ y[:, 0, 0],
        "matrix_vector": x @ v,
        "vectors": v @ v,
        "outer": lax.dot_general(v, x[0, 0], (((), ()), ((), ()))),
        "batch": lax.dot_general(x, y, (((3,), (0,)), ((2, 0), (2, 1)))),
        "two_contracted": lax.dot_general(x, y, (((3, 2), (0, 2)), ((0,), (1,)))),
        "only_batch": lax.dot_general(v, v, (((), ()), ((0,), (0,)))),
        "nothing_contracted": x[0, 0, :, :0] @ y[:0, 0, 0],
        "highest": jnp.matmul(x[1], y[:, 1, 1], precision="highest"),
        "int8": m @ n,
        "int8_to_int32": jnp.matmul(m, n, preferred_element_type=np.int32),
        "uint8_to_int32": lax.dot(m.astype(np.uint8), n.astype(np.uint8), preferred_element_type=np.int32),
        "int32": m.astype(np.int32) @ n.astype(np.int32),
        "bools": (m > 50) @ (n > 50),
        "complex": z @ z.conj().T,
    }


@case()
def convolutions(b: Builder) -> Outputs:
    x, w, line = b.input(2, 6, 5, 4), b.input(3, 2, 4, 3), b.input(2, 3, 11)

    def conv(x: Tensor, w: Tensor, strides: tuple[int, int], padding: object, **more: object) -> Tensor:
        return lax.conv_general_dilated(x, w, strides, padding, dimension_numbers=NHWC, **more)

    reversal = """
        %result = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f],
            window = {reverse = [true, false]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
            : (!x, !w) -> !result"""
    m, n = b.integers(-128, 128, 1, 4, 4, 3, dtype=np.int8), b.integers(-128, 128, 2, 2, 3, 2, dtype=np.int8)
    z = b.input(1, 2, 6, dtype=np.complex64)
    return {
        "nhwc": conv(x, w, (2, 1), "SAME"),
        "nchw": lax.conv(x.transpose(0, 3, 1, 2), w.transpose(3, 2, 0, 1), (1, 2), "VALID"),
        "other_layout": lax.conv_general_dilated(x, w, (1, 1), "SAME", dimension_numbers=("WNHC", "OWIH", "CHNW")),
        "one_axis": lax.conv(line, b.weights(4, 3, 3), (2,), "SAME"),
        "three_axes": lax.conv(b.input(1, 2, 4, 3, 5), b.weights(3, 2, 2, 2, 3), (1, 1, 2), "SAME"),
        "groups": conv(x, b.weights(2, 2, 2, 6), (1, 2), "VALID", feature_group_count=2),
        "depthwise": conv(x, b.weights(3, 3, 1, 8), (2, 2), "SAME", feature_group_count=4),
        "batch_groups": conv(x, b.weights(2, 2, 4, 6), (1, 1), "VALID", batch_group_count=2),
        "kernel_dilation": conv(x, w, (1, 1), "SAME", rhs_dilation=(2, 3)),
        "both_dilations": conv(x, w, (2, 3), [(1, 2), (0, 1)], lhs_dilation=(2, 3), rhs_dilation=(2, 1)),
        "transposed": lax.conv_transpose(x[:1], w, (2, 2), "SAME"),
        "negative_padding": conv(x, w, (1, 1), [(-1, 2), (1, -2)]),
        "window_reversal": assembly(reversal, jnp.zeros((2, 4, 4, 3)), x=x, w=w),
        "int8_to_int32": conv(m, n, (1, 1), "SAME", preferred_element_type=np.int32),
        "int32": conv(m.astype(np.int32), n.astype(np.int32), (2, 1), "VALID"),
        "complex": lax.conv(z, z[:, :, :3], (1,), "VALID"),
    }


@case()
def fourier(b: Builder) -> Outputs:
    x, z = b.input(2, 3, 4, 6), b.input(2, 3, 4, 5, dtype=np.complex64)
    outputs = {
        "rfft_odd": jnp.fft.rfft(z.real),
        "irfft_odd": jnp.fft.irfft(z[0], 9),
        "fft_first": jnp.fft.fft(z, axis=0),
    }
    for rank in 1, 2, 3:
        axes = tuple(range(-rank, 0))
        spectrum = jnp.fft.rfftn(x, axes=axes)
        outputs |= {
            f"fft_{rank}": jnp.fft.fftn(z, axes=axes),
            f"ifft_{rank}": jnp.fft.ifftn(z, axes=axes),
            f"rfft_{rank}": spectrum,
            f"irfft_{rank}": jnp.fft.irfftn(spectrum * abs(spectrum), axes=axes),
        }
    return outputs


def classify(parameters: Outputs, images: Tensor) -> Tensor:
    """A convolution, pooling, attention over the pixels and a dense layer."""
    x = lax.conv_general_dilated(images, parameters["kernel"], (1, 1), "SAME", dimension_numbers=NHWC)
    x = max_pool(jax.nn.relu(x + parameters["bias"]), (1, 2, 2, 1), (1, 2, 2, 1))
    x = x.reshape(x.shape[0], -1, x.shape[-1])
    x = (x - x.mean(-1, keepdims=True)) * lax.rsqrt(x.var(-1, keepdims=True) + 1e-3)
    query, key, value = jnp.einsum("btc,cshd->sbthd", x, parameters["attention"])
    scores = jax.nn.softmax(jnp.einsum("bqhd,bkhd->bhqk", query, key))
    x = x + jnp.einsum("bhqk,bkhd->bqhd", scores, value).reshape(x.shape)
    return jax.nn.gelu(x, approximate=False).mean(1) @ parameters["dense"]


def training_step(b: Builder, batch: str = "") -> Outputs:
    sizes = {"kernel": (3, 3, 2, 6), "bias": (6,), "attention": (6, 3, 2, 3), "dense": (6, 5)}
    parameters = {name: b.feed(b.weights(*shape)) for name, shape in sizes.items()}
    images, labels = b.input(3, 6, 6, 2, shape=batch and f"{batch},6,6,2"), b.integers(0, 5, 3, shape=batch)

    def loss(parameters: Outputs) -> tuple[Tensor, Tensor]:
        logits = classify(parameters, images)
        return -jnp.take_along_axis(jax.nn.log_softmax(logits), labels[:, None], 1).mean(), logits

    (value, logits), gradients = jax.value_and_grad(loss, has_aux=True)(parameters)
    return {"loss": value, "logits": logits, **prefixed("gradient", gradients)}


@case()
def network(b: Builder) -> Outputs:
    return training_step(b)
