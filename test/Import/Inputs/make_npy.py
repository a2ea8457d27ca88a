"""Writes the .npy files that npy.test reads into the current folder."""

import struct
from pathlib import Path


def write(name, descr, shape, data, *, fortran=False, version=1):
    header = f"{{'descr': {descr!r}, 'fortran_order': {fortran}, 'shape': {shape}, }}"
    length_format = "<H" if version == 1 else "<I"
    header += " " * (-(9 + struct.calcsize(length_format) + len(header)) % 64) + "\n"
    start = b"\x93NUMPY" + bytes([version, 0]) + struct.pack(length_format, len(header))
    Path(f"{name}.npy").write_bytes(start + header.encode() + data)


write("plain", "<f4", (2,), struct.pack("<2f", 1.5, -2))
write("scalar", "<f8", (), struct.pack("<d", 0.1), version=2)
write("fortran", "<i2", (2, 3, 2), struct.pack("<12h", 0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11), fortran=True)
write("big", ">i4", (2,), struct.pack(">2i", 1, -2), version=3)
write("complex", ">c8", (1,), struct.pack(">2f", 1, -2))
write("wide", ">c16", (1,), struct.pack(">2d", 1e300, -0.1))
write("half", "<f2", (1,), struct.pack("<e", 0.5))
write("bool", "|b1", (2,), b"\0\7")
write("empty", "|u1", (0, 3), b"")
write("python2", "<u8", "(1L, 1L)", b"\xff" * 8)

write("short", "<f4", (3,), bytes(8))
write("strings", "<U3", (1,), bytes(12))
write("records", [("a", "<f4")], (1,), bytes(4))
write("huge", "<f4", (2**40, 2**40), b"")
write("future", "<f4", (), bytes(4), version=4)
write("damaged", "<f4", "(2, x)", b"")
Path("cut.npy").write_bytes(Path("plain.npy").read_bytes()[:20])
Path("text.npy").write_text("1 2 3")
