"""survives.py COMMAND WORDS...

Runs COMMAND as statuses.py does, and fails if a run changes, adds or removes anything below the current folder.
"""

import shlex
import subprocess
import sys
from pathlib import Path


def look() -> dict[Path, tuple[int, bytes]]:
    return {path: (path.lstat().st_ino, path.read_bytes() if path.is_file() else b"") for path in Path().rglob("*")}


before = look()
for words in sys.argv[2:]:
    command = shlex.split(sys.argv[1].replace("{}", words))
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    print(result.returncode, *result.stderr.splitlines()[-1:])
    if look() != before:
        sys.exit(f"{words}: the files changed")
