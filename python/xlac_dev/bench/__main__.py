"""Times xlac beside other runtimes on the CPU. See docs/internals/benchmark.md."""

import argparse
import functools
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Collection
from pathlib import Path

from .. import ROOT
from ..cases import find_case_folders
from . import building, chart, cost, from_jax, gpu_code, machine, narrow, processes, scale, tables
from .cache import Cache
from .cases import Case
from .models import SETS
from .ops import sweep
from .peers import INT8_PEERS, PEERS
from .processes import BenchError
from .racing import REFUSAL, Racer
from .results import Results

GENERATED = {model: f"{name}/{model}" for name, models in SETS.items() for model in models}
RECORDED_PACKAGES = (
    *("tensorflow-cpu", "tfcompile", "onnxruntime", "tf2onnx"),
    *("openvino", "ai-edge-litert", "iree-base-compiler"),
)


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is less than 1")
    return int(text)


def program(text: str) -> Path:
    if not (path := shutil.which(text)):
        raise argparse.ArgumentTypeError(f"{text} is not a program")
    return Path(path).absolute()


def jax_model(text: str) -> str:
    if text not in from_jax.MODELS:
        raise argparse.ArgumentTypeError(f"no model is called '{text}'; there are {', '.join(from_jax.MODELS)}")
    return text


def peer_list(peers: Collection[str], text: str) -> list[str]:
    names = {"all": [*peers], "none": []}.get(text, text.split(","))
    if unknown := [name for name in names if name not in peers]:
        raise argparse.ArgumentTypeError(f"no peer is called '{unknown[0]}'; there are {', '.join(peers)}")
    return names


def add_peer_options(parser: argparse.ArgumentParser, peers: Collection[str]) -> None:
    add = parser.add_argument
    choices = f"all (the default), none, or some of {','.join(peers)}"
    add("--peers", type=functools.partial(peer_list, peers), default="all", help=choices)
    add("--threads", type=positive, default=1)
    add("--cache", type=Path, default=ROOT / "build/bench", metavar="DIR", help="for peers and converted models")
    add("--timeout", type=positive, default=600, metavar="SECONDS", help="to convert, or to load; default: 600")
    add("--retry", action="store_true", help="try again the conversions that failed before")


def parse_arguments() -> argparse.Namespace:
    results = argparse.ArgumentParser(add_help=False)
    results.add_argument("--results", type=Path, default=ROOT / "build/bench/results.json", metavar="FILE")

    selection = argparse.ArgumentParser(add_help=False)
    add = selection.add_argument
    add("models", nargs="*", default=["zoo"], help="zoo (the default), others, one of their models, or a folder")
    add_peer_options(selection, PEERS)
    add("--tfcompile-python", type=program, metavar="PYTHON", help="one whose TensorFlow has tfcompile")

    parser = argparse.ArgumentParser(prog="tools/dev bench", description=__doc__)
    commands = parser.add_subparsers(required=True)
    command = commands.add_parser("run", parents=[selection, results], help="race, and add to the results file")
    command.add_argument("--xlac", type=program, default=str(ROOT / "build/bin/xlac"))
    command.add_argument("--baseline", type=program, metavar="XLAC", help="another build of xlac to race against")
    command.add_argument("--rounds", type=positive, default=5, help="turns against each peer; default: 5")
    command.set_defaults(action=run)
    command = commands.add_parser("prepare", parents=[selection], help="only fill the cache")
    command.set_defaults(action=prepare)
    command = commands.add_parser("report", parents=[results], help="print the results as Markdown")
    command.add_argument("--chart", type=Path, metavar="FILE.svg", help="also draw the speed-ups")
    command.add_argument("--set", metavar="NAME", help="only this set, or the cases in folders of this name")
    command.add_argument("--threads", type=positive, help="only this thread count")
    command.set_defaults(action=report)
    command = commands.add_parser("narrow", help="print time, error and size in int8, and with narrow weights")
    command.add_argument("models", nargs="*", default=narrow.MODELS, help=f"default: {' '.join(narrow.MODELS)}")
    add_peer_options(command, INT8_PEERS)
    command.add_argument("--xlac", type=program, default=str(ROOT / "build/bin/xlac"))
    command.add_argument("--rounds", type=positive, default=5, help="turns against each runner; default: 5")
    command.set_defaults(action=race_narrow, tfcompile_python=None)
    command = commands.add_parser("jax", help="time models from JAX beside jax.jit and TensorFlow's exports")
    add = command.add_argument
    add("models", nargs="*", type=jax_model, default=from_jax.MODELS, help=f"default: {' '.join(from_jax.MODELS)}")
    add("--xlac", type=program, default=str(ROOT / "build/bin/xlac"))
    add("--rounds", type=positive, default=9, help="turns of each runner; default: 9")
    add("--cache", type=Path, default=ROOT / "build/bench", metavar="DIR", help="the exports are in its models/jax")
    add("--timeout", type=positive, default=600, metavar="SECONDS", help="to compile, or to load; default: 600")
    command.set_defaults(action=race_jax)
    command = commands.add_parser("ops", help="time each op beside TensorFlow, at two sizes")
    add = command.add_argument
    add("names", nargs="*", metavar="NAME", help="a case, an op with its variants, or a family; default: all")
    add("--xlac", type=program, default=str(ROOT / "build/bin/xlac"))
    add("--keep", type=Path, metavar="DIR", help="leave each model, with its inputs, in DIR/NAME-SCALE")
    add("--tensorflow", type=program, metavar="PYTHON", help="one that has TensorFlow; default: that of the peers")
    add("--cache", type=Path, default=ROOT / "build/bench", metavar="DIR", help="for the peers")
    add("--timeout", type=positive, default=60, metavar="SECONDS", help="for one case at one size; default: 60")
    command.set_defaults(action=sweep_ops, tfcompile_python=None, retry=False)

    alone = argparse.ArgumentParser(add_help=False)
    alone.add_argument("models", nargs="*", default=["zoo"], help="as for run")
    alone.add_argument("--xlac", type=program, default=str(ROOT / "build/bin/xlac"))
    alone.set_defaults(cache=ROOT / "build/bench", tfcompile_python=None, timeout=600, retry=False)
    command = commands.add_parser("cost", parents=[alone], help="compare predicted with measured times")
    command.add_argument("--threads", type=positive, default=1)
    command.add_argument("--seconds", type=float, default=1, help="to measure each model for; default: 1")
    command.add_argument("--rounds", type=positive, default=3, help="of calibrating and measuring; default: 3")
    command.add_argument("--least", action="store_true", help="take the least time, on a busy machine")
    command.add_argument("--tensorflow", type=program, metavar="PYTHON", help="also ask this one's estimator")
    command.set_defaults(action=compare_costs)
    command = commands.add_parser("build", parents=[alone], help="time a call, compiling and the cache")
    command.add_argument("--batches", action="store_true", help="instead, time a batch size given at run time")
    command.set_defaults(action=time_building)
    command = commands.add_parser("gpu-code", parents=[alone], help="count launches, spills and wasted accesses")
    command.add_argument("--gpu", default="sm_90", help="default: sm_90")
    command.add_argument("--precision", default="f32", help="default: f32")
    command.set_defaults(action=judge_gpu_code)
    command = commands.add_parser("scale", help="compile graphs of up to half a million nodes")
    command.add_argument("--only", choices=scale.GRAPHS, nargs="+", default=[*scale.GRAPHS])
    command.add_argument("--xlac", type=program, default=str(ROOT / "build/bin/xlac"))
    command.add_argument("--shrink", type=positive, default=1, metavar="N", help="divide every size by N")
    command.set_defaults(action=time_scaling)
    return parser.parse_args()


def find_cases(words: list[str], cache: Cache) -> list[Path]:
    folders = []
    for word in words:
        if word in SETS or word in GENERATED:
            folders += cache.generate([GENERATED[model] for model in SETS.get(word, [word])])
        elif found := find_case_folders(Path(word)):
            folders += found
        else:
            raise BenchError(f"{word} is not a folder with a case.json, nor one of {', '.join([*SETS, *GENERATED])}")
    return folders


def open_cache(args: argparse.Namespace) -> Cache:
    return Cache(args.cache.absolute(), args.tfcompile_python, args.timeout, args.retry)


def prepare(args: argparse.Namespace) -> int:
    cache = open_cache(args)
    for case in map(Case, find_cases(args.models, cache)):
        for name in args.peers:
            try:
                cache.converted(case, PEERS[name].conversion, args.threads)
            except BenchError as error:
                print(f"{case.name}: {name}: {error}", flush=True)
    return 0


def check_threads(threads: int) -> None:
    if threads > (cores := len(processes.all_cores())):
        raise BenchError(f"--threads {threads} needs as many cores, and this process may use {cores}")


def run(args: argparse.Namespace) -> int:
    check_threads(args.threads)
    results = Results.load(args.results) if args.results.exists() else Results(machine.description())
    if results.machine != machine.description():
        raise BenchError(f"{args.results} is from another machine ({results.machine}); choose another --results")
    cache = open_cache(args)
    folders = find_cases(args.models, cache)
    if args.peers:
        results.versions |= {name: cache.versions[name] for name in RECORDED_PACKAGES if name in cache.versions}
    with tempfile.TemporaryDirectory() as scratch:
        limits = machine.measure_limits(Path(scratch))

    racer = Racer(args.xlac, args.baseline, args.peers, args.threads, args.rounds, cache, limits)
    failed = False
    for case in map(Case, folders):
        race = racer.race(case)
        failed |= bool(race.problem and not race.problem.startswith(REFUSAL))
        results.add(race)
        results.save(args.results)
    return int(failed)


def race_narrow(args: argparse.Namespace) -> int:
    check_threads(args.threads)
    cache = open_cache(args)
    cases = [Case(folder) for folder in find_cases(args.models, cache)]
    return int(not narrow.Contest(args.xlac, args.peers, args.threads, args.rounds, cache).run(cases))


def race_jax(args: argparse.Namespace) -> int:
    return int(not from_jax.Contest(args.xlac, args.rounds, args.cache.absolute(), args.timeout).run(args.models))


def sweep_ops(args: argparse.Namespace) -> int:
    python = args.tensorflow or open_cache(args).python
    return int(not sweep.run(python, args.xlac, args.names, args.keep, args.timeout))


def compare_costs(args: argparse.Namespace) -> int:
    cases = [Case(folder) for folder in find_cases(args.models, open_cache(args))]
    cost.Comparison(args.xlac, args.threads, args.seconds, args.least).run(cases, args.rounds, args.tensorflow)
    return 0


def time_building(args: argparse.Namespace) -> int:
    building.report(args.xlac, [Case(folder) for folder in find_cases(args.models, open_cache(args))], args.batches)
    return 0


def judge_gpu_code(args: argparse.Namespace) -> int:
    cases = [Case(folder) for folder in find_cases(args.models, open_cache(args))]
    gpu_code.report(args.xlac, cases, args.gpu, args.precision)
    return 0


def time_scaling(args: argparse.Namespace) -> int:
    scale.report(args.xlac, args.only, args.shrink)
    return 0


def report(args: argparse.Namespace) -> int:
    results = Results.load(args.results)
    sections = [s for s in tables.sections(results) if args.set in (None, s.name) and args.threads in (None, s.threads)]
    if not sections:
        raise BenchError(f"{args.results} has no such results")
    print(tables.markdown(results, sections))
    if args.chart:
        args.chart.write_text(chart.draw(sections))
    return 0


if __name__ == "__main__":
    # Unwinding ends the children, which would otherwise stay suspended for ever.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    arguments = parse_arguments()
    try:
        sys.exit(arguments.action(arguments))
    except (BenchError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"bench: {error}")
