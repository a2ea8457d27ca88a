"""Configuration of lit, which defines `config` and `lit_config` before it runs this file."""

import contextlib
import ctypes
import os
import platform
import shutil
from pathlib import Path

import lit.formats

config.name = "xlac"
config.test_format = lit.formats.ShTest()
config.test_source_root = str(Path(__file__).parent)
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs"]
config.environment["PATH"] = os.pathsep.join([config.xlac_tools_dir, config.llvm_tools_dir, os.environ["PATH"]])
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"

config.substitutions += [
    ("%python", config.python),
    # Objects are linked as users link them: by the system's compiler, not by the one that built xlac.
    ("%cc", "cc"),
    ("%cxx", config.cxx),
]

config.available_features.add(platform.machine())

cross_libraries = ["/usr/aarch64-linux-gnu/lib/libc.a", "/usr/lib/gcc-cross/aarch64-linux-gnu"]
if shutil.which("qemu-aarch64") and all(map(os.path.exists, cross_libraries)):
    config.available_features.add("qemu-aarch64")
    config.substitutions.append(("%aarch64-cc", f"{config.clang} --target=aarch64-linux-gnu -fuse-ld=lld -static"))

if python := lit_config.params.get("tensorflow"):
    config.available_features.add("tensorflow")
    config.substitutions.append(("%tensorflow-python", python))

if shutil.which("ptxas"):
    config.available_features.add("ptxas")

with contextlib.suppress(OSError):
    driver = ctypes.CDLL("libcuda.so.1")
    config.available_features.add("cuda-driver")
    if driver.cuInit(0) == 0:
        config.available_features.add("cuda-device")
