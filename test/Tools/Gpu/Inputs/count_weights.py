"""Prints how many weights each model of the zoo has."""

import math

from computations.in_graphdef import GraphLayers
from computations.zoo import BENCHMARKS


class Counter(GraphLayers):
    count = 0

    def placeholder(self, weight):
        self.count += math.prod(weight.shape)
        return super().placeholder(weight)


for name, benchmark in BENCHMARKS.items():
    benchmark.build(counter := Counter())
    print(f"{name}: {counter.count} weights")
