"""Drives the interpreter that TFLite and LiteRT have in common. Both delegate to XNNPACK by default."""

from pathlib import Path
from typing import Any

from ..cases import Case
from . import Runner, repeated


def load_with(interpreter_class: Any, case: Case, folder: Path, threads: int) -> Runner:
    interpreter = interpreter_class(model_path=str(folder / "model.tflite"), num_threads=threads)
    interpreter.allocate_tensors()
    for tensor, value in zip(interpreter.get_input_details(), case.inputs, strict=True):
        interpreter.set_tensor(tensor["index"], value)
    return Runner(
        repeated(interpreter.invoke),
        lambda: [interpreter.get_tensor(tensor["index"]) for tensor in interpreter.get_output_details()],
    )
