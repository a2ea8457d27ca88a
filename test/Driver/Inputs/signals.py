"""signals.py SIGNAL: sends it to a compilation that has opened its output, and waits for its model."""

import os
import signal
import subprocess
import sys

os.mkfifo("it's slow")
child = subprocess.Popen(["xlac", "it's slow", "-o", "out/model.o"])
with open("it's slow", "wb"):
    child.send_signal(signal.Signals[sys.argv[1]])
    print("status", child.wait())
os.remove("it's slow")
