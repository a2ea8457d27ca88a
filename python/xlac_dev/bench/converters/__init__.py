"""Each module has `convert(job)`, which writes a model in the form that some peer loads."""

from dataclasses import dataclass
from pathlib import Path

from ..cases import Case


@dataclass(frozen=True)
class Job:
    case: Case
    # The folder of the conversion that this one starts from.
    source: Path
    output: Path
    threads: int
