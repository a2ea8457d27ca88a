"""Lets xlac take turns with one other runner after another."""

import contextlib
import datetime
import json
import select
import signal
import statistics
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from . import compiled, processes
from .cache import Cache
from .cases import Case, file_digest
from .peers import BASELINE, EXACT, GRAPH, ONE_THREAD, PEERS
from .processes import BenchError
from .results import Match, Race

# xlac's exit status for a model that it does not take.
REFUSED = 1
REFUSAL = "refused: "


class Contestant:
    """A runner's process. It is suspended except in its turns, since thread pools spin while they wait."""

    def __init__(self, child: processes.Child, timeout: float) -> None:
        self.child, self.timeout = child, timeout
        self.first_result_seconds = self.answer()

    def answer(self) -> float:
        process = self.child.process
        assert process.stdout
        if not select.select([process.stdout], [], [], self.timeout)[0]:
            process.kill()
            process.wait()
            raise BenchError(f"no answer in {self.timeout:g} s")
        if not (line := process.stdout.readline()):
            raise self.child.failure()
        process.send_signal(signal.SIGSTOP)
        return float(line)

    def turn(self) -> float:
        """The seconds of one run."""
        process = self.child.process
        if self.has_ended:
            raise self.child.failure()
        process.send_signal(signal.SIGCONT)
        print(file=process.stdin, flush=True)
        return self.answer()

    @property
    def has_ended(self) -> bool:
        return self.child.process.poll() is not None

    def race(self, other: "Contestant", rounds: int) -> Match:
        match = Match(first_result_seconds=other.first_result_seconds)
        for _ in range(rounds):
            match.theirs.append(other.turn())
            match.ours.append(self.turn())
        return match


@contextlib.contextmanager
def started_runner(
    python: Path,
    loader: str,
    case: Case,
    folder: Path,
    threads: int,
    timeout: float,
    variables: Mapping[str, str],
    outputs: Path | None = None,
) -> Iterator[Contestant]:
    """Given `outputs`, the runner saves its first ones in that file instead of checking them."""
    command = [python, "-m", "xlac_dev.bench.runners", loader, case.folder, folder, threads, *filter(None, [outputs])]
    variables = {"OMP_NUM_THREADS": str(threads), **variables}
    with processes.started(command, processes.last_cores(threads), variables) as child:
        yield Contestant(child, timeout)


@contextlib.contextmanager
def marking_refusals() -> Iterator[None]:
    """Around a call of xlac, starts the message with REFUSAL if it does not take the model."""
    try:
        yield
    except BenchError as error:
        raise BenchError(f"{REFUSAL}{error}") if error.status == REFUSED else error from None


@dataclass(frozen=True)
class Racer:
    xlac: Path
    baseline: Path | None
    peers: Sequence[str]
    threads: int
    rounds: int
    cache: Cache
    limits: dict[str, float]

    @contextlib.contextmanager
    def start(self, name: str, case: Case, scratch: Path) -> Iterator[Contestant]:
        threads = 1 if name == ONE_THREAD else self.threads
        python, loader, folder = Path(sys.executable), "xlac.load", scratch / "xlac"
        variables = {}
        if peer := PEERS.get(name):
            python, loader = self.cache.python_for(peer.conversion), peer.loader
            folder = self.cache.converted(case, peer.conversion, threads)
            variables = peer.variables
        elif name == BASELINE and self.baseline:
            folder = scratch / BASELINE
            compiled.build(self.baseline, case, folder, self.cache.timeout)
        elif name == EXACT:
            folder = scratch / EXACT
            compiled.build(self.xlac, case, folder, self.cache.timeout, with_ranges=False)
        with started_runner(python, loader, case, folder, threads, self.cache.timeout, variables) as runner:
            yield runner

    def match(self, xlac: Contestant, name: str, case: Case, scratch: Path) -> Match:
        try:
            with self.start(name, case, scratch) as other:
                return xlac.race(other, self.rounds)
        except BenchError as error:
            # A failure of xlac's must not be recorded against the other runner.
            if xlac.has_ended:
                raise
            return Match(problem=str(error))

    def direct_flops(self, case: Case) -> int | None:
        """From the frozen graph, which exists once a peer has run. The peak is that of f32, so f64 has no count."""
        if any(y.dtype == np.float64 for y in case.expected):
            return None
        return json.loads((self.cache.converted(case, GRAPH, 1) / "flops.json").read_text()) or None

    def fill(self, race: Race, case: Case, scratch: Path) -> None:
        with marking_refusals():
            costs = compiled.build(self.xlac, case, scratch / "xlac", self.cache.timeout)
        race.compile_seconds, race.object_bytes = costs
        with self.start("xlac", case, scratch) as xlac:
            race.first_result_seconds, race.workspace_bytes = compiled.start_up(case, scratch / "xlac", self.threads)
            race.alone.append(xlac.turn())
            print(f"{case.name}: xlac: {1e3 * race.seconds:.4g} ms", flush=True)
            own = {ONE_THREAD: self.threads > 1, BASELINE: self.baseline, EXACT: case.ranges}
            for name in [*filter(own.get, own), *self.peers]:
                match = race.matches[name] = self.match(xlac, name, case, scratch)
                outcome = match.problem or f"{1e3 * statistics.median(match.theirs):.4g} ms, {match.speedup:.2f}x"
                print(f"{case.name}: {name}: {outcome}", flush=True)
        if race.timed.keys() & PEERS:
            race.flops = self.direct_flops(case)

    def race(self, case: Case) -> Race:
        subject = f"{case.digest[:16]}-{file_digest(self.xlac)[:16]}"
        version = processes.call(self.xlac, "--version").strip()
        race = Race(case.name, self.threads, subject, version, datetime.date.today().isoformat(), self.limits)
        with tempfile.TemporaryDirectory() as scratch:
            try:
                self.fill(race, case, Path(scratch))
            except BenchError as error:
                race.problem = str(error)
                race.matches.clear()
                print(f"{case.name}: xlac: {error}", flush=True)
        return race
