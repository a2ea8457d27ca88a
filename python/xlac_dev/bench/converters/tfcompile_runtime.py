"""What the objects of tfcompile are linked with.

Matrix products and convolutions come from libtensorflow_cc, whose Eigen calls oneDNN's sgemm. The library of a
model therefore shows tfcompile's speed, but not the size or the start-up time of a program that stands alone.
"""

import hashlib
import sys
import tempfile
from pathlib import Path

import tensorflow as tf

from .. import processes

CXX = "clang++-22"
TENSORFLOW = Path(tf.__file__).parent
CALLER = Path(__file__).with_name("tfcompile_caller.cc")
# The base of the generated class, which libtensorflow_cc does not export, and what it calls.
SOURCES = (
    "tensorflow/compiler/tf2xla/xla_compiled_cpu_function.cc",
    "xla/cpu_function_runtime.cc",
    "xla/executable_run_options.cc",
    "xla/service/custom_call_status.cc",
)


def shared_library() -> Path:
    # Conda's copy is a symbolic link, and finds its own dependencies only from its real home.
    return (TENSORFLOW / "libtensorflow_cc.so.2").resolve(strict=True)


def compile_flags() -> list[str]:
    return [
        *tf.sysconfig.get_compile_flags(),
        # Conda keeps Abseil's headers in its prefix.
        f"-idirafter{Path(sys.base_prefix) / 'include'}",
        *("-O2", "-DNDEBUG", "-fPIC", "-fvisibility=hidden", "-ffunction-sections", "-w"),
    ]


def runtime(cache: Path) -> Path:
    """The folder of the objects that all models share, which are compiled on first use."""
    key = hashlib.sha256(repr((tf.__version__, compile_flags())).encode() + CALLER.read_bytes())
    folder = cache / f"tfcompile-runtime-{key.hexdigest()[:12]}"
    if not folder.exists():
        partial = Path(tempfile.mkdtemp(dir=cache))
        for source in (CALLER, *(TENSORFLOW / "xla_aot_runtime_src" / name for name in SOURCES)):
            processes.call(CXX, *compile_flags(), "-c", source, "-o", partial / f"{source.stem}.o")
        partial.rename(folder)
    return folder
