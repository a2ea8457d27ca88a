"""alter_index.py FILE snappy | alter_index.py FILE inflate | alter_index.py FILE garble COMMAND...

Rewrites a checkpoint's index of one data block, with valid checksums. `snappy` compresses it. `inflate` also makes the
compressed block claim 4 GiB. `garble` changes one byte after another, and checks each time that COMMAND either succeeds
or refuses.
"""

import struct
import subprocess
import sys
from pathlib import Path


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def block(content, compression=0):
    content += bytes([compression])
    crc = 0xFFFFFFFF
    for byte in content:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0x82F63B78 if crc & 1 else 0)
    crc ^= 0xFFFFFFFF
    return content + struct.pack("<I", ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF)


def snappy(data, size):
    """Cycles through the three kinds of copy, and the two kinds of literal."""
    output, position, step = varint(size), 0, 0
    while position < len(data):
        step += 1
        source = data.rfind(data[position : position + 4], 0, position + 3) if position + 4 <= len(data) else -1
        if source < 0:
            output += (b"\0" if step % 2 else bytes([60 << 2, 0])) + data[position : position + 1]
            position += 1
            continue
        distance = position - source
        copies = [
            bytes([distance >> 8 << 5 | 1, distance & 255]),
            struct.pack("<BH", 3 << 2 | 2, distance),
            struct.pack("<BI", 3 << 2 | 3, distance),
        ]
        output += copies[step % 3]
        position += 4
    return output


def table(data, compression=0):
    handle = varint(0) + varint(len(data))
    index = bytes([0, 1, len(handle), 255]) + handle + struct.pack("<II", 0, 1)
    footer = b"\0\0" + varint(len(data) + 5) + varint(len(index))
    return block(data, compression) + block(index) + footer.ljust(40, b"\0") + original[-8:]


path = Path(sys.argv[1])
original = path.read_bytes()
# The footer starts with the offset of the block after the data, which takes two bytes here.
content = original[: (original[-48] & 127 | original[-47] << 7) - 5]
if sys.argv[2] != "garble":
    path.write_bytes(table(snappy(content, 2**32 - 1 if sys.argv[2] == "inflate" else len(content)), 1))
    sys.exit()
for offset in range(0, len(content), 5):
    path.write_bytes(table(content[:offset] + bytes([content[offset] ^ 0x7F]) + content[offset + 1 :]))
    result = subprocess.run(sys.argv[3:], capture_output=True, check=False)
    assert result.returncode in (0, 1), (offset, result)
