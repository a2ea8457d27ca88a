"""Compiles small graphs once for ranges of sizes, and compares them with TensorFlow at every size.

A file of cases imports `case`, `main` and `tf` from here, decorates functions with `case`, and calls `main`:

    @case("f32[n,3]", "i32[m] in 0..n-1", n="1..6", m="0..4")
    def gather(x, indices):
        return tf.gather(x, indices)

The types `text`, `unicode`, `integer` and `decimal` are strings, drawn from the pieces in TEXTS.
Floats are normal unless a feed gives a range, whose ends may use the sizes. Where TensorFlow raises an error, the
model must give a status. The workspace and the outputs start as NaNs, and each input and output ends at a page that
cannot be touched. Arguments choose cases by name.
"""

import ctypes
import itertools
import math
import mmap
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

# Runs that are meant to fail would fill the log.
os.environ["TF_CPP_MIN_LOG_LEVEL"] = "3"
import tensorflow as tf

TYPES = {"f16": np.float16, "f32": np.float32, "f64": np.float64, "c64": np.complex64, "bool": np.bool_}
TYPES |= {"i8": np.int8, "u8": np.uint8, "i32": np.int32, "i64": np.int64, "c128": np.complex128}
WORDS = [b"a", b"B", b"ab", b"Hello", b" ", b"  ", b"\t", b"\n", b",", b"::", b":", b"!", b"7", b"\0", b"\xc3\x89"]
LETTERS = [*(letter.encode() for letter in "aZ ßİΣΑΐ€𐐀\x1f\ufffd"), b"\x80", b"\xe2\x82", b"\xff", b"\xed\xa0\x80"]
# The pieces of a string, and how few and how many it has.
TEXTS = {
    "text": (WORDS, 0, 6),
    "unicode": (LETTERS, 0, 5),
    "integer": ([b"0", b"1", b"23", b"7", b"456", b"9", b"88", b"5", b"40", b"-", b" "], 1, 3),
    "decimal": ([b"0", b"1", b"23", b"7", b"456", b"9", b"16777217", b"5", b"40", b".", b"e", b"-"], 1, 3),
}
TYPES |= dict.fromkeys(TEXTS, tf.string)
MOST_RUNS = 40
CASES = {}


def case(*feeds, options="", runs=1, **sizes):
    """Each combination of sizes is tried with `runs` sets of values. `options` go to xlac."""

    def register(function):
        CASES[function.__name__] = (function, [Feed(feed) for feed in feeds], sizes, options.split(), runs)
        return function

    return register


class Feed:
    def __init__(self, text):
        name, dims, self.least, self.most = re.fullmatch(r"(\w+)\[(.*)\](?: in (.+)\.\.(.+))?", text).groups()
        self.dtype, self.dims = TYPES[name], [dim for dim in dims.split(",") if dim]
        self.pieces = TEXTS.get(name)

    def draw(self, generator, sizes):
        shape = [int(sizes.get(dim, dim)) for dim in self.dims]
        if self.pieces:
            pieces, least, most = self.pieces
            counts = generator.randint(least, most + 1, math.prod(shape))
            texts = [b"".join(pieces[i] for i in generator.randint(0, len(pieces), count)) for count in counts]
            return np.array(texts, object).reshape(shape)
        if np.issubdtype(self.dtype, np.complexfloating):
            return (generator.randn(*shape) + 1j * generator.randn(*shape)).astype(self.dtype)
        is_float = np.issubdtype(self.dtype, np.floating)
        if is_float and not self.least:
            return np.asarray(generator.standard_normal(shape), self.dtype)
        default = ("0", "1") if self.dtype is np.bool_ else ("0", "9")
        least, most = (eval(end, {}, sizes) for end in ((self.least, self.most) if self.least else default))
        if is_float:
            return np.asarray(generator.uniform(least, most, shape), self.dtype)
        return np.asarray(generator.randint(least, max(least, most) + 1, shape), self.dtype)


def guarded(size):
    """Bytes of 0xff, after which nothing can be read or written."""
    length = -(-size // mmap.PAGESIZE) * mmap.PAGESIZE
    memory = np.frombuffer(mmap.mmap(-1, length + mmap.PAGESIZE), np.uint8)
    memory[:length] = 0xFF
    ctypes.CDLL(None).mprotect(ctypes.c_void_p(memory.ctypes.data + length), ctypes.c_size_t(mmap.PAGESIZE), 0)
    return memory[length - size : length + 1]


def words(*items):
    """An array of pointers, or a struct whose members are as wide as one."""
    return np.array([item.ctypes.data if isinstance(item, np.ndarray) else item for item in items], np.uint64)


def address(array):
    return ctypes.c_void_p(array.ctypes.data)


def place(data):
    buffer = guarded(len(data))
    buffer[:-1] = np.frombuffer(data, np.uint8)
    return buffer


def count_bytes(x):
    return 16 * x.size if x.dtype == object else x.nbytes


class Model:
    def __init__(self, library):
        self.code = ctypes.CDLL(str(library))
        self.code.model_workspace_bytes.restype = self.code.model_state_bytes.restype = ctypes.c_size_t
        self.code.model_error.restype = ctypes.c_char_p
        self.state = guarded(self.code.model_state_bytes())
        context = words(0, 0, self.state, 0, 0, 0)
        assert self.code.model_init(address(context)) == 0

    def run(self, sizes, inputs, output_bytes, rank):
        """Returns the message of a failure, or else the shapes and the bytes of the outputs."""
        # The strings of the outputs point into these.
        self.memory = [[place(text) for text in x.flat] if x.dtype == object else [] for x in inputs]
        buffers = [
            place((words(*(word for text in texts for word in (text, text.size - 1))) if texts else x).tobytes())
            for x, texts in zip(inputs, self.memory, strict=True)
        ]
        outputs = [guarded(size) for size in output_bytes]
        workspace = guarded(self.code.model_workspace_bytes(1))
        self.memory.append(workspace)
        given, shapes = np.array(sizes, np.int64), np.full(rank, -1, np.int64)
        extras = words(24, given, shapes)
        arguments = words(*buffers), words(*outputs), words(workspace, workspace.size - 1, self.state, 0, 0, extras)
        if status := self.code.model_run(*map(address, arguments)):
            return self.code.model_error(status).decode()
        return shapes.tolist(), [output[:-1] for output in outputs]


def choose_sizes(ranges):
    """All combinations if they are few; otherwise the corners, and some others."""
    spans = [range(int(least), int(most) + 1) for least, most in (text.split("..") for text in ranges.values())]
    if math.prod(map(len, spans)) <= MOST_RUNS:
        return list(itertools.product(*spans))
    generator = random.Random(0)
    others = [tuple(map(generator.choice, spans)) for _ in range(MOST_RUNS)]
    return [*itertools.product(*((span[0], span[-1]) for span in spans)), *others][:MOST_RUNS]


def find_difference(result, expected):
    if isinstance(result, str):
        return f"the status '{result}'"
    shapes, outputs = result
    if shapes != [size for y in expected for size in y.shape]:
        return f"the shapes {shapes}, not {[y.shape for y in expected]}"
    for number, (output, y) in enumerate(zip(outputs, expected, strict=True)):
        if y.dtype == object:
            texts = [ctypes.string_at(*pair) for pair in output.view(np.uint64).reshape(-1, 2).tolist()]
            if texts != list(y.flat):
                return f"{texts[:12]} in output {number}, not {list(y.flat)[:12]}"
            continue
        got = output.view(y.dtype).reshape(y.shape)
        tolerance = 0 if y.dtype.kind not in "fc" else 1e-2 if y.dtype == np.float16 else 1e-4
        scale = np.abs(y[np.isfinite(y)]).max(initial=0) if tolerance else 0
        if not np.allclose(got, y, rtol=0, atol=tolerance * scale, equal_nan=True):
            return f"{got.ravel()[:12]} in output {number}, not {y.ravel()[:12]}"
    return None


def check(name, folder):
    """Returns what went wrong, if anything."""
    function, feeds, ranges, options, runs = CASES[name]
    with tf.Graph().as_default() as graph:
        inputs = [
            tf.compat.v1.placeholder(feed.dtype, [None if dim in ranges else int(dim) for dim in feed.dims], f"x{i}")
            for i, feed in enumerate(feeds)
        ]
        outputs = [tf.identity(y, f"y{i}") for i, y in enumerate(tf.nest.flatten(function(*inputs)))]
    path, library = folder / f"{name}.pb", folder / f"{name}.so"
    path.write_bytes(graph.as_graph_def().SerializeToString())
    command = ["xlac", str(path), "--name", "model", "-o", str(library), *options]
    command += [f"--size={size}={span}" for size, span in ranges.items()]
    command += [f"--feed=x{i}" + ("=" + ",".join(feed.dims) if feed.dims else "") for i, feed in enumerate(feeds)]
    command += [f"--fetch=y{i}" for i in range(len(outputs))]
    if (process := subprocess.run(command, capture_output=True, text=True)).returncode:
        return process.stderr.strip()[:600]

    model, generator, successes = Model(library), np.random.RandomState(0), 0
    config = tf.compat.v1.ConfigProto()
    config.graph_options.rewrite_options.disable_meta_optimizer = True
    with tf.compat.v1.Session(graph=graph, config=config) as session:
        for sizes in choose_sizes(ranges) * runs:
            named = dict(zip(ranges, sizes, strict=True))
            values = [feed.draw(generator, named) for feed in feeds]
            try:
                results = session.run(outputs, dict(zip(inputs, values, strict=True)))
                expected = [np.asarray(y, object if isinstance(y, bytes) else None) for y in results]
            except tf.errors.OpError as error:
                if not isinstance(model.run(sizes, values, [1 << 20] * len(outputs), 256), str):
                    return f"at {named} it succeeds, but TensorFlow says: {error.message[-200:]}"
                continue
            result = model.run(sizes, values, list(map(count_bytes, expected)), sum(y.ndim for y in expected))
            if difference := find_difference(result, expected):
                return f"at {named} it gives {difference}"
            successes += 1
    return None if successes else "TensorFlow fails at every size"


def main():
    tf.get_logger().setLevel("FATAL")
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or CASES:
            print(f"{name}: ", end="", flush=True)
            problem = check(name, Path(folder))
            print(problem or "right")
            failures += problem is not None
    sys.exit(failures > 0)
