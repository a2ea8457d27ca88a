"""OpenVINO's CPU plug-in, on the request's own tensors."""

import functools
from pathlib import Path

import openvino

from ..cases import Case
from . import Runner, repeated


def load(case: Case, folder: Path, threads: int, file: str = "model.xml") -> Runner:
    settings = {
        "PERFORMANCE_HINT": "LATENCY",
        # The default is bf16 or f16 where the CPU has them.
        "INFERENCE_PRECISION_HINT": "f32",
        "INFERENCE_NUM_THREADS": threads,
        "CPU_DENORMALS_OPTIMIZATION": True,
    }
    request = openvino.Core().compile_model(folder / file, "CPU", settings).create_infer_request()
    for node, x in zip(case.input_nodes, case.inputs, strict=True):
        request.get_tensor(f"{node}:0").data[...] = x
    # The method of the Python class would sort its arguments and wrap the results on every call.
    infer = openvino._pyopenvino.InferRequest.infer
    return Runner(
        repeated(infer, request, {}, True, False),
        lambda: [request.get_tensor(f"{node}:0").data for node in case.output_nodes],
    )


load_onnx = functools.partial(load, file="model.onnx")
