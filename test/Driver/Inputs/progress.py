"""progress.py MODEL: prints what two compilations write while their model is held back."""

import os
import subprocess
import sys
from pathlib import Path


def start(name, errors):
    os.mkfifo(name)
    return subprocess.Popen(["xlac", name, "--feed", "x=1x8", "--fetch", "y", "-o", f"{name}.o"], stderr=errors)


def read_rest(terminal):
    text = b""
    try:
        while chunk := os.read(terminal, 4096):
            text += chunk
    except OSError:  # The other end is closed.
        pass
    return text


terminal, other_end = os.openpty()
piped = start("piped", subprocess.PIPE)
shown = start("shown", other_end)
os.close(other_end)
first = os.read(terminal, 4096)
for name in ("piped", "shown"):
    Path(name).write_bytes(Path(sys.argv[1]).read_bytes())
print("terminal:", first + read_rest(terminal))
print("pipe:", piped.communicate()[1])
sys.exit(shown.wait() or piped.wait())
