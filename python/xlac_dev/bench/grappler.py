"""grappler.py DEVICE.json THREADS CASE...

Prints, as JSON, the seconds that TensorFlow's analytical estimator gives each case on the CPU of an xlac device file.
"""

import json
import sys
from pathlib import Path
from typing import Any

import tensorflow as tf
from tensorflow.core.protobuf import device_properties_pb2
from tensorflow.python.grappler import cluster, item

from .cases import Case
from .converters import graph


def describe(device: Any, threads: int) -> Any:
    """It counts one operation a cycle, so it is given the rate of the vector units as its clock."""
    features = Path("/proc/cpuinfo").read_text().split()
    lanes = 16 if "avx512f" in features else 8 if "avx" in features else 4
    flops = 2 * lanes * device["fmas_per_cycle"] * device["cycles_per_second"]
    memory = min(threads * device["reads"][-1]["bytes_per_second"], device["memory_bytes_per_second"])
    properties = device_properties_pb2.DeviceProperties(
        type="CPU", num_cores=threads, frequency=round(flops / 1e6), bandwidth=round(memory / 1e3)
    )
    return device_properties_pb2.NamedDevice(name="/CPU:0", properties=properties)


def estimate(case: Case, machine: Any) -> float:
    meta = tf.compat.v1.MetaGraphDef(graph_def=graph.cut_out(case, *graph.read(case)))
    meta.collection_def["train_op"].node_list.value.extend(case.output_nodes)
    return float(machine.MeasureCosts(item.Item(meta))[1])


def main(device: str, threads: str, *folders: str) -> None:
    machine = cluster.Cluster(devices=[describe(json.loads(Path(device).read_text()), int(threads))])
    seconds = {}
    for case in (Case(Path(folder)) for folder in folders):
        try:
            seconds[case.name] = estimate(case, machine)
        except Exception as error:  # TensorFlow refuses a graph in many ways.
            print(f"{case.name}: {error}", file=sys.stderr)
    print(json.dumps(seconds))


if __name__ == "__main__":
    main(*sys.argv[1:])
