"""Runs the examples in pages of the manual, and compares what they print with what the pages show.

A page marks three kinds of fenced block:

- A block whose fence has title="NAME" is saved as the file NAME.
- In a `console` block, a line that starts with "$ " is a command, and the lines after it are its output.
- A block that follows the comment <!-- $ COMMAND --> is the output of that command.

In an output, "..." stands for any text. The pages run in order in one folder, which starts with links to the
checkout's docs, examples and tests.
"""

import argparse
import difflib
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BLOCK = re.compile(r"^(?:<!-- \$ (?P<command>[^\n]*) -->\n)?```(?P<info>[^\n]*)\n(?P<body>.*?)^```$", re.M | re.S)
COMMAND = re.compile(r"^\$ (?P<command>(?:[^\n]*\\\n)*[^\n]*)\n(?P<output>(?:(?!\$ )[^\n]*\n)*)", re.M)


def matches(shown: str, printed: str) -> bool:
    # A line of nothing but dots may also stand for no line at all.
    pieces = re.split(r"^ *\.\.\.\n|\.\.\.", shown, flags=re.M)
    return re.fullmatch(".*".join(map(re.escape, pieces)), printed, re.S) is not None


@dataclass
class Runner:
    folder: Path
    commands: int = 0

    def current_output(self, command: str, shown: str) -> str:
        """Returns `shown` if it is still right, and otherwise what the command prints now."""
        self.commands += 1
        shell = ["bash", "-o", "pipefail", "-c", command]
        result = subprocess.run(shell, cwd=self.folder, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        if result.returncode != 0:
            sys.exit(f"$ {command}\n{result.stdout}The command failed with status {result.returncode}.")
        printed = result.stdout.rstrip("\n") + "\n" if result.stdout else ""
        return shown if matches(shown, printed) else printed

    def current_command(self, found: re.Match[str]) -> str:
        return f"$ {found['command']}\n" + self.current_output(found["command"], found["output"])

    def current_block(self, block: re.Match[str]) -> str:
        body = block["body"]
        if title := re.search(r'title="([^"]+)"', block["info"]):
            (self.folder / title[1]).write_text(body)
        elif block["command"]:
            body = self.current_output(block["command"], body)
        elif block["info"] == "console":
            body = COMMAND.sub(self.current_command, body)
        return block.string[block.start() : block.start("body")] + body + "```"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pages", nargs="+", type=Path)
    parser.add_argument("--update", action="store_true", help="rewrite the outputs that are out of date")
    arguments = parser.parse_args()

    status = 0
    with tempfile.TemporaryDirectory() as scratch:
        for name in ("docs", "examples", "test"):
            Path(scratch, name).symlink_to(ROOT / name)
        for page in arguments.pages:
            runner = Runner(Path(scratch))
            old = page.read_text()
            new = BLOCK.sub(runner.current_block, old)
            if runner.commands == 0:
                sys.exit(f"{page} has no command to run.")
            if new == old:
                continue
            if arguments.update:
                page.write_text(new)
                continue
            sys.stdout.writelines(difflib.unified_diff(old.splitlines(True), new.splitlines(True), str(page), "now"))
            print(f"If the change is intended, run: PATH=$PWD/build/bin:$PATH python3 {sys.argv[0]} --update {page}")
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
