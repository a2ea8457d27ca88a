"""Runs a packed case on the device and judges its outputs."""

from pathlib import Path

from ..cases import Case
from .device import Device, Model, Operands


def check_case(device: Device, folder: Path, margin: int, repeats: int) -> str | None:
    """Runs the case so many times, each in a new context, since a race seldom gives the same bits again."""
    case = Case(folder)
    runs = []
    for _ in range(repeats):
        model = Model(device, case.model, device.stream)
        operands = Operands(model, case.inputs, case.expected, margin)
        outputs = model.compute(operands)
        model.release()
        operands.free()
        if problem := case.mismatch(outputs):
            return problem
        runs.append([output.tobytes() for output in outputs])
    return None if all(run == runs[0] for run in runs) else "two runs give different bits"
