"""landing_pads.py OBJECT...: fails unless each kernel in a table and each exported function starts with a pad."""

import re
import subprocess
import sys

# An instruction that signs the return address is a landing pad too.
PADS = {"endbr64", "bti", "paciasp"}


def check(path: str) -> None:
    symbols = subprocess.check_output(["llvm-nm", "--defined-only", path], text=True)
    targets = re.findall(r"^\w+ (?:T|t(?= kernel\d+$)) (\w+)$", symbols, re.MULTILINE)
    code = subprocess.check_output(["llvm-objdump", "-d", "--no-show-raw-insn", path], text=True)
    first = dict(re.findall(r"<(\w+)>:\n\s*\w+:\s+(\w+)", code))
    if not targets:
        sys.exit(f"{path} has no functions")
    if lacking := [name for name in targets if first[name] not in PADS]:
        sys.exit(f"{path} has no landing pad in {', '.join(lacking)}")


for argument in sys.argv[1:]:
    check(argument)
