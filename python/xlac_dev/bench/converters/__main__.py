"""Runs one conversion. It gets a process of its own, since converters abort, hang and keep gigabytes."""

import importlib
import sys
from pathlib import Path

from ..cases import Case
from ..processes import explain_exceptions
from . import Job

explain_exceptions()
name, case, source, output, threads = sys.argv[1:]
job = Job(Case(Path(case)), Path(source), Path(output), int(threads))
importlib.import_module(f".{name}", __package__).convert(job)
