"""Writes a quantised flat buffer: calibrated if all inputs are floats, and otherwise scaled at run time."""

import numpy as np
import tensorflow as tf

from .. import frozen
from . import Job


def convert(job: Job) -> None:
    function = frozen.read_function(job.case, job.source).get_concrete_function()
    converter = tf.lite.TFLiteConverter.from_concrete_functions([function])
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    if all(x.dtype == np.float32 for x in job.case.inputs):
        converter.representative_dataset = lambda: [job.case.inputs]
    (job.output / "model.tflite").write_bytes(converter.convert())
