"""The signatures of the supported TensorFlow ops, which xlac-opt prints from the op registry as JSON."""

import functools
import json
import subprocess
from dataclasses import dataclass
from typing import Any

from .dtypes import ANY, STRING, DType

COMMAND = ("xlac-opt", "--print-supported-ops=format=json", "/dev/null", "-o", "/dev/null")
FORMAT_VERSION = 1


@dataclass
class Signature:
    inputs: list[tuple[str, bool]]
    """For each input, the attribute that holds its type, or "", and whether it is any number of tensors."""
    types: dict[str, tuple[DType, ...]]
    """For each attribute that is a type, those of its values that the generator can make."""
    count: str
    """The attribute that counts the tensors of a variadic input, or ""."""
    for_strings: set[str]
    """The attributes among `types` that may also be the type of strings."""


def parse(op: dict[str, Any]) -> Signature:
    attributes = op["attributes"]
    types = {a["name"]: tuple(t for t in ANY if t.name in a["types"]) for a in attributes if a["kind"] == "type"}
    inputs = [(x["type_attribute"] if x["type_attribute"] in types else "", x["variadic"]) for x in op["inputs"]]
    count = next((a["name"] for a in attributes if a["kind"] == "count"), "")
    for_strings = {a["name"] for a in attributes if a["name"] in types and STRING.name in a["types"]}
    return Signature(inputs, types, count, for_strings)


@functools.cache
def signatures() -> dict[str, Signature]:
    try:
        registry = json.loads(subprocess.check_output(COMMAND))
    except (OSError, subprocess.CalledProcessError) as error:
        raise SystemExit(f"the generator needs a working xlac-opt on the path: {error}") from None
    if registry["version"] != FORMAT_VERSION:
        raise SystemExit(f"xlac-opt lists its ops in version {registry['version']} of the format, not {FORMAT_VERSION}")
    # TensorFlow's ops have capitals. The others are StableHLO's, which only an XlaCallModule holds.
    return {op["name"]: parse(op) for op in registry["ops"] if not op["name"][0].islower()}


def types_of(op: str, attribute: str = "T") -> tuple[DType, ...]:
    return signatures()[op].types[attribute]
