"""Prints the status and the message that each bad model gets, within 2 GB of address space unless told `unlimited`."""

import resource
import subprocess
import sys
from pathlib import Path


def node(name, op, *inputs, **attributes):
    fields = [f'input: "{source}"' for source in inputs]
    fields += [f'attr {{ key: "{key}" value {{ {value} }} }}' for key, value in attributes.items()]
    return f'{{ name: "{name}" op: "{op}" {" ".join(fields)} }}'


def dims(*sizes):
    return " ".join(f"dim {{ size: {size} }}" for size in sizes)


def feed(name, *sizes, dtype="DT_FLOAT"):
    return node(name, "Placeholder", dtype=f"type: {dtype}", shape=f"shape {{ {dims(*sizes)} }}")


def constant(name, dtype, sizes, content):
    return node(name, "Const", value=f"tensor {{ dtype: {dtype} tensor_shape {{ {dims(*sizes)} }} {content} }}")


def integers(name, *values):
    return constant(name, "DT_INT64", [len(values)], f"int64_val: {list(values)}")


def graph(*nodes, functions=()):
    library = " ".join(f"function {function}" for function in functions)
    return "\n".join(f"node {text}" for text in nodes) + f"\nlibrary {{ {library} }} versions {{ producer: 2000 }}"


def function(name, *nodes, result="r:output:0"):
    signature = f'name: "{name}" input_arg {{ name: "a" type: DT_FLOAT }} output_arg {{ name: "b" type: DT_FLOAT }}'
    body = " ".join(f"node_def {text}" for text in nodes)
    return f'{{ signature {{ {signature} }} {body} ret {{ key: "b" value: "{result}" }} }}'


def call(name, callee, source):
    return node(name, "PartitionedCall", source, f=f'func {{ name: "{callee}" }}')


def calls(depth, twice):
    def body(callee):
        return [call("h", callee, "a"), call("r", callee, "h:output:0")] if twice else [call("r", callee, "a")]

    functions = [function(f"f{level}", *body(f"f{level + 1}")) for level in range(depth)]
    last = function(f"f{depth}", node("r", "Sin", "a"), result="r:y:0")
    return graph(X, call("y", "f0", "x"), functions=[*functions, last])


def doubling(count):
    steps = [node(f"n{i + 1}", "ConcatV2", f"n{i}", f"n{i}", "axis") for i in range(count)]
    start = constant("n0", "DT_FLOAT", [2], "float_val: [1, 2]")
    return graph(start, ZERO, *steps, node("y", "Neg", f"n{count}"))


X = feed("x", 2, 3)
ONE = constant("one", "DT_FLOAT", [], "float_val: 1")
ZERO = constant("axis", "DT_INT32", [], "int_val: 0")
MODELS = {
    "cycle": graph(X, node("a", "AddV2", "x", "y"), node("y", "Neg", "a")),
    "control-cycle": graph(X, node("a", "NoOp", "^y"), node("y", "Neg", "x", "^a")),
    "dangling": graph(node("y", "Neg", "lost")),
    "duplicate": graph(X, node("y", "Neg", "x"), node("y", "Abs", "x")),
    "output": graph(X, node("a", "Neg", "x"), node("y", "Neg", "a:7")),
    "axis": graph(X, integers("a", 2), node("y", "Sum", "x", "a")),
    "types": graph(X, feed("i", 2, 3, dtype="DT_INT32"), node("y", "AddV2", "x", "i")),
    "inputs": graph(X, node("y", "MatMul", "x")),
    "negative": graph(feed("x", 2, -5), node("y", "Neg", "x")),
    "overflow": graph(feed("x", 2**62, 8), node("y", "Neg", "x")),
    "reshape": graph(X, integers("s", 2**62, 4, -1), node("y", "Reshape", "x", "s")),
    "bytes": graph(constant("c", "DT_FLOAT", [1000], 'tensor_content: "abcd"'), node("y", "Neg", "c")),
    "fill": graph(integers("s", 500000, 500000), ONE, node("y", "Fill", "s", "one")),
    "summed-fill": graph(integers("s", 2**38), ONE, ZERO, node("f", "Fill", "s", "one"), node("y", "Sum", "f", "axis")),
    "splat": graph(constant("y", "DT_FLOAT", [2**38], "float_val: 1")),
    "padded-list": graph(constant("y", "DT_FLOAT", [2**34], "float_val: [1, 2]")),
    "padded-lists": graph(
        *(constant(f"c{i}", "DT_INT8", [2**26], "int_val: [1, 2]") for i in range(100)), node("y", "Neg", "c99")
    ),
    "tile": graph(X, integers("m", 2**30, 2**30), node("y", "Tile", "x", "m")),
    "doubling": doubling(60),
    "exponential": calls(40, twice=True),
    "deep": calls(5000, twice=False),
    "recursive": graph(X, call("y", "f", "x"), functions=[function("f", call("r", "f", "a"))]),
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
