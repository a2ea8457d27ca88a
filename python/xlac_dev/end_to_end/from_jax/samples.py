"""Writes the small programs in test/StableHlo/Inputs, for the tests of names and of refusals.

PYTHONPATH=python build/jax/bin/python -m xlac_dev.end_to_end.from_jax.samples
"""

from collections.abc import Callable, Sequence
from typing import Any

import jax
import jax.numpy as jnp
from jax import export, lax
from numpy.typing import DTypeLike

from ... import ROOT
from .builder import Outputs, Tensor


def layers(batch: dict[str, list[Tensor]], unused: Tensor, scale: Tensor) -> Outputs:
    with jax.named_scope("encoder"):
        hidden = jnp.tanh(batch["images"][0])
    return {"z": lax.fori_loop(0, 3, lambda _, x: x * scale, hidden), "a": hidden}


def pairs(x: Tensor, y: Tensor) -> Tensor:
    return (x + y).reshape(-1, 2).sum(1)


def platforms(x: Tensor) -> Tensor:
    return lax.platform_dependent(x, cpu=jnp.sin, cuda=jnp.cos)


def eigenvalues(x: Tensor) -> Tensor:
    return jnp.linalg.eigvals(x)


def tiny_floats(x: Tensor) -> Tensor:
    return x.astype(jnp.float8_e4m3fn).astype(x.dtype)


def nested(x: Tensor, depth: int = 33) -> Tensor:
    return lax.cond(x > 0, lambda x: nested(x - 1, depth - 1), lambda x: x, x) if depth else x


def for_cuda(x: Tensor) -> Tensor:
    return jnp.linalg.inv(x)


def nothing(x: Tensor) -> None:
    pass


def write(function: Callable[..., Any], *arguments: Any, platforms: Sequence[str] = ("cpu",)) -> None:
    exported = export.export(jax.jit(function), platforms=platforms)(*arguments)
    (ROOT / f"test/StableHlo/Inputs/{function.__name__}.jax").write_bytes(exported.serialize())


def tensor(shape: str, dtype: DTypeLike = jnp.float32) -> jax.ShapeDtypeStruct:
    return jax.ShapeDtypeStruct(export.symbolic_shape(shape), dtype)


def main() -> None:
    jax.config.update("jax_hlo_source_file_canonicalization_regex", ".*/")
    write(layers, {"images": [tensor("2, 3")]}, tensor("5"), tensor(""))
    write(pairs, *[tensor("2 * n")] * 2)
    write(platforms, tensor("4"), platforms=["cuda", "cpu"])
    write(eigenvalues, tensor("3, 3"))
    write(tiny_floats, tensor("4"))
    write(nested, tensor(""))
    write(for_cuda, tensor("3, 3"), platforms=["cuda"])
    write(nothing, tensor("4"))


if __name__ == "__main__":
    main()
