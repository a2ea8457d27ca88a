"""Prints a file with each @WEIGHTS n@ replaced by a matrix of n rows and 64 columns."""

import re
import sys
from pathlib import Path


def matrix(match):
    return str([[(i * i + j * (i + 1)) % 7 - 2.5 for j in range(64)] for i in range(int(match[1]))])


print(re.sub(r"@WEIGHTS (\d+)@", matrix, Path(sys.argv[1]).read_text()))
