"""Draws xlac's speed-ups over the fastest peers as an SVG file that needs nothing else."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

from .processes import BenchError
from .tables import COMPARISONS, OVER_ALL, OVER_TENSORFLOW, TITLES, Section, closest, short_name

# The legend's text and the colour of each comparison. The colours also differ in lightness.
SERIES = {
    OVER_TENSORFLOW: ("over the fastest of TensorFlow's runners", "#9ecae1"),
    OVER_ALL: ("over the fastest of all peers", "#08519c"),
}
INK, MUTED, GRID = "#1f2328", "#59636e", "#e1e4e8"
WIDTH, MARGIN, PLOT_LEFT, PLOT_RIGHT = 800, 16, 190, 660
BAR, GAP = 13, 9


@dataclass(frozen=True)
class Bar:
    series: str
    speedup: float
    peer: str = ""


@dataclass(frozen=True)
class Axis:
    """Logarithmic, so that twice as fast and half as fast are equally far from parity. Ends are powers of two."""

    low: int
    high: int

    def x(self, speedup: float) -> float:
        return round(PLOT_LEFT + (PLOT_RIGHT - PLOT_LEFT) * (math.log2(speedup) - self.low) / (self.high - self.low), 1)


Rows = dict[str, list[Bar]]


def rows_of(section: Section) -> Rows:
    means = {series: mean for series, mean in section.means().items() if series in SERIES}
    rows = {
        short_name(race): [Bar(s, best[0], TITLES[best[1]]) for s in means if (best := closest(race, COMPARISONS[s]))]
        for race in section.finished
    }
    rows["Geometric mean"] = [Bar(*item) for item in means.items()]
    return {name: bars for name, bars in rows.items() if bars}


def text(x: float, y: float, content: str, style: str = "") -> str:
    return f'<text x="{x}" y="{y}" {style}>{escape(content)}</text>'


def rectangle(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def height_of(rows: Rows) -> int:
    return GAP + sum(len(bars) * BAR + GAP for bars in rows.values())


def panel(rows: Rows, axis: Axis, top: int) -> Iterator[str]:
    for power in range(axis.low, axis.high + 1):
        x = axis.x(2**power)
        yield rectangle(x - 0.5, top, 1, height_of(rows), GRID if power else INK)
        yield text(x, top + height_of(rows) + 14, f"{2**power:g}x", f'text-anchor="middle" fill="{MUTED}"')
    y = top + GAP
    for name, bars in rows.items():
        weight = "normal" if bars[0].peer else "bold"
        yield text(PLOT_LEFT - 10, y + len(bars) * BAR / 2 + 4, name, f'text-anchor="end" font-weight="{weight}"')
        for bar in bars:
            left, right = sorted((axis.x(1), axis.x(bar.speedup)))
            yield rectangle(left, y, right - left, BAR - 1, SERIES[bar.series][1])
            yield text(right + 5, y + 10, f"{bar.speedup:.2f}x {bar.peer}", f'font-size="11" font-weight="{weight}"')
            y += BAR
        y += GAP


def draw(sections: list[Section]) -> str:
    panels = {section.title: rows for section in sections if (rows := rows_of(section))}
    bars = [bar for rows in panels.values() for row in rows.values() for bar in row]
    if not bars:
        raise BenchError("there is no chart without a peer that was timed")
    powers = [math.log2(bar.speedup) for bar in bars]
    axis = Axis(min(0, math.floor(min(powers))), max(1, math.ceil(max(powers))))

    shapes = [text(MARGIN, 28, "xlac's speed-up on the CPU", 'font-size="16" font-weight="bold"')]
    for i, series in enumerate(series for series in SERIES if any(bar.series == series for bar in bars)):
        label, colour = SERIES[series]
        shapes += [rectangle(MARGIN + 300 * i, 42, 12, 12, colour), text(MARGIN + 300 * i + 18, 52, label)]
    y = 84
    for title, rows in panels.items():
        shapes += [text(MARGIN, y, title, 'font-size="13" font-weight="bold"'), *panel(rows, axis, y + 8)]
        y += height_of(rows) + 52
    height = y - MARGIN
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
            f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12" fill="{INK}">',
            # A page may be dark.
            rectangle(0, 0, WIDTH, height, "white"),
            *shapes,
            "</svg>\n",
        ]
    )
