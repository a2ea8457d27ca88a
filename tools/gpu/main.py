"""Checks the packed cases on this machine's GPU, and times the zoo. See docs/gpu-checks.md.

This is the `__main__.py` of a pack. Workers do all work on the device, as a fault there ruins its process.
"""

import argparse
import importlib.util
import json
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from check import check_case
from computations.variants import TOLERANCES, peer_variants, xlac_variants
from computations.zoo import BENCHMARKS
from device import Device, DeviceError
from timing import PEERS, time_model

Record = dict[str, Any]

PACK = Path(__file__).resolve().parent
STEPS = ["check", "memcheck", "racecheck", "synccheck", "time"]
MARGIN_BYTES = 1024


def work(scratch: Path) -> int:
    """Does the jobs in order, up to the first that raises an error, and adds a line of results for each."""
    device = None
    with (scratch / "results").open("a", buffering=1) as results:
        for job in json.loads((scratch / "jobs").read_text()):
            # Its default action ends the process even inside a driver call that hangs.
            signal.alarm(job["timeout"])
            result: Record = {}
            try:
                if "who" in job:
                    time_model(Path(job["folder"]), job["who"], job["seed"], job["samples"], job["runs"], result)
                else:
                    device = device or Device()
                    result["problem"] = check_case(device, Path(job["folder"]), job["margin"])
            except Exception as error:
                result["problem"] = str(error) if isinstance(error, DeviceError) else repr(error)
                return 1
            finally:
                print(json.dumps({"problem": "interrupted", **result}), file=results)
    return 0


def delegate(scratch: Path, jobs: list[Record], wrapper: Sequence[str] = ()) -> tuple[list[Record], bool]:
    """The result of each job, and whether every worker ended well."""
    results: list[Record] = []
    clean = True
    while pending := jobs[len(results) :]:
        (scratch / "jobs").write_text(json.dumps(pending))
        (scratch / "results").write_text("")
        status = subprocess.run([*wrapper, sys.executable, PACK, "--worker", scratch]).returncode
        done = [json.loads(line) for line in (scratch / "results").read_text().splitlines()]
        if status and len(done) < len(pending) and not (status == 1 and done and done[-1]["problem"]):
            done.append({"problem": "timed out" if status == -signal.SIGALRM else f"the worker ended with {status}"})
        results += done
        clean &= status == 0
    return results, clean


def check_cases(scratch: Path, step: str, args: argparse.Namespace) -> Record:
    wrapper = []
    if step != "check":
        if not (sanitizer := shutil.which("compute-sanitizer")):
            print(f"{step}: skipped, as compute-sanitizer is not on the path")
            return {"ok": True, "skipped": True}
        wrapper = [sanitizer, "--tool", step, "--error-exitcode", "9"]
    named = [(json.loads(file.read_text())["name"], file.parent) for file in sorted(scratch.glob("cases/*/case.json"))]
    cases = [(name, folder) for name, folder in named if args.only in name]
    # Margins would hide a buffer's ends from the sanitizer.
    common = {"timeout": args.timeout, "margin": 0 if wrapper else MARGIN_BYTES}
    results, clean = delegate(scratch, [{"folder": str(folder), **common} for _, folder in cases], wrapper)
    failures = [{"case": name, **result} for (name, _), result in zip(cases, results, strict=True) if result["problem"]]
    for failure in failures:
        print(f"FAILED {failure['case']}: {failure['problem']}")
    if not clean and not failures:
        print(f"FAILED {step}: errors are reported above; find their case with --only")
    print(f"{step}: {len(cases) - len(failures)} of {len(cases)} cases gave the right outputs")
    return {"ok": clean and not failures, "count": len(cases), "failures": failures}


def cell(times: Record | None) -> str:
    return "{median:.2f} ({min:.2f}-{max:.2f})".format(**times) if times else "-"


def list_timings(scratch: Path, only: str) -> Iterator[tuple[Path, str]]:
    """The folder of a model at a precision, and who is to compute it."""
    missing = [module for module in ("jax", "torch") if not importlib.util.find_spec(module)]
    for module in missing:
        print(f"time: {module} is not installed")
    for name, benchmark in BENCHMARKS.items():
        peers = [who for module, names in peer_variants(benchmark).items() if module not in missing for who in names]
        for precision in TOLERANCES:
            folder = scratch / "benchmarks" / name / precision
            if only in name and folder.exists():
                packed = [who for who in xlac_variants(benchmark, precision) if (folder / f"{who}.so").exists()]
                yield from ((folder, who) for who in packed + peers)


def time_models(scratch: Path, args: argparse.Namespace) -> Iterator[Record]:
    """Yields the step's record so far, after each row."""
    timings = list(list_timings(scratch, args.only))
    line = "{:18} {:9} {:20} {:28} {:28} {:8} {}".format
    print(line("model", "precision", "computed by", "device us (min-max)", "call us (min-max)", "error", "").rstrip())
    common = {"timeout": args.timeout, "seed": args.seed, "samples": args.samples, "runs": args.runs}
    rows: list[Record] = []
    ok = True
    yield {"ok": ok, "count": 0, "rows": rows}
    for folder, who in timings:
        (result,), _ = delegate(scratch, [{"folder": str(folder), "who": who, **common}])
        labels = {"model": folder.parent.name, "precision": folder.name, "who": who}
        rows.append(labels | result)
        ok &= who in PEERS or not result["problem"]
        times = cell(result.get("device_us")), cell(result.get("call_us"))
        error = f"{result['error']:.1e}" if "error" in result else "-"
        print(line(*labels.values(), *times, error, result["problem"] or result.get("note", "")).rstrip())
        yield {"ok": ok, "count": len(rows), "rows": rows}


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main() -> int:
    parser = argparse.ArgumentParser(description="Checks xlac's code on this machine's GPU, and times it.")
    parser.add_argument("--steps", nargs="+", choices=STEPS, default=STEPS, help="default: all")
    parser.add_argument("--only", default="", metavar="TEXT", help="the cases and models whose names contain it")
    parser.add_argument("--json", type=Path, default=Path("gpu-checks.json"), help="default: gpu-checks.json")
    parser.add_argument("--seed", type=positive, default=1, help="of the timed models' data; default: 1")
    parser.add_argument("--samples", type=positive, default=20, help="of each time; default: 20")
    parser.add_argument("--runs", type=positive, default=64, help="in each sample; default: 64")
    parser.add_argument("--timeout", type=positive, default=120, help="seconds for one case or timing; default: 120")
    parser.add_argument("--worker", type=Path, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.worker:
        return work(args.worker)
    if not PACK.is_file():
        parser.error("run the file that `tools/dev gpu-pack` writes: python3 gpu-checks.zip")

    description = Device().description
    print(description, flush=True)
    steps: dict[str, Record] = {}
    with tempfile.TemporaryDirectory() as folder, ZipFile(PACK) as archive:
        archive.extractall(scratch := Path(folder))
        for step in args.steps:
            records = time_models(scratch, args) if step == "time" else [check_cases(scratch, step, args)]
            for record in records:
                steps[step] = record
                # As soon as it is known, in case the machine's time runs out.
                args.json.write_text(json.dumps({"device": description, "seed": args.seed, **steps}, indent=1) + "\n")
                sys.stdout.flush()
    if not any(step.get("count") for step in steps.values()):
        sys.exit("gpu-checks: nothing ran; check --only and --steps")
    return 0 if all(step["ok"] for step in steps.values()) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (DeviceError, OSError) as error:
        sys.exit(f"gpu-checks: {error}")
