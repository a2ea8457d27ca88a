"""Compiles with and without each flag of `xlac MODEL`, and prints whether that made a new entry in the cache.

A flag that is in none of the lists below is reported, so whoever adds one must say whether it bears on the output.
"""

import re
import shlex
import subprocess
from pathlib import Path

CPU = "dense -o net.s"
GPU = "dense -o net.s --target cuda"
SAVED = "saved -o net.s"
PARTS = "dense -o net.o --partition"

# Each is a command, and a flag to add to it.
KEYED = [
    (CPU, "--feed x=2x8"),
    (CPU, "--size n=2"),
    (CPU, "--bound 8"),
    (CPU, "--fetch layer/product"),
    (CPU, "--const w=1"),
    (SAVED, "--signature serving_default"),
    (f"{SAVED} --const x=1,2", "--function '__inference_<lambda>_90'"),
    (SAVED, "--tags serve"),
    (SAVED, "--checkpoint other"),
    (SAVED, "--initialize-variables"),
    (CPU, "--triple x86_64-linux-gnu"),
    (f"{CPU} --triple x86_64-linux-gnu", "--cpu x86-64-v3"),
    (f"{CPU} --triple x86_64-linux-gnu", "--features +avx2"),
    (f"{CPU} --triple x86_64-linux-gnu", "--device small.json"),
    (CPU, "--target cuda"),
    (GPU, "--gpu sm_90"),
    (GPU, "--precision tf32"),
    (CPU, "--weights f16"),
    (f"{CPU} --precision int8", "--calibration samples"),
    (CPU, "--fast-math"),
    (CPU, "--external-weights"),
    (CPU, "--seed 0"),
    (CPU, "--disable-pass cse"),
    (CPU, "--name other"),
    ("dense -o net.o", "--partition"),
    (PARTS, "--shape layer/product=1x16"),
    (PARTS, "--min-cluster-size 2"),
]
NOT_KEYED = [(CPU, "--jobs 1"), (CPU, "--depfile net.d")]
# These ask for no compilation, or for one that is not cached. Of the output, cache.test tries the name.
NOT_TRIED = {"--help", "--output", "--version", "--cache-dir", "--stop-after", "--dump-ir", "--report", "--dot"}
# These only go with a report.
NOT_TRIED |= {"--at", "--batch"}


def count_entries(command: str) -> int:
    """Runs the command, and returns how many entries the cache then has."""
    subprocess.run(["xlac", *shlex.split(command), "--cache-dir", "cache"], check=True)
    return len(list(Path("cache").iterdir()))


def main() -> None:
    for cases, expected in ((KEYED, 1), (NOT_KEYED, 0)):
        for command, flag in cases:
            before = count_entries(command)
            added = count_entries(f"{command} {flag}") - before
            print(flag, "adds", added, "" if added == expected else "WRONG")

    help_text = subprocess.check_output(["xlac", "--help"], text=True)
    flags = set(re.findall(r"^  (?:-\w,)?(--[\w-]+)", help_text, re.MULTILINE))
    listed = NOT_TRIED | {flag.split()[0] for _, flag in KEYED + NOT_KEYED}
    print("every flag of xlac --help is accounted for" if flags == listed else f"WRONG lists: {flags ^ listed}")


main()
