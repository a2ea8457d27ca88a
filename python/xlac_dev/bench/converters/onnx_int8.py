"""Quantises the ONNX model as ONNX Runtime advises: calibrated if it has convolutions, and otherwise at run time."""

import onnx
from onnxruntime import quantization

from ...compare import Array
from ..cases import Case
from . import Job
from .onnx import convert as convert_floats


class Samples(quantization.CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, case: Case) -> None:
        self.rest = iter([{f"{node}:0": x for node, x in zip(case.input_nodes, case.inputs, strict=True)}])

    def get_next(self) -> dict[str, Array] | None:
        return next(self.rest, None)


def convert(job: Job) -> None:
    convert_floats(job)
    floats, model = job.output / "floats.onnx", job.output / "model.onnx"
    model.rename(floats)
    if any(node.op_type == "Conv" for node in onnx.load(floats).graph.node):
        quantization.quant_pre_process(floats, model, skip_symbolic_shape=True)
        # Without VNNI, its kernels saturate on weights of more than seven bits.
        options = {"per_channel": True, "reduce_range": True, "activation_type": quantization.QuantType.QUInt8}
        quantization.quantize_static(model, model, Samples(job.case), **options)
    else:
        quantization.quantize_dynamic(floats, model, op_types_to_quantize=["MatMul"])
    floats.unlink()
