"""Checks graphs against the interpreter, in one way."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from .compare import difference, surprise
from .generate import Sample
from .tensorflow_client import GapError, TensorFlow
from .xlac import INTERPRETER, WAYS, Model, RunError


@dataclass
class Failure:
    samples: Sequence[Sample]
    """Several if the fault needs them side by side."""
    way: str
    message: str


class Checker:
    def __init__(self, xlac: Path, folder: Path, tensorflow: TensorFlow | None) -> None:
        self.xlac, self.folder, self.tensorflow = xlac, folder, tensorflow
        self.gaps: dict[int, str] = {}
        """For each seed that TensorFlow could not run, why."""

    def faults(self, samples: Sequence[Sample], way: str) -> list[str | None]:
        """What is wrong with each graph, when all run as one model."""
        model = Model(samples, self.folder)
        try:
            expected = model.run(self.xlac, INTERPRETER)
            found = None if way == "tensorflow" else model.run(self.xlac, WAYS[way][0])
        except RunError as error:
            return [str(error)] * len(samples)
        faults = []
        for i, sample in enumerate(samples):
            try:
                if found:
                    fault = difference(sample.fetches, expected[i], found[i])
                else:
                    assert self.tensorflow
                    fault = difference(sample.fetches, self.tensorflow.run(sample), expected[i])
            except GapError as gap:
                self.gaps[sample.plan.seed], fault = str(gap), None
            except RunError as error:
                fault = str(error)
            faults.append(fault or surprise(sample.fetches, expected[i]))
        return faults

    def fault(self, samples: Sequence[Sample], way: str) -> str | None:
        return next(filter(None, self.faults(samples, way)), None)

    def failures(self, samples: Sequence[Sample], way: str) -> Iterator[Failure]:
        """Each is of one graph, unless none fails alone."""
        faults = self.faults(samples, way)
        suspects = [sample for sample, fault in zip(samples, faults, strict=True) if fault]
        if not suspects:
            return
        half = len(samples) // 2
        groups = [[sample] for sample in suspects] if len(suspects) < len(samples) else [samples[:half], samples[half:]]
        explained = False
        for group in groups if half else []:
            for failure in self.failures(group, way):
                explained = True
                yield failure
        if not explained:
            yield Failure(samples, way, next(filter(None, faults)))
