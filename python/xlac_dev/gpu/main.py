"""Checks the packed cases on this machine's GPU, and times the zoo. See docs/internals/gpu-checks.md.

A pack runs this module. Only its workers touch the GPU or import NumPy.
"""

import argparse
import hashlib
import importlib.util
import math
import os
import shutil
import signal
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from zipfile import ZipFile

from .jobs import SANITIZERS, STEPS, TIMINGS, Job, list_jobs, missing_peers
from .report import Report, ReportError
from .supervisor import OutOfTimeError, Supervisor, sanitizer_command

# Inside a pack, the package lies at the top of the archive.
PACK = Path(__file__).resolve().parents[2]
# The cases that share a process, which takes longer to start than most of them take to run.
BATCH = 16
# Of the budget, so much is kept for ending the workers and printing the summary.
RESERVE_SECONDS = 2
# The default of --timeout. It is short for `check`, where a fault that hangs several cases would use up the budget.
CHECK_SECONDS, OTHER_SECONDS = 30, 120
FAILED, UNFINISHED = 1, 3


def in_batches(action: Callable[[Sequence[Job]], None], jobs: Sequence[Job], workers: int) -> None:
    """Side by side, since much of a case's time goes into the driver's compiler, on the host."""
    size = min(BATCH, math.ceil(len(jobs) / workers))
    with ThreadPoolExecutor(workers) as pool:
        list(pool.map(action, [jobs[first : first + size] for first in range(0, len(jobs), size)]))


def skip(report: Report, step: str, reason: str) -> None:
    report.skipped[step], report.left[step] = reason, 0
    report.save()


def take_step(step: str, jobs: list[Job], supervisor: Supervisor, report: Report, workers: int) -> None:
    if step in TIMINGS:
        for job in jobs:
            supervisor.run([job], report.record)
    elif step not in SANITIZERS:
        in_batches(partial(supervisor.run, record=report.record), jobs, workers)
    elif not (program := shutil.which("compute-sanitizer")):
        skip(report, step, "compute-sanitizer is not on the path")
    elif (probe := supervisor.probe(wrapper := sanitizer_command(program, step)))["problem"]:
        cause = " ".join(f"{probe['problem']} {probe.get('output', '')}".split())[:300]
        skip(report, step, f"compute-sanitizer does not work here: {cause}")
    else:
        # It may explain what has failed already.
        failed = {result["folder"] for result in report.failures()}
        jobs = sorted(jobs, key=lambda job: job.folder not in failed)
        in_batches(partial(supervisor.sanitize, record=report.record, wrapper=wrapper), jobs, workers)


def run(pack: ZipFile, report: Report, args: argparse.Namespace, deadline: float) -> None:
    settings = {"seed": args.seed, "samples": args.samples, "runs": args.runs}
    supervisor = Supervisor(PACK, settings, args.timeout or OTHER_SECONDS, deadline)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, supervisor.stop)
    wanted = {step: list_jobs(pack, step, args.only) for step in args.steps}
    report.skipped = {module: "it is not installed" for module in missing_peers() if "peers" in wanted}
    if not any(wanted.values()):
        reasons = "".join(f"; {module} is not installed" for module in report.skipped)
        sys.exit(f"gpu-checks: there is nothing to run; check --only and --steps{reasons}")
    try:
        probe = supervisor.probe()
    except OutOfTimeError:
        print("gpu-checks: the time was up before the GPU answered; give a larger --budget", file=sys.stderr)
        sys.exit(UNFINISHED)
    if probe["problem"]:
        sys.exit(f"gpu-checks: {probe['problem']}\n{probe.get('output', '')}".rstrip())
    print(probe["device"], flush=True)

    report.conditions = {"device": probe["device"], **settings}
    pending = {step: [job for job in jobs if not report.is_finished(job)] for step, jobs in wanted.items()}
    report.left = {step: len(jobs) for step, jobs in pending.items()}
    report.save()
    with suppress(OutOfTimeError):
        for step, jobs in pending.items():
            if jobs:
                print(f"{step}: starting {len(jobs)} of {len(wanted[step])} jobs", flush=True)
                supervisor.timeout = args.timeout or (CHECK_SECONDS if step == "check" else OTHER_SECONDS)
                take_step(step, jobs, supervisor, report, args.workers)


def open_report(pack: ZipFile, file: Path, earlier: Path | None) -> Report:
    contents = sorted((member.filename, member.CRC) for member in pack.infolist())
    report = Report(file, hashlib.sha256(repr(contents).encode()).hexdigest()[:16])
    for source in filter(None, [earlier, file if file.exists() else None]):
        if report.load(source) != report.pack:
            raise ReportError(f"{source} is the report of another pack; to start anew, name another file or remove it")
    file.parent.mkdir(parents=True, exist_ok=True)
    return report


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Checks xlac's code on this machine's GPU, and times it.")
    add = parser.add_argument
    add("--budget", type=positive, default=math.inf, metavar="SECONDS", help="ends within them; default: no limit")
    add("--json", type=Path, default=Path("gpu-checks.json"), metavar="FILE", help="default: gpu-checks.json")
    add("--resume", type=Path, metavar="FILE", help="an earlier report to go on from, if that is not the --json file")
    add("--show", action="store_true", help="only prints the summary of the --json file; needs no GPU")
    add("--steps", nargs="+", choices=STEPS, default=STEPS, help="default: all, in this order")
    add("--only", default="", metavar="TEXT", help="the cases and models whose names contain it")
    add("--seed", type=positive, default=1, help="of the timed models' inputs; default: 1")
    add("--samples", type=positive, default=20, help="of each time; default: 20")
    add("--runs", type=positive, default=64, help="in each sample; default: 64")
    add("--timeout", type=positive, metavar="SECONDS", help="for one job; default: 30 in `check`, otherwise 120")
    cores = len(os.sched_getaffinity(0))
    add("--workers", type=positive, default=min(cores, 8), help="that check cases at once; default: one a core, to 8")
    add("--worker", type=Path, help=argparse.SUPPRESS)
    if not PACK.is_file():
        parser.error("run the file that `tools/dev gpu-pack` writes: python3 gpu-checks.zip")
    return parser.parse_args()


def main() -> int:
    start = time.monotonic()
    args = parse_arguments()
    if args.show:
        report = Report(args.json, pack="")
        report.load(args.json)
    elif not importlib.util.find_spec("numpy"):
        sys.exit(f"gpu-checks: {sys.executable} has no numpy; install it, or run the pack with a Python that has it")
    elif args.worker:
        from .worker import work

        work(ZipFile(PACK), args.worker)
        return 0
    else:
        with ZipFile(PACK) as pack:
            report = open_report(pack, args.json, args.resume)
            run(pack, report, args, start + args.budget - min(RESERVE_SECONDS, args.budget / 4))
    report.print_summary()
    if report.failures():
        return FAILED
    if any(report.left.values()):
        return UNFINISHED
    if not report.results:
        sys.exit("gpu-checks: nothing ran")
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (ReportError, OSError) as error:
        sys.exit(f"gpu-checks: {error}")
