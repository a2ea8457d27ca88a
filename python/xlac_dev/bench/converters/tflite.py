"""Writes the flat buffer that both TFLite and LiteRT load."""

import tensorflow as tf

from .. import frozen
from . import Job


def convert(job: Job) -> None:
    function = frozen.read_function(job.case, job.source).get_concrete_function()
    (job.output / "model.tflite").write_bytes(tf.lite.TFLiteConverter.from_concrete_functions([function]).convert())
