"""Runs the fuzzers of a sanitized build, from seeds among the tests. Run it as `tools/dev fuzz`."""

import argparse
import hashlib
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from . import ROOT

MAX_BYTES = 32768
# Of the time. A model has by far the most code behind it.
SHARES = {"npy": 0.04, "config": 0.04, "device": 0.04, "checkpoint": 0.08, "stablehlo": 0.3, "graph": 0.5}
PATTERNS = {
    "npy": ["test/EndToEnd/Cases/**/*.npy"],
    "config": ["test/Tfcompile/Inputs/config.pbtxt", "test/Fuzz/Inputs/config.pb"],
    "device": ["devices/*.json"],
    "checkpoint": ["test/Import/Inputs/**/*.index"],
    "stablehlo": ["test/**/*.jax", "test/**/*.mlirbc"],
    "graph": ["test/**/*.pb", "test/**/*.pbtxt", "test/**/*.meta", "examples/**/*.pbtxt", "build/seeds/*/graph.pbtxt"],
}


def find_seeds(parser: str) -> Iterator[bytes]:
    for pattern in PATTERNS[parser]:
        for file in sorted(ROOT.glob(pattern)):
            if parser == "checkpoint":
                shards = sorted(file.parent.glob("*.data-*"))
                yield from (file.read_bytes() + b"SHARD" + shard.read_bytes() for shard in shards)
            elif file.stat().st_size <= MAX_BYTES:
                yield file.read_bytes()


def fuzz(build: Path, parser: str, seconds: float) -> bool:
    """What a run learns stays in its corpus, for the next."""
    corpus = build / "fuzz" / parser
    corpus.mkdir(parents=True, exist_ok=True)
    for seed in find_seeds(parser):
        (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    options = [f"-max_total_time={max(1, round(seconds))}", f"-max_len={MAX_BYTES}", f"-artifact_prefix={corpus}-"]
    options += ["-timeout=60", "-rss_limit_mb=4096", "-verbosity=0", "-print_final_stats=1"]
    environment = os.environ | {"ASAN_OPTIONS": "allow_user_poisoning=0", "UBSAN_OPTIONS": "print_stacktrace=1"}
    print(f"Fuzzing {parser} for {seconds:.0f} s", flush=True)
    return subprocess.run([build / f"bin/xlac-fuzz-{parser}", *options, corpus], env=environment).returncode == 0


def main() -> int:
    arguments = argparse.ArgumentParser(prog="tools/dev fuzz", description=__doc__)
    arguments.add_argument("build", type=Path, help=argparse.SUPPRESS)
    arguments.add_argument("--seconds", type=float, default=3600, help="for all together; default: 3600")
    arguments.add_argument("--only", choices=SHARES, help="spend them on one parser")
    args = arguments.parse_args()
    shares = {args.only: 1.0} if args.only else SHARES
    failed = [parser for parser, share in shares.items() if not fuzz(args.build, parser, share * args.seconds)]
    print(f"fuzz: faults in {', '.join(failed)}" if failed else "fuzz: found nothing")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
