"""Draws time against size for both tools, on logarithmic axes, as SVG."""

from __future__ import annotations

import math
from dataclasses import dataclass

WIDTH, HEIGHT = 740, 420
LEFT, RIGHT, TOP, BOTTOM = 70, 40, 20, 50
COLOURS = ["#1f6feb", "#d1600a"]

Points = list[tuple[float, float]]


@dataclass
class Axis:
    first: int  # powers of ten
    last: int
    start: float  # pixels
    end: float

    @staticmethod
    def covering(values: list[float], start: float, end: float) -> Axis:
        first = math.floor(math.log10(min(values)))
        return Axis(first, max(math.ceil(math.log10(max(values))), first + 1), start, end)

    def place(self, value: float) -> int:
        return round(self.start + (math.log10(value) - self.first) / (self.last - self.first) * (self.end - self.start))

    def ticks(self) -> list[float]:
        return [10.0 ** power for power in range(self.first, self.last + 1)]


def label(x: float, y: float, text: str, anchor: str = "middle", extra: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}"{extra}>{text}</text>'


def scatter(series: dict[str, Points], x_title: str, y_title: str) -> str:
    series = {name: [(x, y) for x, y in points if x > 0 and y > 0] for name, points in series.items()}
    everything = [point for points in series.values() for point in points]
    across = Axis.covering([x for x, _ in everything], LEFT, WIDTH - RIGHT)
    up = Axis.covering([y for _, y in everything], HEIGHT - BOTTOM, TOP)
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" '
             'font-size="13">', f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>']
    for tick in across.ticks():
        parts += [f'<path d="M{across.place(tick)} {TOP}V{HEIGHT - BOTTOM}" stroke="#ddd"/>',
                  label(across.place(tick), HEIGHT - BOTTOM + 18, f"{tick:,.10g}")]
    for tick in up.ticks():
        parts += [f'<path d="M{LEFT} {up.place(tick)}H{WIDTH - RIGHT}" stroke="#ddd"/>',
                  label(LEFT - 6, up.place(tick) + 4, f"{tick:,.10g}", "end")]
    parts += [label((LEFT + WIDTH - RIGHT) / 2, HEIGHT - 10, x_title),
              label(-(TOP + HEIGHT - BOTTOM) / 2, 16, y_title, extra=' transform="rotate(-90)"')]
    for row, (colour, (name, points)) in enumerate(zip(COLOURS, series.items())):
        dots = "".join(f"M{across.place(x)} {up.place(y)}h0" for x, y in points)
        parts += [f'<path d="{dots}" stroke="{colour}" stroke-width="5" stroke-linecap="round" opacity="0.6"/>',
                  label(LEFT + 12, TOP + 20 + 18 * row, name, "start", f' fill="{colour}" font-weight="bold"')]
    return "\n".join([*parts, "</svg>\n"])
