"""Writes a binary GraphDef without TensorFlow, which would need minutes for half a million nodes."""

import struct
from collections.abc import Sequence

FLOAT, INT32 = 1, 3


def varint(number: int) -> bytes:
    result = bytearray()
    while number > 0x7F:
        result.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes([*result, number])


def field(number: int, value: int | str | bytes) -> bytes:
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    data = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(data)) + data


def shape_proto(shape: Sequence[int]) -> bytes:
    return b"".join(field(2, field(1, size)) for size in shape)


def type_attribute(dtype: int) -> bytes:
    return field(6, dtype)


class Graph:
    """Each method adds a node and returns its name. An attribute is an encoded AttrValue."""

    def __init__(self) -> None:
        self.nodes: list[bytes] = []

    def node(self, op: str, *inputs: str, **attributes: bytes) -> str:
        name = f"n{len(self.nodes)}"
        parts = [field(1, name), field(2, op), *(field(3, source) for source in inputs)]
        parts += [field(5, field(1, key) + field(2, value)) for key, value in attributes.items()]
        self.nodes.append(field(1, b"".join(parts)))
        return name

    def input(self, *shape: int, dtype: int = FLOAT) -> str:
        return self.node("Placeholder", dtype=type_attribute(dtype), shape=field(7, shape_proto(shape)))

    def constant(self, values: Sequence[float], *shape: int, dtype: int = FLOAT) -> str:
        content = struct.pack(f"<{len(values)}{'f' if dtype == FLOAT else 'i'}", *values)
        tensor = field(1, dtype) + field(2, shape_proto(shape)) + field(4, content)
        return self.node("Const", dtype=type_attribute(dtype), value=field(8, tensor))

    def axis(self, number: int) -> str:
        return self.constant([number], dtype=INT32)

    def serialize(self) -> bytes:
        return b"".join(self.nodes) + field(4, field(1, 2000))
