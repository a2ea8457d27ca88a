"""Fills a virtual environment with the packages that pyproject.toml pins. This needs only the standard library."""

import argparse
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

from . import ROOT


def pins(group: str) -> list[str]:
    """What the package itself needs, and the dependency group, each as NAME==VERSION. The group's version wins."""
    settings = tomllib.loads((ROOT / "python/pyproject.toml").read_text())

    def expand(name: str) -> Iterator[str]:
        for entry in settings["dependency-groups"][name]:
            yield from [entry] if isinstance(entry, str) else expand(entry["include-group"])

    by_name = {pin.partition("==")[0]: pin for pin in [*settings["project"]["dependencies"], *expand(group)]}
    return sorted(by_name.values())


def install(folder: Path, group: str) -> Path:
    """Returns the environment's interpreter. Does nothing if the environment is up to date."""
    python, record, wanted = folder / "bin/python", folder / "pins.txt", pins(group)
    if record.exists() and record.read_text().split() == wanted:
        return python
    print(f"Installing the Python packages of the group '{group}' into {folder}", flush=True)
    # An outdated environment starts anew. In one that was never completed, pip goes on where it stopped.
    if record.exists() or not (folder / "bin/pip").exists():
        subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
    subprocess.run([python, "-m", "pip", "install", "-q", "--no-deps", *wanted], check=True)
    record.write_text("\n".join([*wanted, ""]))
    return python


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("group", help="a dependency group of pyproject.toml")
    arguments = parser.parse_args()
    try:
        install(arguments.folder, arguments.group)
    except subprocess.CalledProcessError:
        sys.exit(f"tools/dev: could not install the Python packages into {arguments.folder}")


if __name__ == "__main__":
    main()
