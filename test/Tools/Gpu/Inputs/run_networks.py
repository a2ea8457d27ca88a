"""Runs small versions of the zoo's large networks through xlac, in the given folder, and compares them with NumPy."""

import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np

from xlac_dev.compare import mismatch
from xlac_dev.gpu.variants import TOLERANCES
from xlac_dev.zoo import models
from xlac_dev.zoo.example import make_example
from xlac_dev.zoo.in_graphdef import write_graph

NETWORKS = {
    "resnet": partial(models.resnet, side=16, stages=[(4, 2), (8, 1)]),
    "mobilenet": partial(models.mobilenet, side=8, stages=[(4, 2, 2), (8, 1, 1)]),
    "encoder": partial(models.encoder, tokens=13, width=12, heads=3, depth=2, vocabulary=17),
}

folder = Path(sys.argv[1])
for name, build in NETWORKS.items():
    graph, example = write_graph(build, folder), make_example(build, seed=1)
    model = list(graph.arguments)
    for feed, value in zip(graph.feeds, example.inputs, strict=True):
        np.save(folder / f"{feed}.npy", value)
        model.append(f"--feed={feed}={folder / feed}.npy")
    subprocess.run(["xlac", "run", *model, *sys.argv[2:], "--out-dir", folder], check=True, stdout=subprocess.DEVNULL)
    outputs = [np.load(folder / "out0.npy")]
    print(f"{name}: {mismatch(outputs, example.expected, TOLERANCES['f32'], per_element=False) or 'right'}")
