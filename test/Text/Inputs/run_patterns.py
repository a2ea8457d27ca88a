"""Runs the patterns of a JSON file, whose strings hold one byte in each character, on a CPU."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np


def quote(text):
    return '"' + "".join(f"\\{ord(character):03o}" for character in text) + '"'


def node(name, op, *inputs, **attributes):
    fields = [f'input: "{source}"' for source in inputs]
    fields += [f'attr {{ key: "{key}" value {{ {value} }} }}' for key, value in attributes.items()]
    return f'node {{ name: "{name}" op: "{op}" {" ".join(fields)} }}\n'


def constant(name, texts):
    values = " ".join(f"string_val: {quote(text)}" for text in texts)
    tensor = f"tensor {{ dtype: DT_STRING tensor_shape {{ dim {{ size: {len(texts)} }} }} {values} }}"
    return node(name, "Const", dtype="type: DT_STRING", value=tensor)


def run(graph, fetches):
    Path("model.pbtxt").write_text(graph)
    command = ["xlac", "run", "model.pbtxt", "--out-dir=.", *(f"--fetch={name}" for name in fetches)]
    return subprocess.run(command, capture_output=True, text=True, errors="replace")


def find_wrong_results(cases):
    graph, wanted = constant("end", ["$"]), {}
    for i, case in enumerate(cases):
        pattern = f"s: {quote(case['pattern'])}"
        how = {"rewrite": f"s: {quote(case['rewrite'])}", "replace_global": f"b: {str(case['global']).lower()}"}
        graph += constant(f"x{i}", case["texts"])
        graph += node(f"matches{i}", "StaticRegexFullMatch", f"x{i}", pattern=pattern)
        graph += node(f"y{i}", "StaticRegexReplace", f"x{i}", pattern=pattern, **how)
        # NumPy would drop the NULs at the end of a string.
        graph += node(f"replaced{i}", "Add", f"y{i}", "end", T="type: DT_STRING")
        wanted[f"matches{i}"] = case["pattern"], case["matches"]
        wanted[f"replaced{i}"] = case["pattern"], [text.encode("latin-1") + b"$" for text in case["replaced"]]
    if (result := run(graph, wanted)).returncode:
        sys.exit(result.stderr)
    for i, (pattern, values) in enumerate(wanted.values()):
        if (got := np.load(f"out{i}.npy").tolist()) != values:
            yield f"{pattern!r} gives {got}, not {values}"


def find_wrong_refusals(cases):
    for case in cases:
        graph = constant("x", ["a"]) + node("y", "StaticRegexFullMatch", "x", pattern=f"s: {quote(case['pattern'])}")
        result = run(graph, ["y"])
        if result.returncode != 1 or case["error"] not in result.stderr:
            yield f"{case['pattern']!r} gives {result.stderr!r}, not {case['error']!r}"


cases = json.loads(Path(sys.argv[1]).read_text())
good, bad = [case for case in cases if "error" not in case], [case for case in cases if "error" in case]
sys.exit("\n".join([*find_wrong_results(good), *find_wrong_refusals(bad)]) or 0)
