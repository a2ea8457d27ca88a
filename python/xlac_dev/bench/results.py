"""The results file, in which the races of several runs accumulate."""

import json
import statistics
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from .processes import BenchError

FORMAT = 1


@dataclass
class Match:
    """xlac against one other runner: the seconds of a run in each round, or why there are none."""

    theirs: list[float] = field(default_factory=list)
    ours: list[float] = field(default_factory=list)
    first_result_seconds: float | None = None
    problem: str | None = None

    @property
    def speedup(self) -> float:
        return statistics.median(theirs / ours for theirs, ours in zip(self.theirs, self.ours, strict=True))


@dataclass
class Race:
    """One model at one thread count."""

    model: str
    threads: int
    # Hashes of the model and of xlac. Matches are kept only while both stay the same.
    subject: str
    xlac_version: str
    date: str
    limits: dict[str, float]
    # Why xlac was not timed.
    problem: str | None = None
    # Of direct matrix products and convolutions in f32.
    flops: int | None = None
    compile_seconds: float | None = None
    object_bytes: int | None = None
    workspace_bytes: int | None = None
    first_result_seconds: float | None = None
    # xlac's turns before any other runner was loaded.
    alone: list[float] = field(default_factory=list)
    matches: dict[str, Match] = field(default_factory=dict)

    @property
    def timed(self) -> dict[str, Match]:
        return {name: match for name, match in self.matches.items() if not match.problem}

    @property
    def seconds(self) -> float:
        return statistics.median(self.alone + [turn for match in self.timed.values() for turn in match.ours])


@dataclass
class Results:
    machine: str
    versions: dict[str, str] = field(default_factory=dict)
    races: list[Race] = field(default_factory=list)

    @classmethod
    def load(cls, file: Path) -> Self:
        try:
            content = json.loads(file.read_text())
            if (version := content.pop("format")) != FORMAT:
                raise BenchError(f"{file} has format {version}, expected {FORMAT}")
            for race in content["races"]:
                race["matches"] = {name: Match(**match) for name, match in race.get("matches", {}).items()}
            return cls(**{**content, "races": [Race(**race) for race in content["races"]]})
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise BenchError(f"{file} is not a results file: {error}") from None

    def save(self, file: Path) -> None:
        file.parent.mkdir(parents=True, exist_ok=True)
        partial = file.with_name(f"{file.name}.partial")
        partial.write_text(json.dumps({"format": FORMAT, **asdict(self)}, indent=1) + "\n")
        partial.replace(file)

    def add(self, race: Race) -> None:
        for i, earlier in enumerate(self.races):
            if (earlier.model, earlier.threads) == (race.model, race.threads):
                if earlier.subject == race.subject and not race.problem:
                    race.matches = earlier.matches | race.matches
                    race.flops = race.flops or earlier.flops
                self.races[i] = race
                return
        self.races.append(race)
