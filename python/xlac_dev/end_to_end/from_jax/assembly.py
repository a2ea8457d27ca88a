"""Puts StableHLO's text into a JAX function, for ops and attributes that JAX does not write by itself."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import jax
from jax._src import core
from jax._src.interpreters import mlir
from jax._src.lib.mlir import ir
from jax._src.lib.mlir.dialects import func, hlo

from .builder import Tensor

ELEMENT_TYPES = {"bool": "i1", "int32": "i32", "float32": "f32", "complex64": "complex<f32>"}


def type_of(x: Tensor) -> str:
    return f"tensor<{''.join(f'{size}x' for size in x.shape)}{ELEMENT_TYPES[x.dtype.name]}>"


def lower(context: Any, *operands: ir.Value, text: str, result: Any) -> Sequence[ir.Value]:
    target, module = context.module_context, ir.Module.parse(text)
    types = ir.SymbolTable(module.operation)["main"].type.results
    name = mlir.merge_mlir_modules(target.module, "assembly", module, dst_symtab=target.symbol_table)
    return list(func.CallOp(types, name, list(operands)).results)


ASSEMBLY = core.Primitive("assembly")
ASSEMBLY.def_abstract_eval(lambda *operands, text, result: result)
mlir.register_lowering(ASSEMBLY, lower)


def assembly(body: str, like: Tensor, **operands: Tensor) -> Tensor:
    """`body` computes %result, which has the type of `like`. For each operand x, %x is its value and !x its type."""
    aliases = "".join(f"!{name} = {type_of(x)}\n" for name, x in {**operands, "result": like}.items())
    arguments = ", ".join(f"%{name}: !{name}" for name in operands)
    text = f"{aliases}func.func @main({arguments}) -> !result {{\n{body}\nreturn %result : !result\n}}"
    return ASSEMBLY.bind(*operands.values(), text=text, result=jax.core.ShapedArray(like.shape, like.dtype))


def lower_allocation(context: Any, like: ir.Value) -> Sequence[ir.Value]:
    # XLA's CPU does not know the call. Any values will do in its place.
    if not context.module_context.lowering_parameters.for_export:
        return [like]
    return list(hlo.CustomCallOp([like.type], [], call_target_name="AllocateBuffer").results)


ALLOCATION = core.Primitive("allocation")
ALLOCATION.def_abstract_eval(lambda like: like)
mlir.register_lowering(ALLOCATION, lower_allocation)


def allocate(like: Tensor) -> Tensor:
    """What JAX writes for lax.empty on other platforms than the CPU."""
    return ALLOCATION.bind(like)
