"""Holds the decompositions of hard matrices to their definitions, and their values to NumPy's.

Each error is in units of the type's epsilon times the norm of the matrix.
"""

import argparse
import subprocess
import sys
from pathlib import Path

import numpy as np

TYPES = {"float32": "DT_FLOAT", "float64": "DT_DOUBLE", "complex64": "DT_COMPLEX64", "complex128": "DT_COMPLEX128"}
GRAPH = """
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: TYPE } } }
node { name: "h" op: "Placeholder" attr { key: "dtype" value { type: TYPE } } }
node { name: "qr" op: "Qr" input: "x" }
node { name: "svd" op: "Svd" input: "x" attr { key: "full_matrices" value { b: true } } }
node { name: "eig" op: "SelfAdjointEigV2" input: "h" }
"""
FETCHES = ["qr:0", "qr:1", "svd:0", "svd:1", "svd:2", "eig:0", "eig:1"]


def adjoint(x):
    return x.conj().swapaxes(-1, -2)


def hard_matrices(dtype, rows, columns):
    generator, limits = np.random.default_rng(0), np.finfo(dtype)

    def normal(*shape):
        imaginary = 1j * generator.standard_normal(shape) if np.dtype(dtype).kind == "c" else 0
        return generator.standard_normal(shape) + imaginary

    def with_values(values):
        basis = np.linalg.qr(normal(rows, count))[0]
        return basis * values @ adjoint(basis if rows == columns else np.linalg.qr(normal(columns, count))[0])

    count = min(rows, columns)
    return {
        "normal": normal(rows, columns),
        "zero": np.zeros((rows, columns)),
        "ones": np.ones((rows, columns)),
        "identity": np.eye(rows, columns),
        "neighbours": np.eye(rows, columns, 1) + np.eye(rows, columns, -1),
        "rank two": normal(rows, 2) @ normal(2, columns),
        "zero columns": normal(rows, columns) * (np.arange(columns) % 3 == 1),
        "repeated": with_values(np.arange(count) % 2 * 2 - 1),
        "clustered": with_values(1 + limits.eps * np.arange(count)),
        "graded": with_values(np.geomspace(1, limits.eps**2, count)),
        "graded rows": normal(rows, columns) * np.geomspace(limits.tiny**0.7, 1, rows)[:, None],
        "hilbert": 1 / np.add.outer(np.arange(rows), np.arange(columns) + 1),
        "huge": normal(rows, columns) * (limits.max / 1024),
        "tiny": normal(rows, columns) * (limits.tiny / limits.eps),
    }


def errors(x, h, outputs):
    """Of one matrix, and of the lower triangle of another."""
    x, h, q, r, s, u, v, e, w = (each.astype(np.complex128) for each in (x, h, *outputs))
    h = np.tril(h, -1) + adjoint(np.tril(h, -1)) + np.diag(h.diagonal().real)
    norm, spread = (np.linalg.norm(each, 2) or 1 for each in (x, h))
    return {
        "q r": (q @ r - x) / norm,
        "r": np.tril(r, -1) / norm,
        "singular values": (s - np.linalg.svd(x, compute_uv=False)) / norm,
        "u s v": (u[:, : s.size] * s @ adjoint(v[:, : s.size]) - x) / norm,
        "eigenvalues": (e - np.linalg.eigvalsh(h)) / spread,
        "w e w": (w * e @ adjoint(w) - h) / spread,
    } | {name: adjoint(y) @ y - np.eye(y.shape[1]) for name, y in {"q": q, "u": u, "v": v, "w": w}.items()}


def check(folder, dtype, rows, columns, options):
    """Returns whether all is well."""
    wide, square = hard_matrices(dtype, rows, columns), hard_matrices(dtype, rows, rows)
    x, h = (np.array(list(each.values()), dtype) for each in (wide, square))
    spoilt = x[:2].copy()
    spoilt[:, -1, 0] = np.nan, np.inf
    np.save(folder / "x.npy", np.concatenate([x, spoilt]))
    np.save(folder / "h.npy", h)
    (folder / "graph.pbtxt").write_text(GRAPH.replace("TYPE", TYPES[dtype]))
    command = ["xlac", "run", "graph.pbtxt", "--feed=x=x.npy", "--feed=h=h.npy", "--out-dir=.", *options]
    subprocess.run([*command, *(f"--fetch={name}" for name in FETCHES)], cwd=folder, check=True, stdout=subprocess.PIPE)
    outputs = [np.load(folder / f"out{i}.npy") for i in range(len(FETCHES))]

    is_right = all(np.isnan(factor[-2:]).all() for factor in outputs[2:5])
    allowed, largest = 8 * np.sqrt(max(rows, columns)), {}
    for i, matrix in enumerate(wide):
        for name, error in errors(x[i], h[i], [output[i] for output in outputs]).items():
            units = np.abs(error).max() / np.finfo(dtype).eps
            largest[name] = max(largest.get(name, 0), round(float(units), 1))
            if not units <= allowed:
                print(f"{matrix}: {name} is {units:.1f} units off")
                is_right = False
    print(f"{dtype} {rows}x{columns}: {largest}")
    return is_right


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("--cases", nargs="+", default=["float32,33,20", "complex128,7,12"], metavar="TYPE,ROWS,COLUMNS")
arguments, options = parser.parse_known_args()
arguments.folder.mkdir(exist_ok=True)
cases = [case.split(",") for case in arguments.cases]
results = [check(arguments.folder, dtype, int(rows), int(columns), options) for dtype, rows, columns in cases]
sys.exit(not all(results))
