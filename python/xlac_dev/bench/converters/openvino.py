"""Writes OpenVINO's own format, through its reader for TensorFlow graphs."""

import openvino

from . import Job


def convert(job: Job) -> None:
    model = openvino.convert_model(job.source / "model.pb")
    openvino.save_model(model, job.output / "model.xml", compress_to_fp16=False)
