"""fields.py FILE

Prints each field of a binary CostGraphDef after the numbers that lead to it.
"""

import io
import sys
from pathlib import Path

MESSAGES = {"1", "1.4", "1.5", "1.5.3", "1.5.3.2"}


def varint(stream):
    value = shift = 0
    while True:
        byte = stream.read(1)[0]
        value |= (byte & 127) << shift
        shift += 7
        if byte < 128:
            return value - (value >> 63 << 64)


def show(data, prefix):
    stream = io.BytesIO(data)
    while stream.tell() < len(data):
        tag, value = varint(stream), varint(stream)
        path = f"{prefix}{tag >> 3}"
        if path in MESSAGES:
            show(stream.read(value), path + ".")
        else:
            print(path, stream.read(value).decode() if tag & 7 == 2 else value)


show(Path(sys.argv[1]).read_bytes(), "")
