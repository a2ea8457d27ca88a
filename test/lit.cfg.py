"""Configuration of lit, which defines `config` and `lit_config` before it runs this file."""

import contextlib
import ctypes
import os
import platform
import shutil
import subprocess
from pathlib import Path

import lit.formats

root = Path(__file__).parent.parent

config.name = "xlac"
config.test_format = lit.formats.ShTest()
config.test_source_root = str(Path(__file__).parent)
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs"]
config.environment["PATH"] = os.pathsep.join([config.xlac_tools_dir, config.llvm_tools_dir, os.environ["PATH"]])
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
config.environment["PYTHONPATH"] = str(root / "python")

config.substitutions += [
    ("%python", config.python),
    # Objects are linked as users link them: by the system's compiler, not by the one that built xlac.
    ("%cc", "cc"),
    ("%cxx", config.cxx),
    ("%clang", config.clang),
    ("%{root}", str(root)),
    ("%{build-dir}", str(Path(config.test_exec_root).parent)),
]

config.available_features.add(platform.machine())

if config.is_sanitized:
    config.available_features.add("sanitized")
    # LLVM's libraries are not instrumented, and would not undo what its headers poison.
    config.environment["ASAN_OPTIONS"] = "allow_user_poisoning=0:allocator_may_return_null=1:exitcode=70"
    config.environment["UBSAN_OPTIONS"] = "print_stacktrace=1:exitcode=70"

for architecture in ("aarch64", "riscv64"):
    triple = f"{architecture}-linux-gnu"
    libraries = [f"/usr/{triple}/lib/libc.a", f"/usr/lib/gcc-cross/{triple}"]
    if shutil.which(f"qemu-{architecture}") and all(map(os.path.exists, libraries)):
        config.available_features.add(f"qemu-{architecture}")
        config.substitutions.append((f"%{architecture}-cc", f"{config.clang} --target={triple} -fuse-ld=lld -static"))

if platform.machine() == "x86_64" and shutil.which("qemu-x86_64"):
    config.available_features.add("qemu-x86_64")

# The package xlac_dev runs under any Python that has its dependencies, such as the one that tools/dev sets up.
for python in filter(shutil.which, [str(root / ".venv/bin/python"), config.python]):
    if subprocess.run([python, "-c", "import google.protobuf, numpy"], capture_output=True).returncode == 0:
        config.available_features.add("numpy")
        config.substitutions += [
            ("%numpy-python", python),
            ("%bench", f"{python} -m xlac_dev.bench"),
            ("%pack", f"{python} -m xlac_dev.gpu.pack --xlac xlac"),
            ("%random-graphs", f"{python} -m xlac_dev.random_graphs"),
            ("%run-case", f"{python} -m xlac_dev.end_to_end.run_case"),
        ]
        break

if shutil.which("dpkg-shlibdeps") and shutil.which("file"):
    config.available_features.add("dpkg")

if python := lit_config.params.get("tensorflow"):
    config.available_features.add("tensorflow")
    config.substitutions.append(("%tensorflow-python", python))
    # On some CPUs TensorFlow switches to oneDNN, which changes eight-bit results and crashes in Sizes/windows.test.
    config.environment["TF_ENABLE_ONEDNN_OPTS"] = "0"

if lit_config.params.get("large"):
    config.available_features.add("large")

if shutil.which("ptxas"):
    config.available_features.add("ptxas")

with contextlib.suppress(OSError):
    driver = ctypes.CDLL("libcuda.so.1")
    config.available_features.add("cuda-driver")
    if driver.cuInit(0) == 0:
        config.available_features.add("cuda-device")
