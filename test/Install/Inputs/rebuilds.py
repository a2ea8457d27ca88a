"""rebuilds.py BUILD SOURCE PREFIX: prints the models that a build compiles after each kind of change."""

import re
import subprocess
import sys
import time
from pathlib import Path

build, source, prefix = map(Path, sys.argv[1:])


def cmake(*arguments):
    return subprocess.run(["cmake", *arguments], check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def report(change):
    print(f"{change}:", *sorted(re.findall(r"Compiling the model (\w+)", cmake("--build", build))))
    # File times are no finer than the kernel's tick.
    time.sleep(0.05)


report("first")
report("nothing")
cmake(build)
report("configuring again")
for change, file in [
    ("main.c", "main.c"),
    ("variables", "my módel/variables/variables.data-00000-of-00001"),
    ("graph", "dense.pbtxt"),
]:
    (source / file).touch()
    report(change)
cmake("-DROWS=2", build)
report("options")
(prefix / "bin/xlac").touch()
report("xlac")
