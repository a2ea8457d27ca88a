"""What models are made of. Tensors have TensorFlow's layouts: images are NHWC and filters HWIO."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

Shape = tuple[int, ...]
# Whatever the implementation computes with.
Tensor = Any
Layer = Callable[[Tensor], Tensor]
Attention = Callable[[Tensor, Tensor, Tensor], Tensor]
Reduction = Literal["sum", "mean", "min", "max"]

NORM_EPSILON = 1e-12
# Added to the attention scores of hidden tokens.
MASK_PENALTY = -10000.0


@dataclass(frozen=True)
class Normal:
    """Random f32."""

    shape: Shape
    scale: float = 1
    mean: float = 0


@dataclass(frozen=True)
class Indices:
    """Random i32, from 0 to below the limit."""

    shape: Shape
    limit: int


@dataclass(frozen=True)
class Mask:
    """Rows of i32 that start with so many ones, and end with zeros."""

    shape: Shape
    ones: int


Feed = Normal | Indices | Mask


@dataclass(frozen=True)
class Window:
    """A square that slides over an image whose sides are multiples of the stride."""

    size: int
    stride: int = 1
    # The zeros that a layer of its own puts before and after both axes. Without them, the padding is "SAME".
    zeros: tuple[int, int] | None = None

    @property
    def padding(self) -> tuple[int, int]:
        total = max(self.size - self.stride, 0)
        return self.zeros or (total // 2, total - total // 2)


class BasicLayers(ABC):
    """A method that takes weights returns a layer, so that it can lay them out once, before any run."""

    def __init__(self, weight: Callable[[Normal], Tensor]) -> None:
        # Gives the model's next weight. Every implementation is asked for the same ones in the same order.
        self.weight = weight

    @abstractmethod
    def dense(self, kernel: Tensor, bias: Tensor) -> Layer: ...

    @abstractmethod
    def layer_norm(self, gain: Tensor, shift: Tensor) -> Layer: ...

    @abstractmethod
    def attention(self, mask: Tensor, split: Shape) -> Attention:
        """Of queries, keys and values with a row for each token. `split` is [batch, tokens, heads, depth]."""

    @abstractmethod
    def add(self, x: Tensor, y: Tensor) -> Tensor: ...

    @abstractmethod
    def square(self, x: Tensor) -> Tensor: ...

    @abstractmethod
    def relu(self, x: Tensor) -> Tensor: ...

    @abstractmethod
    def gelu(self, x: Tensor) -> Tensor:
        """The exact one."""

    @abstractmethod
    def softmax(self, x: Tensor) -> Tensor: ...

    @abstractmethod
    def reduce(self, kind: Reduction, x: Tensor, *axes: int) -> Tensor: ...

    def extremes(self, x: Tensor) -> list[Tensor]:
        """The minimum and maximum of each column."""
        return [self.reduce("min", x, 0), self.reduce("max", x, 0)]

    @abstractmethod
    def clip_by_global_norm(self, xs: Sequence[Tensor], limit: float) -> list[Tensor]: ...

    @abstractmethod
    def row_products(self, x: Tensor) -> Tensor:
        """Each matrix of a batch times its transpose."""

    @abstractmethod
    def gather(self, table: Tensor, ids: Tensor) -> Tensor: ...

    @abstractmethod
    def column(self, ids: Tensor, index: int) -> Tensor: ...

    @abstractmethod
    def reshape(self, x: Tensor, *shape: int) -> Tensor: ...

    @abstractmethod
    def stack(self, xs: Sequence[Tensor], axis: int) -> Tensor: ...

    @abstractmethod
    def concat(self, xs: Sequence[Tensor], axis: int) -> Tensor: ...


class Layers(BasicLayers):
    """Adds what only those models need that the CPU benchmark takes from Keras."""

    @abstractmethod
    def conv(self, kernel: Tensor, bias: Tensor, window: Window, depthwise: bool) -> Layer:
        """A depthwise kernel has the shape [size, size, channels, 1]."""

    @abstractmethod
    def lstm(self, kernel: Tensor, recurrent: Tensor, bias: Tensor, shape: Shape, units: int, sequences: bool) -> Layer:
        """Keras's, over [batch, steps, features] of the given shape. Returns every step's output, or the last's."""

    @abstractmethod
    def max_pool(self, x: Tensor, window: Window) -> Tensor:
        """No element may be negative, so that padding with zeros is the same as ignoring the padding."""

    @abstractmethod
    def relu6(self, x: Tensor) -> Tensor: ...


# A function from the inputs to the outputs, and what the inputs are.
Network = tuple[Callable[..., list[Tensor]], Sequence[Feed]]
Builder = Callable[[Layers], Network]
