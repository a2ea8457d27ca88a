"""Prints the status and the message that each bad model gets, within 2 GB of address space unless told `unlimited`."""

import resource
import subprocess
import sys
from pathlib import Path

from xlac_dev.graphdef.graph import FLOAT, INT32, INT64, Callee, DataType, Dims, Function, Graph, Node, Tensor
from xlac_dev.graphdef.writer import to_text


def node(name, op, *inputs, **attributes):
    return Node(name, op, inputs, attributes)


def feed(name, *sizes, dtype=FLOAT):
    return node(name, "Placeholder", dtype=dtype, shape=Dims(sizes))


def constant(name, dtype, sizes, content):
    return node(name, "Const", value=Tensor(dtype, sizes, content))


def integers(name, *values):
    return constant(name, INT64, [len(values)], values)


def graph(*nodes, functions=()):
    return to_text(Graph(nodes, functions))


def function(name, *nodes, result="r:output:0"):
    return Function(name, [("a", FLOAT)], nodes, [(result, FLOAT)])


def call(name, callee, source):
    return node(name, "PartitionedCall", source, f=Callee(callee))


def calls(depth, twice):
    def body(callee):
        return [call("h", callee, "a"), call("r", callee, "h:output:0")] if twice else [call("r", callee, "a")]

    functions = [function(f"f{level}", *body(f"f{level + 1}")) for level in range(depth)]
    last = function(f"f{depth}", node("r", "Sin", "a"), result="r:y:0")
    return graph(X, call("y", "f0", "x"), functions=[*functions, last])


def doubling(count):
    steps = [node(f"n{i + 1}", "ConcatV2", f"n{i}", f"n{i}", "axis") for i in range(count)]
    start = constant("n0", FLOAT, [2], [1, 2])
    return graph(start, ZERO, *steps, node("y", "Neg", f"n{count}"))


X = feed("x", 2, 3)
ONE = constant("one", FLOAT, [], [1])
ZERO = constant("axis", INT32, [], [0])
MODELS = {
    "cycle": graph(X, node("a", "AddV2", "x", "y"), node("y", "Neg", "a")),
    "control-cycle": graph(X, node("a", "NoOp", "^y"), node("y", "Neg", "x", "^a")),
    "dangling": graph(node("y", "Neg", "lost")),
    "duplicate": graph(X, node("y", "Neg", "x"), node("y", "Abs", "x")),
    "output": graph(X, node("a", "Neg", "x"), node("y", "Neg", "a:7")),
    "axis": graph(X, integers("a", 2), node("y", "Sum", "x", "a")),
    "types": graph(X, feed("i", 2, 3, dtype=INT32), node("y", "AddV2", "x", "i")),
    "inputs": graph(X, node("y", "MatMul", "x")),
    "negative": graph(feed("x", 2, -5), node("y", "Neg", "x")),
    "overflow": graph(feed("x", 2**62, 8), node("y", "Neg", "x")),
    "reshape": graph(X, integers("s", 2**62, 4, -1), node("y", "Reshape", "x", "s")),
    "bytes": graph(constant("c", FLOAT, [1000], b"abcd"), node("y", "Neg", "c")),
    "fill": graph(integers("s", 500000, 500000), ONE, node("y", "Fill", "s", "one")),
    "summed-fill": graph(integers("s", 2**38), ONE, ZERO, node("f", "Fill", "s", "one"), node("y", "Sum", "f", "axis")),
    "splat": graph(constant("y", FLOAT, [2**38], [1])),
    "padded-list": graph(constant("y", FLOAT, [2**34], [1, 2])),
    "padded-lists": graph(
        *(constant(f"c{i}", DataType("DT_INT8"), [2**26], [1, 2]) for i in range(100)), node("y", "Neg", "c99")
    ),
    "tile": graph(X, integers("m", 2**30, 2**30), node("y", "Tile", "x", "m")),
    "doubling": doubling(60),
    "exponential": calls(40, twice=True),
    "deep": calls(5000, twice=False),
    "recursive": graph(X, call("y", "f", "x"), functions=[function("f", call("r", "f", "a"))]),
    # Unfinished text, which no writer would make.
    "nested": 'node { name: "y" ' + 'attr { key: "a" value { func { ' * 10000,
}


def limit_memory():
    if "unlimited" not in sys.argv:
        resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9, 2 * 10**9))


for name, text in MODELS.items():
    Path(name).write_text(text)
    result = subprocess.run(
        ["xlac", name, "--fetch=y", "-o", "y.o"], capture_output=True, text=True, preexec_fn=limit_memory
    )
    print(f"{name}: {result.returncode}", result.stderr.strip().replace("\n", " | ")[:300])
