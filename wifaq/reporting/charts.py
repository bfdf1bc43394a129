"""Bar and line charts."""

import math
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from wifaq.reporting import svg
from wifaq.reporting.table import Format, format_value

# From Okabe and Ito's colour-blind safe palette, the ones that show on both white and black.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_DASHES = ("none", "7 4", "2 3", "9 3 2 3", "12 6")  # lines differ in grey print too
_BAR_COLOUR = "#3d93cc"
_PLOT_WIDTH, _PLOT_HEIGHT, _ROW_HEIGHT = 420, 220, 28


class Bar(NamedTuple):
    label: str
    value: float | None
    interval: tuple[float, float] | None = None


class Series(NamedTuple):
    name: str
    values: Sequence[float | None]  # None leaves a gap


class _Axis(NamedTuple):
    ticks: list[float]
    labels: list[str]

    def share(self, value: float) -> float:
        return (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])


def _known(value: float | None) -> float | None:
    return value if value is not None and math.isfinite(value) else None


def _axis(values: Iterable[float | None], format: Format, bounds: tuple[float, float] | None) -> _Axis:
    """Round ticks that cover the values and the bounds: by default from 0, and up to 1 for a fraction."""
    covered = [value for value in map(_known, values) if value is not None]
    covered += bounds or (0, 1 if format in ("coefficient", "percent") else 0)
    low, high = min(covered), max(covered)
    if low == high:
        high += 1
    rough = max((high - low) / 6, 1 if format == "count" else 0)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * multiple for multiple in (1, 2, 5, 10) if power * multiple >= rough)
    ticks = [step * at for at in range(math.floor(round(low / step, 9)), math.ceil(round(high / step, 9)) + 1)]
    return _Axis(ticks, [f"{tick * 100:g}%" if format == "percent" else f"{tick:,.10g}" for tick in ticks])


def bar_chart(
    slug: str,
    title: str,
    bars: Sequence[Bar],
    *,
    format: Format = "coefficient",
    axis_title: str = "",
    bounds: tuple[float, float] | None = None,
) -> svg.Figure:
    """Horizontal bars from zero, each with its value written out and a whisker for its interval."""
    axis = _axis([0, *(value for bar in bars for value in (bar.value, *(bar.interval or ())))], format, bounds)
    labels = [svg.shortened(bar.label) for bar in bars]
    shown = [format_value(bar.value, format) for bar in bars]
    left, bottom = svg.text_width(*labels) + 16, 6 + _ROW_HEIGHT * len(bars)

    def x(value: float) -> float:
        return left + _PLOT_WIDTH * axis.share(value)

    parts = []
    for tick, label in zip(axis.ticks, axis.labels, strict=True):
        parts.append(svg.line(x(tick), 4, x(tick), bottom, stroke_opacity=0.15 if tick else 0.7))
        parts.append(svg.text(x(tick), bottom + 12, label, "middle"))
    for at, bar in enumerate(bars):
        y = 6 + _ROW_HEIGHT * (at + 0.5)
        parts += [svg.text(left - 8, y, labels[at], "end"), svg.text(left + _PLOT_WIDTH + 10, y, shown[at])]
        if (value := _known(bar.value)) is None:
            continue
        start, end = sorted((x(0), x(value)))
        meaning = svg.tooltip(f"{bar.label}: {shown[at]}")
        parts.append(svg.element("rect", meaning, x=start, y=y - 9, width=end - start, height=18, fill=_BAR_COLOUR))
        if bar.interval:
            low, high = map(x, bar.interval)
            whisker = f"M{low:.1f} {y - 5}v10m0 -5H{high:.1f}m0 -5v10"
            parts.append(svg.element("path", d=whisker, fill="none", stroke=svg.INK, stroke_width=1.5))
    parts.append(svg.text(left + _PLOT_WIDTH / 2, bottom + 32, axis_title, "middle"))
    width = left + _PLOT_WIDTH + svg.text_width(*shown) + 20
    return svg.Figure(slug, title, svg.drawing(title, width, bottom + (44 if axis_title else 24), parts))


def line_chart(
    slug: str,
    title: str,
    x_labels: Sequence[str],
    series: Sequence[Series],
    *,
    format: Format = "coefficient",
    x_title: str = "",
    bounds: tuple[float, float] | None = None,
) -> svg.Figure:
    """A line for each series over evenly spaced points, with a legend."""
    axis = _axis((value for one in series for value in one.values), format, bounds)
    labels = [svg.shortened(label, 20) for label in x_labels]
    left = max(svg.text_width(*axis.labels) + 12, svg.text_width(*labels[:1]) / 2)
    right, bottom = left + _PLOT_WIDTH, 12 + _PLOT_HEIGHT
    spacing = _PLOT_WIDTH / max(len(labels), 1)
    xs = [left + spacing * (at + 0.5) for at in range(len(labels))]

    def y(value: float) -> float:
        return bottom - _PLOT_HEIGHT * axis.share(value)

    parts = []
    for tick, label in zip(axis.ticks, axis.labels, strict=True):
        parts.append(svg.line(left, y(tick), right, y(tick), stroke_opacity=0.15 if tick else 0.7))
        parts.append(svg.text(left - 8, y(tick), label, "end"))
    every = math.ceil((svg.text_width(*labels) + 6) / spacing)
    parts += [svg.text(x, bottom + 14, label, "middle") for x, label in zip(xs[::every], labels[::every], strict=True)]
    parts.append(svg.text(left + _PLOT_WIDTH / 2, bottom + 36, x_title, "middle"))

    names = [svg.shortened(one.name) for one in series]
    for at, one in enumerate(series):
        colour, legend_y = _COLOURS[at % len(_COLOURS)], 20 + 22 * at
        points = [
            None if value is None else (x, y(value), f"{one.name} · {label}: {format_value(value, format)}")
            for x, label, value in zip(xs, x_labels, map(_known, one.values), strict=True)
        ]
        path = f"M{right + 14:.1f} {legend_y}h30"
        for _, run in groupby(points, key=bool):
            if joined := " ".join(f"{point[0]:.1f},{point[1]:.1f}" for point in run if point):
                path += f"M{joined}"
        dashes = _DASHES[at % len(_DASHES)]
        parts.append(svg.element("path", d=path, fill="none", stroke=colour, stroke_width=2, stroke_dasharray=dashes))
        parts += [svg.element("circle", svg.tooltip(p[2]), cx=p[0], cy=p[1], r=3.5, fill=colour) for p in points if p]
        parts.append(svg.text(right + 52, legend_y, names[at]))
    height = max(bottom + (48 if x_title else 26), 20 + 22 * len(series))
    return svg.Figure(slug, title, svg.drawing(title, right + 60 + svg.text_width(*names), height, parts))
