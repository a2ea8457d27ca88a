"""Compiles with tfcompile, for this CPU and with fast math, and links a library for runners/tfcompile.py."""

import os
import shlex

from tensorflow.python import _pywrap_tfcompile

from .. import processes
from ..cases import Case
from . import Job
from .tfcompile_runtime import CXX, compile_flags, runtime, shared_library

# As in TensorFlow's own Bazel rule, tf_library.
FAST_MATH = (
    "--xla_cpu_enable_fast_math=true",
    "--xla_cpu_enable_fast_min_max=true",
    *(f"--xla_cpu_fast_math_honor_{what}=false" for what in ("nans", "infs", "functions", "division")),
)

FACTORY = """#include "model.h"
tensorflow::XlaCompiledCpuFunction *newModel() { return new Model; }
"""


def host_target() -> dict[str, str]:
    """tfcompile refuses "native", so this asks clang what that means."""
    native = "-march=native" if os.uname().machine == "x86_64" else "-mcpu=native"
    words = shlex.split(processes.call(CXX, native, "-###", "-xc++", "-c", os.devnull))
    options = {"target_triple": "-triple", "target_cpu": "-target-cpu", "target_features": "-target-feature"}
    return {
        key: ",".join(words[i + 1] for i, word in enumerate(words) if word == option) for key, option in options.items()
    }


def config(case: Case) -> str:
    """A tf2xla.Config in text format."""
    lines = []
    for node, value in zip(case.input_nodes, case.inputs, strict=True):
        dimensions = " ".join(f"dim {{ size: {size} }}" for size in value.shape)
        lines.append(f'feed {{ id {{ node_name: "{node}" }} shape {{ {dimensions} }} }}')
    return "\n".join(lines + [f'fetch {{ id {{ node_name: "{node}" }} }}' for node in case.output_nodes])


def convert(job: Job) -> None:
    os.environ["XLA_FLAGS"] = " ".join([*FAST_MATH, f"--xla_cpu_multi_thread_eigen={str(job.threads > 1).lower()}"])
    settings, factory, code = (job.output / name for name in ("config.pbtxt", "factory.cc", "model.o"))
    settings.write_text(config(job.case))
    factory.write_text(FACTORY)
    _pywrap_tfcompile.Compile(
        graph=str(job.source / "model.pb"),
        config=str(settings),
        cpp_class="Model",
        entry_point="entry",
        out_function_object=str(code),
        out_metadata_object=str(job.output / "metadata.o"),
        out_header=str(job.output / "model.h"),
        **host_target(),
    )
    library = shared_library()
    inputs = [factory, code, *sorted(runtime(job.output.parent.parent).glob("*.o")), library]
    flags = ["-shared", "-pthread", "-fuse-ld=lld", f"-Wl,--gc-sections,-Bsymbolic,-z,defs,-rpath,{library.parent}"]
    processes.call(CXX, *compile_flags(), *inputs, *flags, "-o", job.output / "model.so")
    code.unlink()
