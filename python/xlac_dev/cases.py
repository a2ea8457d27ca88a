"""Reads and writes cases: folders with a model, its inputs, the expected outputs, and a case.json that lists them."""

import functools
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from .compare import Array, mismatch

CASE_FILE = "case.json"


class Case:
    def __init__(self, folder: Path) -> None:
        spec = json.loads((folder / CASE_FILE).read_text())
        self.folder = folder
        self.name = f"{folder.parent.name}/{folder.name}"
        self.model: Path = folder / spec["model"]
        self.feeds: list[str] = [feed["name"] for feed in spec["feeds"]]
        self.fetches: list[str] = [fetch["name"] for fetch in spec["fetches"]]
        self.input_files: list[Path] = [folder / feed["file"] for feed in spec["feeds"]]
        self.output_files: list[Path] = [folder / fetch["file"] for fetch in spec["fetches"]]
        # These two are the arguments of `relative_difference`.
        self.tolerance: float = spec["tolerance"]
        self.per_element: bool = spec.get("per_element", False)
        # These two select from a SavedModel.
        self.signature: str | None = spec.get("signature")
        tags = spec.get("tags_set")
        self.tags: list[str] | None = tags.split(",") if isinstance(tags, str) else tags
        # Whether the model has so much work that it must use all the threads it is given.
        self.parallel: bool = spec.get("parallel", False)
        # The values of --precision that change none of its results.
        self.precisions: list[str] = spec.get("precisions", [])
        self.has_strings: bool = spec.get("strings", False)
        self.bound: int | None = spec.get("bound")
        # The ranges of named sizes, such as "1..8", and the shapes of the feeds that have them, such as "batch,3".
        self.ranges: dict[str, str] = spec.get("sizes", {})
        self.shapes: dict[str, str] = {
            feed["name"]: feed["shape"] for feed in spec["feeds"] if self.ranges and "shape" in feed
        }

    @functools.cached_property
    def inputs(self) -> list[Array]:
        return [np.load(file) for file in self.input_files]

    @functools.cached_property
    def expected(self) -> list[Array]:
        return [np.load(file) for file in self.output_files]

    @property
    def sizes(self) -> list[int]:
        """What the inputs have for each of `ranges`."""
        found: dict[str, int] = {}
        for name, x in zip(self.feeds, self.inputs, strict=True):
            found.update(zip(self.shapes.get(name, "").split(","), x.shape, strict=False))
        return [found[name] for name in self.ranges]

    def xlac_arguments(self, with_ranges: bool = False) -> list[str]:
        """Without the ranges, they are for exactly the sizes of the inputs."""
        shapes = self.shapes if with_ranges else {}
        files = zip(self.feeds, self.input_files, strict=True)
        return [
            str(self.model),
            *([f"--signature={self.signature}"] if self.signature else []),
            *([f"--tags={','.join(self.tags)}"] if self.tags else []),
            *([f"--bound={self.bound}"] if self.bound else []),
            *(f"--size={name}={span}" for name, span in self.ranges.items() if with_ranges),
            *(f"--feed={name}={shapes.get(name, file)}" for name, file in files),
            *(f"--fetch={name}" for name in self.fetches),
        ]

    def mismatch(self, outputs: Sequence[Array]) -> str | None:
        return mismatch(outputs, self.expected, self.tolerance, self.per_element)


def find_case_folders(root: Path) -> list[Path]:
    return sorted(file.parent for file in root.resolve().rglob(CASE_FILE))


def describe_case(
    model: str, feeds: Sequence[str], fetches: Sequence[str], shapes: Sequence[str] = (), **fields: object
) -> str:
    """The text of a case.json whose tensors are in the files in0.npy, in1.npy, out0.npy and so on."""
    inputs = [{"name": name, "file": f"in{i}.npy"} for i, name in enumerate(feeds)]
    for feed, shape in zip(inputs, shapes, strict=False):
        if shape:
            feed["shape"] = shape
    spec = {
        "model": model,
        "feeds": inputs,
        "fetches": [{"name": name, "file": f"out{i}.npy"} for i, name in enumerate(fetches)],
        **fields,
    }
    lines = ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in spec.items())
    return f"{{\n{lines}\n}}\n"


def write_case(
    folder: Path,
    model: bytes,
    feeds: Sequence[tuple[str, Array]],
    fetches: Sequence[tuple[str, Array]],
    shapes: Sequence[str] = (),
    model_file: str = "model.pb",
    **fields: object,
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / model_file).write_bytes(model)
    for prefix, tensors in ("in", feeds), ("out", fetches):
        for i, (_, value) in enumerate(tensors):
            np.save(folder / f"{prefix}{i}.npy", value.copy(order="C"))
    # This file is written last, since it marks the folder as complete.
    text = describe_case(model_file, [name for name, _ in feeds], [name for name, _ in fetches], shapes, **fields)
    (folder / CASE_FILE).write_text(text)
