"""Compiles with IREE, from the StableHLO that TensorFlow lowers the graph to."""

import sys
from pathlib import Path

from .. import frozen, processes
from . import Job

FLAGS = (
    "--iree-input-type=stablehlo_xla",
    "--iree-input-demote-f64-to-f32=false",
    "--iree-hal-target-device=local",
    "--iree-hal-local-target-device-backends=llvm-cpu",
    "--iree-llvmcpu-target-cpu=host",
    # The default of 32 KiB refuses BERT. runners/iree.py gives the workers room for this.
    "--iree-llvmcpu-stack-allocation-limit=524288",
    "--iree-opt-level=O3",
    "--iree-opt-data-tiling",
)


def convert(job: Job) -> None:
    function = frozen.read_function(job.case, job.source, jit=True)
    lowered = job.output / "model.mlirbc"
    lowered.write_bytes(function.experimental_get_compiler_ir(*job.case.inputs)(stage="stablehlo_serialized"))
    processes.call(Path(sys.executable).with_name("iree-compile"), *FLAGS, lowered, "-o", job.output / "model.vmfb")
    lowered.unlink()
