"""Records the cases. The package's docstring says how it is run."""

from __future__ import annotations

import argparse
import functools
import importlib
import re
import shutil
import sys
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

import jax
import numpy as np

from ...cases import write_case
from .. import CASES, tolerance_for
from . import artifacts
from .builder import Builder, Model, Outputs, Tensor


def record(model: Model, folder: Path) -> None:
    jax.config.update("jax_enable_x64", model.x64)
    seed = zlib.crc32(folder.name.encode())
    builder = Builder(seed)
    jax.eval_shape(lambda: model.build(builder))

    def main(inputs: dict[str, Tensor]) -> Outputs:
        return model.build(Builder(seed, inputs))

    exported = artifacts.export(jax.jit(main), model, builder)
    module = artifacts.parse(exported.mlir_module_serialized)
    # JAX sorts a dict by its keys and drops unused arguments.
    kept = [sorted(builder.feeds)[i] for i in exported.module_kept_var_idx]
    feeds, fetches = artifacts.signature(module, len(kept))
    inputs = [builder.feeds[name] for name in kept]
    outputs = [np.asarray(value) for value in jax.tree_util.tree_leaves(jax.jit(main)(builder.feeds))]
    ranges = {name: f"{low}..{high}" for name, (low, high) in model.sizes.items()}
    has_container = hasattr(exported, "serialize")
    content = bytes(exported.serialize() if has_container else exported.mlir_module_serialized)
    write_case(
        folder,
        # JAX 0.4.13 puts the addresses of Python functions into locations.
        re.sub(rb"(?<= at 0x)[0-9a-f]+(?=>)", lambda address: b"0" * len(address[0]), content),
        list(zip(feeds, inputs, strict=True)),
        list(zip(fetches, outputs, strict=True)),
        [builder.shapes[name] for name in kept],
        "model.jax" if has_container else "model.mlirbc",
        tolerance=tolerance_for([*inputs, *outputs]),
        **({"sizes": ranges} if ranges else {}),
        ops=sorted(artifacts.op_names(module)),
    )


def find_cases() -> Iterator[tuple[str, str, Callable[[Path], None]]]:
    """The family, the name and the recorder of each case that the installed JAX is to record."""
    models = [
        (file.stem, name, value)
        for file in sorted(Path(__file__).with_name("models").glob("[!_]*.py"))
        for name, value in vars(importlib.import_module(f".models.{file.stem}", __package__)).items()
        if isinstance(value, Model)
    ]
    version = jax.__version__ if any(model.version == jax.__version__ for _, _, model in models) else None
    for family, name, model in models:
        if model.version == version:
            yield family, name, functools.partial(record, model)
    if version is None:
        for name in "jax2tf_modules", "keras_export":
            yield "in_tensorflow", name, record_in_tensorflow


def record_in_tensorflow(folder: Path) -> None:
    # Only these cases need TensorFlow, which is slow to load.
    from . import in_tensorflow

    jax.config.update("jax_enable_x64", False)
    in_tensorflow.record(folder)


def main() -> None:
    usage = sys.modules[str(__package__)].__doc__
    parser = argparse.ArgumentParser(description=usage, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME")
    names = set(parser.parse_args().names)
    jax.config.update("jax_platforms", "cpu")
    # Locations keep the names of the source files, but not their folders.
    jax.config.update("jax_hlo_source_file_canonicalization_regex", ".*/")
    cases = list(find_cases())
    if unknown := names - {word for family, name, _ in cases for word in (family, name)}:
        parser.error(f"JAX {jax.__version__} records no {', '.join(sorted(unknown))}")
    for family, name, recorder in cases:
        if not names or names & {family, name}:
            # What JAX has cached holds the locations of earlier models.
            jax.clear_caches()
            shutil.rmtree(CASES / "jax" / name, ignore_errors=True)
            recorder(CASES / "jax" / name)
            print(name, flush=True)


if __name__ == "__main__":
    main()
