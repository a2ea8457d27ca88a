"""real_tfcompile.py GRAPH CONFIG: writes model.o and aot.h, and prints what a compiler needs to use them."""

import sys
from pathlib import Path

import tensorflow as tf
from tensorflow.python import _pywrap_tfcompile

_pywrap_tfcompile.Compile(
    graph=sys.argv[1],
    config=sys.argv[2],
    cpp_class="a::b::Model",
    entry_point="entry",
    out_function_object="model.o",
    out_metadata_object="metadata.o",
    out_header="aot.h",
    gen_name_to_index=True,
)
root = Path(tf.__file__).parent
sources = [
    "tensorflow/compiler/tf2xla/xla_compiled_cpu_function.cc",
    "xla/cpu_function_runtime.cc",
    "xla/executable_run_options.cc",
    "xla/service/custom_call_status.cc",
]
print(*tf.sysconfig.get_compile_flags(), "-w", "-DNDEBUG", "-ffunction-sections", "-Wl,--gc-sections", sep="\n")
print(*(root / "xla_aot_runtime_src" / source for source in sources), sep="\n")
