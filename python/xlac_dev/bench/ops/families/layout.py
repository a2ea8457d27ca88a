"""Ops that move elements to places that do not depend on data."""

import tensorflow as tf

from ..cases import Cases, case, root
from ..inputs import N, fed, integers, normal


def shapes(s: int) -> Cases:
    x, n = normal(s, 112, 112, 32), root(512, s, 2)
    yield case("Transpose", normal(n, n), [1, 0])
    yield case("Transpose_to_nchw", x, [0, 3, 1, 2])
    yield case("Transpose_to_nhwc", normal(s, 32, 112, 112), [0, 2, 3, 1])
    yield case("Transpose_rgb", normal(s, 224, 224, 3), [0, 3, 1, 2])
    yield case("Transpose_heads", normal(s * 4, 128, 12, 64), [0, 2, 1, 3])
    yield case("Transpose_u8", integers(0, 256, s, 480, 640, 3, dtype="u1"), [0, 2, 1, 3])
    yield case("ConjugateTranspose", normal(n, n // 2, dtype="c8"), [1, 0])
    yield case("BroadcastTo", normal(s * 2000, 1), [s * 2000, 200])
    yield case("Tile", normal(s * 200, 100), [4, 5])
    yield case("Tile_short", normal(s * 50_000, 1), [1, 3])
    yield case("Fill", [s * 2 * N], fed(1))
    yield case("LinSpace", fed(0), fed(1), s * N)
    yield case("Range", 0, fed(s * N, "i4"), 1)


def slices(s: int) -> Cases:
    x, photo = normal(s, 112, 112, 32), integers(0, 256, s, 480, 640, 3, dtype="u1")
    yield case("Slice", x, [0, 4, 4, 0], [s, 104, 104, 32])
    yield case("Split", 3, x, 4)
    yield case("SplitV", normal(s * 4000, 85), [4, 1, 80], 1, 3)
    yield case("Unpack", normal(s * 50_000, 4), 4, axis=1)
    yield case("Reverse", x, [False, False, True, False])
    yield case("ReverseV2_mirror", photo, [2])
    yield case("ReverseV2_channels", normal(s, 224, 224, 3), [3])
    yield case("ReverseSequence", normal(s * 16, 100, 128), integers(1, 101, s * 16), 1)
    window = [0, 0, 0, 0], [s, 112, 112, 32], [1, 2, 2, 1]
    yield case("StridedSlice", x, *window)
    yield case("StridedSlice_channel", photo, [0, 0, 0, 1], [s, 480, 640, 2], [1, 1, 1, 1])
    yield case("TensorStridedSliceUpdate", x, *window, normal(s, 56, 56, 32))
    yield case("StridedSliceGrad", [s, 112, 112, 32], *window, normal(s, 56, 56, 32))


def joins(s: int) -> Cases:
    x, rgb, margins = normal(s, 112, 112, 32), normal(s, 224, 224, 3), [[0, 0], [3, 3], [3, 3], [0, 0]]
    yield case("Concat", 0, [normal(s * 1000, 128) for _ in range(3)])
    yield case("ConcatV2", [normal(s, 56, 56, 32) for _ in range(4)], 3)
    yield case("ConcatV2_many", [normal(s * 256, 16) for _ in range(50)], 1)
    yield case("Pack", [normal(s * 50_000) for _ in range(4)], axis=1)
    yield case("Roll", x, [3, 3], [1, 2])
    yield case("Roll_last", normal(s * 500, 512), 256, 1)
    yield case("Pad", x, margins)
    yield case("PadV2", rgb, margins, 1.0)
    yield case("MirrorPad", x, margins, "REFLECT")
    yield case("MirrorPad_rgb", rgb, margins, "SYMMETRIC")
    yield case("MirrorPadGrad", x, margins, "REFLECT")
    yield case("SpaceToDepth", rgb, 2)
    yield case("DepthToSpace", x, 2)
    yield case("DepthToSpace_rgb", normal(s, 112, 112, 27), 3)
    yield case("SpaceToBatch", x, [[2, 2], [2, 2]], 2)
    yield case("SpaceToBatchND", x, [2, 2], [[2, 2], [2, 2]])
    yield case("BatchToSpace", normal(s * 4, 56, 56, 32), [[1, 1], [1, 1]], 2)
    yield case("BatchToSpaceND", normal(s * 4, 56, 56, 32), [2, 2], [[1, 1], [1, 1]])


def diagonals(s: int) -> Cases:
    n, matrices, diagonal = root(512, s, 2), normal(s * 1000, 16, 16), normal(s * 1000, 16)
    yield case("Diag", normal(n))
    yield case("DiagPart", normal(2 * n, 2 * n))
    yield case("MatrixDiag", diagonal)
    yield case("MatrixDiagPart", matrices)
    yield case("MatrixSetDiag", matrices, diagonal)
    for version in ("V2", "V3"):
        yield case(f"MatrixDiag{version}", normal(s * 1000, 3, 16), [-1, 1], -1, -1, 0.0)
        yield case(f"MatrixDiagPart{version}", matrices, [-1, 1], 0.0)
        yield case(f"MatrixSetDiag{version}", matrices, diagonal, 0)
    yield case("MatrixBandPart", normal(s * 12, 128, 128), -1, 0)
    yield case("OneHot", integers(0, 1000, s * 256), 1000, 1.0, 0.0)
    yield case("OneHot_short", integers(0, 10, s * 20_000), 10, 1.0, 0.0)
    yield case("UnravelIndex", integers(0, 10**6, s * 20_000), [100, 100, 100])
    yield case("ParallelConcat", [normal(1, s * 50_000) for _ in range(4)], tf.TensorShape([4, s * 50_000]))


def cases(s: int) -> Cases:
    for group in (shapes, slices, joins, diagonals):
        yield from group(s)
