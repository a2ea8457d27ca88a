"""The layers in PyTorch, with its fused kernels where it has them."""

from collections.abc import Callable, Sequence
from functools import partial

import torch
from torch.nn import functional

from .layers import (
    MASK_PENALTY,
    NORM_EPSILON,
    Attention,
    Builder,
    Layer,
    Layers,
    Normal,
    Reduction,
    Shape,
    Tensor,
    Window,
)

REDUCTIONS = {"sum": torch.sum, "mean": torch.mean, "min": torch.amin, "max": torch.amax}


class TorchLayers(Layers):
    """Between layers an image is an NHWC view, whatever its order in memory, so the permutations copy nothing."""

    def __init__(self, weight: Callable[[Normal], Tensor], channels_last: bool) -> None:
        super().__init__(weight)
        self.format = torch.channels_last if channels_last else torch.contiguous_format

    def slide(self, x: Tensor, window: Window, operation: Callable[..., Tensor], *arguments: object) -> Tensor:
        x = x.permute(0, 3, 1, 2).contiguous(memory_format=self.format)
        before, after = window.padding
        # PyTorch's operations pad only evenly.
        if before != after:
            x, before = functional.pad(x, (before, after) * 2), 0
        return operation(x, *arguments, stride=window.stride, padding=before).permute(0, 2, 3, 1)

    def dense(self, kernel: Tensor, bias: Tensor) -> Layer:
        kernel = kernel.T.contiguous()
        return lambda x: functional.linear(x, kernel, bias)

    def conv(self, kernel: Tensor, bias: Tensor, window: Window, depthwise: bool) -> Layer:
        kernel = kernel.permute((2, 3, 0, 1) if depthwise else (3, 2, 0, 1)).clone(memory_format=self.format)
        operation = partial(functional.conv2d, groups=len(kernel) if depthwise else 1)
        return lambda x: self.slide(x, window, operation, kernel, bias)

    def layer_norm(self, gain: Tensor, shift: Tensor) -> Layer:
        return lambda x: functional.layer_norm(x, gain.shape, gain, shift, NORM_EPSILON)

    def lstm(self, kernel: Tensor, recurrent: Tensor, bias: Tensor, shape: Shape, units: int, sequences: bool) -> Layer:
        module = torch.nn.LSTM(shape[-1], units, batch_first=True, device=kernel.device).eval().requires_grad_(False)
        module.weight_ih_l0.copy_(kernel.T)
        module.weight_hh_l0.copy_(recurrent.T)
        module.bias_ih_l0.copy_(bias)
        module.bias_hh_l0.zero_()
        return lambda x: module(x)[0] if sequences else module(x)[0][:, -1]

    def attention(self, mask: Tensor, split: Shape) -> Attention:
        penalty = (1 - mask[:, None, None, :]) * MASK_PENALTY

        def apply(*parts: Tensor) -> Tensor:
            heads = (x.reshape(split).transpose(1, 2) for x in parts)
            return functional.scaled_dot_product_attention(*heads, penalty).transpose(1, 2).reshape(parts[0].shape)

        return apply

    def max_pool(self, x: Tensor, window: Window) -> Tensor:
        return self.slide(x, window, functional.max_pool2d, window.size)

    def add(self, x: Tensor, y: Tensor) -> Tensor:
        return x + y

    def square(self, x: Tensor) -> Tensor:
        return x * x

    def relu(self, x: Tensor) -> Tensor:
        return functional.relu(x)

    def relu6(self, x: Tensor) -> Tensor:
        return functional.relu6(x)

    def gelu(self, x: Tensor) -> Tensor:
        return functional.gelu(x)

    def softmax(self, x: Tensor) -> Tensor:
        return x.softmax(-1)

    def reduce(self, kind: Reduction, x: Tensor, *axes: int) -> Tensor:
        return REDUCTIONS[kind](x, axes)

    def extremes(self, x: Tensor) -> list[Tensor]:
        return list(torch.aminmax(x, dim=0))

    def clip_by_global_norm(self, xs: Sequence[Tensor], limit: float) -> list[Tensor]:
        """As `clip_grad_norm_` does it."""
        norm = torch.linalg.vector_norm(torch.stack(torch._foreach_norm(xs)))
        return list(torch._foreach_mul(xs, (limit / norm).clamp(max=1)))

    def row_products(self, x: Tensor) -> Tensor:
        return x @ x.transpose(1, 2)

    def gather(self, table: Tensor, ids: Tensor) -> Tensor:
        return functional.embedding(ids, table)

    def column(self, ids: Tensor, index: int) -> Tensor:
        return ids[:, index]

    def reshape(self, x: Tensor, *shape: int) -> Tensor:
        return x.reshape(shape)

    def stack(self, xs: Sequence[Tensor], axis: int) -> Tensor:
        return torch.stack(xs, axis)

    def concat(self, xs: Sequence[Tensor], axis: int) -> Tensor:
        return torch.cat(xs, axis)


def torch_function(
    build: Builder, weights: Sequence[Tensor], tf32: bool, channels_last: bool
) -> Callable[..., list[Tensor]]:
    """A function of the inputs. The precision is set for the whole process."""
    torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = tf32
    # cuDNN then tries its algorithms on each convolution, as it does for XLA.
    torch.backends.cudnn.benchmark = True
    remaining = iter(weights)
    return build(TorchLayers(lambda _: next(remaining), channels_last))[0]
