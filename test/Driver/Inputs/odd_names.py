"""Writes a model whose names would end a comment or a string, and checks what JSON and a header make of them.

odd_names.py write | json FILE | program
"""

import json
import sys
from pathlib import Path

from xlac_dev.graphdef.graph import INT32, Dims, Graph
from xlac_dev.graphdef.writer import to_text

NAMES = [
    'a"b',
    "*/ int x; /*",
    "line\nbreak",
    "\x1b[2J",
    "int",
    "a.b",
    "a_b",
    "A_B",
    "é",
    "back\\",
    "??/",
    "<b>&'",
    "%s{0}$",
]


def quote(text):
    return '"' + "".join(f"\\{byte:03o}" for byte in text.encode()) + '"'


def find_strings(value):
    if isinstance(value, str):
        return {value}
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    return set().union(*map(find_strings, parts))


if sys.argv[1] == "write":
    graph = Graph()
    for name in NAMES:
        graph.named(name, "Placeholder", dtype=INT32, shape=Dims([2]))
        graph.named(name + "q" + name, "Div", name, name)
    print(to_text(graph))
elif sys.argv[1] == "json":
    strings = find_strings(json.loads(Path(sys.argv[2]).read_text()))
    assert strings >= {name + "q" + name for name in NAMES}, strings
else:
    print('#include "xlac.h"\n#include <string.h>\nint main(void) { return 0')
    for index, name in enumerate(NAMES):
        print(f"  || strcmp(xlac_describe()->inputs[{index}].name, {quote(name)})")
    print("; }")
