"""Writes results as Markdown."""

import math
import statistics
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from .peers import BASELINE, EXACT, ONE_THREAD, PEERS, TENSORFLOW_PEERS
from .results import Race, Results

TITLES = {
    **{name: peer.title for name, peer in PEERS.items()},
    BASELINE: "Baseline",
    EXACT: "Exact size",
    ONE_THREAD: "One thread",
}
OVER_TENSORFLOW, OVER_ALL = "Over TensorFlow's", "Over all"
COMPARISONS: dict[str, Collection[str]] = {
    OVER_TENSORFLOW: TENSORFLOW_PEERS,
    OVER_ALL: PEERS,
    "Over baseline": [BASELINE],
    "Over exact size": [EXACT],
    "Over one thread": [ONE_THREAD],
}


def closest(race: Race, runners: Collection[str]) -> tuple[float, str] | None:
    """xlac's speed-up over the one of these runners that it gains least on, and that runner."""
    return min(((match.speedup, name) for name, match in race.timed.items() if name in runners), default=None)


def short_name(race: Race) -> str:
    return race.model.rpartition("/")[2]


@dataclass(frozen=True)
class Section:
    """The races of one set of models at one thread count."""

    name: str
    threads: int
    races: list[Race]

    @property
    def title(self) -> str:
        return f"{self.name}, {self.threads} thread{'s' * (self.threads > 1)}"

    @property
    def finished(self) -> list[Race]:
        return [race for race in self.races if not race.problem]

    @property
    def runners(self) -> list[str]:
        return [name for name in TITLES if any(name in race.matches for race in self.finished)]

    def means(self) -> dict[str, float]:
        """The geometric mean of each comparison that has results, over the models that have them."""
        means = {}
        for title, runners in COMPARISONS.items():
            if speedups := [best[0] for race in self.finished if (best := closest(race, runners))]:
                means[title] = statistics.geometric_mean(speedups)
        if set(self.runners) & set(PEERS) <= set(TENSORFLOW_PEERS):
            means.pop(OVER_ALL, None)
        return means


def sections(results: Results) -> list[Section]:
    groups: dict[tuple[str, int], list[Race]] = {}
    for race in results.races:
        groups.setdefault((race.model.rpartition("/")[0], race.threads), []).append(race)
    return [Section(*key, races) for key, races in groups.items()]


def figure(value: float | None, unit: float = 1) -> str:
    """Three significant digits, without an exponent."""
    if not value:
        return "-" if value is None else "0"
    return f"{value / unit:.{max(0, 2 - math.floor(math.log10(value / unit)))}f}"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(cells)} |" for cells in (header, *rows)]
    return "\n".join([lines[0], "|---|" + "--:|" * (len(header) - 1), *lines[1:]])


def code(text: str) -> str:
    return "`" + text.replace("`", "'") + "`"


def time_table(section: Section) -> str:
    runners, means = section.runners, section.means()
    rows = []
    for race in section.finished:
        times = {name: statistics.median(match.theirs) for name, match in race.timed.items()}
        speedups = [closest(race, COMPARISONS[title]) for title in means]
        peak = race.limits["flops"] * race.threads
        rows.append(
            [
                short_name(race),
                figure(race.seconds, 1e-3),
                *(figure(times.get(name), 1e-3) for name in runners),
                *(f"{best[0]:.2f}" if best else "-" for best in speedups),
                f"{race.flops / race.seconds / peak:.0%}" if race.flops else "-",
            ]
        )
    if means:
        rows.append(["Geometric mean", "", *[""] * len(runners), *(f"{mean:.2f}" for mean in means.values()), ""])
    return table(["Model (ms)", "xlac", *(TITLES[name] for name in runners), *means, "Of FMA peak"], rows)


def cost_row(race: Race) -> list[str]:
    loads = [
        (m.first_result_seconds, name) for name, m in race.timed.items() if name in PEERS and m.first_result_seconds
    ]
    return [
        short_name(race),
        figure(race.compile_seconds),
        figure(race.object_bytes, 1e6),
        figure(race.workspace_bytes, 1e6),
        figure(race.first_result_seconds, 1e-3),
        f"{figure(min(loads)[0], 1e-3)} ({TITLES[min(loads)[1]]})" if loads else "-",
    ]


def cost_table(section: Section) -> str:
    header = ["Model", "Compile (s)", "Object (MB)", "Workspace (MB)", "First result (ms)", "Quickest peer's (ms)"]
    return table(header, map(cost_row, section.finished))


def problems(section: Section) -> Iterator[str]:
    """One line for each runner and reason, with the models that it applies to."""
    models: dict[tuple[str, str], list[str]] = {}
    for race in section.races:
        for runner, problem in [("xlac", race.problem), *((TITLES[n], m.problem) for n, m in race.matches.items())]:
            if problem:
                models.setdefault((runner, code(problem)), []).append(short_name(race))
    for (runner, problem), names in models.items():
        yield f"- {runner} on {', '.join(names)}: {problem}"


def setting(results: Results, races: list[Race]) -> str:
    limits = {key: figure(statistics.median(race.limits[key] for race in races), 1e9) for key in races[0].limits}
    versions = [*sorted({race.xlac_version for race in races}), *map(" ".join, results.versions.items())]
    return (
        f"- Machine: {results.machine}.\n"
        f"- One core: FMA peak {limits['flops']} GFLOP/s; reads 128 KiB at {limits['read_128_kib']} GB/s, "
        f"4 MiB at {limits['read_4_mib']} GB/s and 512 MiB at {limits['read_512_mib']} GB/s.\n"
        f"- Versions: {', '.join(versions)}.\n"
        f"- Measured on {', '.join(sorted({race.date for race in races}))}."
    )


def markdown(results: Results, chosen: list[Section]) -> str:
    blocks = []
    for section in chosen:
        blocks.append(f"### {section.title}")
        if section.finished:
            blocks += [time_table(section), cost_table(section)]
        if lines := list(problems(section)):
            blocks += ["Not timed:", "\n".join(lines)]
    races = [race for section in chosen for race in section.races]
    if len(builds := {race.subject.partition("-")[2] for race in races}) > 1:
        blocks.append(f"These results come from {len(builds)} different builds of xlac.")
    return "\n\n".join([*blocks, "### Setting", setting(results, races)])
