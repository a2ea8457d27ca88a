"""What the benchmark needs to know of a case, in order to convert it for other runtimes."""

import functools
import hashlib
from pathlib import Path

from .. import cases


class Case(cases.Case):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        # What the feeds and fetches are called in the frozen graph that every peer starts from.
        self.input_nodes = [f"bench_in{i}" for i in range(len(self.feeds))]
        self.output_nodes = [f"bench_out{i}" for i in range(len(self.fetches))]

    @functools.cached_property
    def digest(self) -> str:
        """Covers all that a conversion depends on, which the values of the inputs are not part of."""
        types = [(x.dtype.str, x.shape) for x in self.inputs]
        key = hashlib.sha256(repr((self.feeds, self.fetches, self.signature, self.tags, types)).encode())
        for file in sorted(filter(Path.is_file, [self.model, *self.model.rglob("*")])):
            key.update(file_digest(file).encode())
        return key.hexdigest()


def file_digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
