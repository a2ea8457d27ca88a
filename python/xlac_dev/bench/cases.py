"""A case is a folder with a model, its inputs and the outputs that TensorFlow computes for them."""

import functools
import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..gpu import check
from ..gpu.device import Array


class Case:
    def __init__(self, folder: Path) -> None:
        spec = json.loads((folder / "case.json").read_text())
        self.folder = folder
        self.name = f"{folder.parent.name}/{folder.name}"
        self.model: Path = folder / spec["model"]
        self.feeds: list[str] = [feed["name"] for feed in spec["feeds"]]
        self.fetches: list[str] = [fetch["name"] for fetch in spec["fetches"]]
        self.input_files: list[Path] = [folder / feed["file"] for feed in spec["feeds"]]
        self.output_files: list[Path] = [folder / fetch["file"] for fetch in spec["fetches"]]
        self.tolerance: float = spec["tolerance"]
        self.signature: str | None = spec.get("signature")
        tags = spec.get("tags_set")
        self.tags: list[str] | None = tags.split(",") if isinstance(tags, str) else tags
        # What the feeds and fetches are called in the frozen graph that every peer starts from.
        self.input_nodes = [f"bench_in{i}" for i in range(len(self.feeds))]
        self.output_nodes = [f"bench_out{i}" for i in range(len(self.fetches))]

    @functools.cached_property
    def inputs(self) -> list[Array]:
        return [np.load(file) for file in self.input_files]

    @functools.cached_property
    def expected(self) -> list[Array]:
        return [np.load(file) for file in self.output_files]

    @functools.cached_property
    def digest(self) -> str:
        """Covers all that a conversion depends on, which the values of the inputs are not part of."""
        types = [(x.dtype.str, x.shape) for x in self.inputs]
        key = hashlib.sha256(repr((self.feeds, self.fetches, self.signature, self.tags, types)).encode())
        for file in sorted(filter(Path.is_file, [self.model, *self.model.rglob("*")])):
            key.update(file_digest(file).encode())
        return key.hexdigest()

    def xlac_arguments(self) -> list[str]:
        return [
            str(self.model),
            *([f"--signature={self.signature}"] if self.signature else []),
            *([f"--tags={','.join(self.tags)}"] if self.tags else []),
            *(f"--feed={name}={file}" for name, file in zip(self.feeds, self.input_files, strict=True)),
            *(f"--fetch={name}" for name in self.fetches),
        ]

    def mismatch(self, outputs: Sequence[Array]) -> str | None:
        return check.mismatch(outputs, self.expected, self.tolerance, per_element=False)


def file_digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
