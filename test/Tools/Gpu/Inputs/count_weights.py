"""Prints how many weights each model of the zoo has."""

import math

from xlac_dev.zoo.in_graphdef import GraphLayers
from xlac_dev.zoo.models import BENCHMARKS


class Counter(GraphLayers):
    count = 0

    def placeholder(self, weight):
        self.count += math.prod(weight.shape)
        return super().placeholder(weight)


for name, benchmark in BENCHMARKS.items():
    benchmark.build(counter := Counter())
    print(f"{name}: {counter.count} weights")
