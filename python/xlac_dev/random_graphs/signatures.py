"""The signatures of the supported ops, from the tables that the registry prints into docs/reference/ops.md."""

import re
from dataclasses import dataclass

from .. import ROOT
from .dtypes import ANY, SETS, DType


@dataclass
class Signature:
    inputs: list[tuple[str, bool]]
    """For each input, the attribute that holds its type, or "", and whether it is any number of tensors."""
    types: dict[str, tuple[DType, ...]]
    count: str
    """The attribute that counts the tensors of such an input."""


def parse(inputs: str, attributes: str) -> Signature:
    types = {
        name: tuple(t for t in ANY if any(t in SETS[word] for word in words.split()))
        for name, words in re.findall(r"(\w+)\??: \{(.*?)\}", attributes)
    }
    found = re.findall(r"\w+: (\{.*?\}|[\w ]+)(?:\[.*?\])?(\.\.\.)?", inputs)
    count = re.search(r"(\w+): count", attributes)
    return Signature([(t if t in types else "", bool(many)) for t, many in found], types, count[1] if count else "")


def read_signatures() -> dict[str, Signature]:
    tables = (ROOT / "docs/reference/ops.md").read_text().partition("\n## Tables\n")[2]
    rows = [line.split("|")[1:4] for line in tables.splitlines() if line.startswith("| ") and line[:5] != "| Op "]
    return {op.strip(): parse(inputs, attributes) for ops, inputs, attributes in rows for op in ops.split(",")}


SIGNATURES = read_signatures()


def types_of(op: str, attribute: str = "T") -> tuple[DType, ...]:
    return SIGNATURES[op].types[attribute]
