"""Exports functions, and looks into the portable artifacts. This is where the versions of JAX differ."""

from __future__ import annotations

import importlib
import re
import sys
import types
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import jax
from jax._src.interpreters import mlir
from jax._src.lib.mlir import ir
from jax._src.lib.mlir.dialects import hlo

from .builder import Builder, Model

VERSION = tuple(int(part) for part in jax.__version__.split(".")[:3])
UNLISTED_OPS = {"builtin.module", "func.func", "func.return", "stablehlo.return"}
NAMED_COMPOSITES = {"chlo.erf", "chlo.top_k"}
WRAPPED_MAIN = "_wrapped_jax_export_main"
# Old versions call these routines, but refuse to export some of them unless told to.
LEGACY_CALLS = [
    f"{library}_{kind}{routine}"
    for library, routine in [("blas", "trsm"), ("lapack", "getrf"), ("lapack", "gesdd")]
    for kind in "sdcz"
]


def old_exporter() -> Any:
    if VERSION >= (0, 4, 20):
        return importlib.import_module("jax.experimental.export.export")
    # The package imports TensorFlow as it loads, which the exporter within it does not need.
    package = types.ModuleType("jax.experimental.jax2tf")
    package.__path__ = [str(Path(jax.__file__).parent / "experimental/jax2tf")]
    sys.modules[package.__name__] = package
    return importlib.import_module(f"{package.__name__}.jax_export")


def export(function: Callable[..., Any], model: Model, builder: Builder) -> Any:
    """JAX's `Exported` for a function that takes the builder's inputs as one dict."""
    feeds, shapes = builder.feeds, builder.shapes
    if VERSION < (0, 4, 30):
        old = old_exporter()
        checks = [old.DisabledSafetyCheck.custom_call(target) for target in LEGACY_CALLS]
        specs = {name: old.poly_spec(x.shape, x.dtype, shapes[name] or None) for name, x in feeds.items()}
        return old.export(function, disabled_checks=checks)(specs)

    new = importlib.import_module("jax.export")
    scope = new.SymbolicScope(model.constraints)
    specs = {
        name: jax.ShapeDtypeStruct(new.symbolic_shape(shapes[name], scope=scope) if shapes[name] else x.shape, x.dtype)
        for name, x in feeds.items()
    }
    keyword = "platforms" if VERSION >= (0, 5) else "lowering_platforms"
    return new.export(function, **{keyword: model.platforms})(specs)


def parse(artifact: bytes) -> ir.Module:
    context = mlir.make_ir_context()
    if VERSION >= (0, 5):
        return hlo.deserialize_portable_artifact(context, artifact)
    return ir.Module.parse(hlo.deserialize_portable_artifact(artifact), context)


def walk(op: ir.Operation) -> Iterator[ir.Operation]:
    yield op
    for region in op.regions:
        for block in region.blocks:
            for child in block.operations:
                yield from walk(child.operation)


def text_of(attribute: ir.Attribute) -> str:
    return str(ir.StringAttr(attribute).value)


def op_name(op: ir.Operation) -> str:
    if op.name == "stablehlo.custom_call":
        return f"custom_call@{text_of(op.attributes['call_target_name'])}"
    if op.name == "stablehlo.composite" and text_of(op.attributes["name"]) in NAMED_COMPOSITES:
        return text_of(op.attributes["name"])
    return str(op.name)


def op_names(module: ir.Module) -> set[str]:
    return {op_name(op) for op in walk(module.operation)} - UNLISTED_OPS


def dotted(path: str) -> str:
    """xlac's name for a path into a tree of Python values: d['k'][0] is d.k.0."""
    return re.sub(r"\['?([^]']*)'?\]", r".\1", path)


def notes(function: ir.Operation, kind: str, key: str) -> dict[int, str]:
    """What the function's arguments or results have under `key`, by position."""
    if kind not in function.attributes:
        return {}
    each: Sequence[Any] = [ir.DictAttr(attributes) for attributes in ir.ArrayAttr(function.attributes[kind])]
    return {i: text_of(attributes[key]) for i, attributes in enumerate(each) if key in attributes}


def argument_paths(function: ir.Operation) -> list[str]:
    """How Python reaches each argument, or an empty string."""
    paths = notes(function, "arg_attrs", "jax.arg_info")
    # Not all versions give access to the location of an argument.
    header = function.operation.get_asm(enable_debug_info=True, use_local_scope=True).partition("\n")[0]
    located = dict(re.findall(r'%arg(\d+): [^%]*?loc\("([^"]*)"(?!:)', header))
    return [paths.get(i) or located.get(str(i), "") for i in range(len(function.type.inputs))]


def signature(module: ir.Module, inputs: int) -> tuple[list[str], list[str]]:
    """xlac's names for the inputs, which are the last arguments of the main function, and for the outputs."""
    functions = ir.SymbolTable(module.operation)
    main = functions["main"]
    arguments = argument_paths(main)[-inputs:]
    # With symbolic shapes, most versions keep the names only in the function that the main one wraps.
    if not any(arguments) and WRAPPED_MAIN in functions:
        arguments = argument_paths(functions[WRAPPED_MAIN])[-inputs:]

    paths, count = notes(main, "res_attrs", "jax.result_info"), len(main.type.results)
    suffixes = [paths.get(i, f"[{i}]" if count > 1 else "").removeprefix("result") for i in range(count)]
    feeds = [dotted(path) or f"arg{i}" for i, path in enumerate(arguments)]
    return feeds, [dotted(f"result{suffix}") for suffix in suffixes]
