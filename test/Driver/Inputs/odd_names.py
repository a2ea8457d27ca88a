"""Writes a model whose names would end a comment or a string, and checks what JSON and a header make of them.

odd_names.py write | json FILE | program
"""

import json
import sys
from pathlib import Path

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
    shape = 'attr { key: "shape" value { shape { dim { size: 2 } } } }'
    for name in NAMES:
        dtype = 'attr { key: "dtype" value { type: DT_INT32 } }'
        print(f'node {{ name: {quote(name)} op: "Placeholder" {dtype} {shape} }}')
        print(f'node {{ name: {quote(name + "q" + name)} op: "Div" input: {quote(name)} input: {quote(name)} }}')
elif sys.argv[1] == "json":
    strings = find_strings(json.loads(Path(sys.argv[2]).read_text()))
    assert strings >= {name + "q" + name for name in NAMES}, strings
else:
    print('#include "xlac.h"\n#include <string.h>\nint main(void) { return 0')
    for index, name in enumerate(NAMES):
        print(f"  || strcmp(xlac_describe()->inputs[{index}].name, {quote(name)})")
    print("; }")
