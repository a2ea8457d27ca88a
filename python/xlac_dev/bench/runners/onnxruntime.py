"""ONNX Runtime's CPU provider, with inputs and outputs bound to fixed buffers."""

from pathlib import Path

import onnxruntime as ort

from ..cases import Case
from . import Runner, input_buffer, output_buffer, repeated


def load(case: Case, folder: Path, threads: int) -> Runner:
    options = ort.SessionOptions()
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_ENABLE_ALL
    options.intra_op_num_threads = threads
    options.inter_op_num_threads = 1
    options.add_session_config_entry("session.set_denormal_as_zero", "1")
    session = ort.InferenceSession(folder / "model.onnx", options, providers=["CPUExecutionProvider"])

    binding = session.io_binding()
    buffers = [input_buffer(x) for x in case.inputs], [output_buffer(y) for y in case.expected]
    for node, x in zip(case.input_nodes, buffers[0], strict=True):
        binding.bind_input(f"{node}:0", "cpu", 0, x.dtype.type, x.shape, x.ctypes.data)
    for node, y in zip(case.output_nodes, buffers[1], strict=True):
        binding.bind_output(f"{node}:0", "cpu", 0, y.dtype.type, y.shape, y.ctypes.data)
    return Runner(repeated(session.run_with_iobinding, binding), lambda: buffers[1])
