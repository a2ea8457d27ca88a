"""Checks a template of a model on the simulator, once for each of its cases.

A line such as `// CASE: M=3 T=f32` gives a case, in which those values replace the upper-case names in the code.
"""

import re
import subprocess
import sys
from pathlib import Path


def instantiate(template, case):
    values = dict(setting.split("=") for setting in case.split())
    code = re.sub(r"//.*", "", template)
    return re.sub(r"[A-Z]+", lambda name: values[name[0]], code)


def main():
    source, scratch, *options = sys.argv[1:]
    template = Path(source).read_text()
    cases = re.findall(r"^// CASE: (.*)", template, re.MULTILINE)
    assert cases, f"{source} has no cases"
    failed = []
    for case in cases:
        print(case, flush=True)
        Path(scratch).write_text(instantiate(template, case))
        backend = [] if "--backend" in options else ["--backend", "cuda-sim"]
        if subprocess.run(["xlac", "verify", *backend, scratch, *options], check=False).returncode:
            failed.append(case)
    sys.exit("\n".join(f"failed: {case}" for case in failed) or None)


if __name__ == "__main__":
    main()
