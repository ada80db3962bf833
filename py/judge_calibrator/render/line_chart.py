"""Curves on two axes, each named where it runs."""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.document.blocks import Dot, LineChart, Scale
from judge_calibrator.document.numbers import PERCENT
from judge_calibrator.render.charts import Axis
from judge_calibrator.render.markup import Markup, join, tag

Point = tuple[float, float]
"""Percentages of the plot, from its top left corner."""

# A label's size on the narrowest plot, in percentages. What fits there fits on any wider one.
_LETTER, _LINE, _GAP = 2.6, 7.5, 1.5
_SAMPLE = 20
_SPOTS = 13
_TRACED = 100
_WAYS = np.array(list(product((1, -1), (-1, 1))))
_FILLED = np.array(list(product(np.linspace(-1, 1, 30), np.linspace(-1, 1, 5))))
"""The points of a label, as ink that later labels avoid."""


def line_chart(chart: LineChart, table: Markup) -> Markup:
    """The picture, and folded beneath it the numbers, which is what a screen reader gets."""
    across, up = _axes(chart)

    def point(x: float, y: float | None) -> Point:
        return 100 * across.share(x), 0 if y is None else 100 - 100 * up.share(y)

    paths = [[point(*xy) for xy in zip(c.x, c.y, strict=True)] for c in chart.curves]
    marks = [
        [point(mark.x, mark.y)] + [point(mark.x, up.ticks[0])] * (mark.y is None)
        for mark in chart.marks
    ]
    reaches = [[point(dot.x, y) for y in _heights(dot)] for dot in chart.dots]
    labels = _Labels([*paths, *marks, *reaches])
    drawn, names = [], []
    for mark, path in zip(chart.marks, marks, strict=True):
        drawn.append(tag("g.mark", _line(*path)) if mark.y is None else tag("g", _circle(path[0])))
        names.append(tag("g.mark", labels.beside(path, mark.label)))
    by_emphasis = sorted(range(len(paths)), key=lambda at: chart.curves[at].emphasis != "main")
    for dash, at in enumerate(by_emphasis, bool(chart.dots)):
        curve = chart.curves[at]
        drawn.insert(0, tag(f"g.{curve.emphasis}", _polyline(paths[at], dash)))
        names.append(tag(f"g.{curve.emphasis}", labels.beside(paths[at], curve.label, dash)))
    drawn += [tag("g.main", _line(low, high), _circle(value)) for low, value, high in reaches]
    plot = tag("div.plot", tag("svg", _grid(chart, across, up), drawn, names))
    picture = tag("small", chart.y.title), plot, tag("small", chart.x.title)
    return join(
        tag(
            "figure.lines", tag("figcaption", chart.title), tag("div", picture, aria_hidden="true")
        ),
        tag("details.numbers", tag("summary", "As a table"), table, data_key=chart.title),
    )


class _Labels:
    """Puts each label next to its own line, where it covers least of everything else."""

    def __init__(self, paths: Sequence[Sequence[Point]]) -> None:
        self.ink = np.concatenate([np.empty((0, 2)), *(_along(p, _TRACED) for p in paths if p)])

    def beside(self, path: Sequence[Point], label: str, dash: int | None = None) -> Markup | None:
        """With `dash`, a sample of the line goes first, for where curves run close together."""
        if not (path and label):
            return None
        spots = _along(path, _SPOTS)
        anchors, ways = np.repeat(spots, len(_WAYS), axis=0), np.tile(_WAYS, (len(spots), 1))
        sample = 0 if dash is None else _SAMPLE
        half = np.array([_LETTER * (len(label) + sample / 6), _LINE]) / 2
        centres = anchors + ways * (half + _GAP)
        apart = np.maximum(*(abs(centres[:, [s]] - self.ink[:, s]) - half[s] for s in (0, 1)))
        outside = np.maximum(np.abs(centres - 50) + half - 52, 0).sum(axis=1)
        # Falls off like exp(−x), at a fraction of its cost in the page.
        nearness = np.maximum(1 - np.maximum(apart, 0) / (4 * _LINE), 0)
        crowding = np.square(np.square(nearness)).mean(axis=1)
        best = int(np.argmin(10 * outside + (apart < 0).sum(axis=1) + crowding))
        self.ink = np.concatenate([self.ink, centres[best] + _FILLED * half])
        (x, y), (right, down) = anchors[best].tolist(), ways[best].tolist()
        middle, side = 11 * down, "start" if right > 0 else "end"
        key = tag(f"line.dash-{dash}", x1=4 * right, x2=sample * right, y1=middle, y2=middle)
        words = tag("text", label, x=(sample + 5) * right, y=middle + 4, text_anchor=side)
        return tag("svg", bool(sample) and key, words, x=_percent(x), y=_percent(y))


def _along(path: Sequence[Point], count: int) -> NDArray[np.float64]:
    """Evenly spaced points on a path."""
    points = np.array(path, float)
    travelled = np.append(0, np.hypot(*np.diff(points, axis=0).T).cumsum())
    stops = np.linspace(0, travelled[-1], count)
    return np.column_stack([np.interp(stops, travelled, side) for side in points.T])


def _heights(dot: Dot) -> list[float]:
    figure = dot.figure
    return [figure.value if y is None else y for y in (figure.low, figure.value, figure.high)]


def _axes(chart: LineChart) -> tuple[Axis, Axis]:
    xs = [x for curve in chart.curves for x in curve.x]
    xs += [mark.x for mark in chart.marks] + [dot.x for dot in chart.dots]
    ys = [y for curve in chart.curves for y in curve.y]
    ys += [mark.y for mark in chart.marks if mark.y is not None]
    ys += [y for dot in chart.dots for y in _heights(dot)]
    return _axis(chart.x, xs), _axis(chart.y, ys)


def _axis(scale: Scale, values: list[float]) -> Axis:
    values = [*values, *scale.span] or [1]
    if scale.log:
        return Axis.logarithmic(values)
    return Axis.around(values, (0, 1) if scale.unit is PERCENT else (-math.inf, math.inf))


def _grid(chart: LineChart, across: Axis, up: Axis) -> list[Markup]:
    grid = []
    for tick in across.ticks:
        x, label = across.place(tick), chart.x.unit.tick(tick)
        grid.append(tag("line.grid", x1=x, x2=x, y1=0, y2="100%"))
        grid.append(tag("text", label, x=x, y="100%", dy=16, text_anchor="middle"))
    for tick in up.ticks:
        y, label = _percent(100 - 100 * up.share(tick)), chart.y.unit.tick(tick)
        grid.append(tag("line.grid", x1=0, x2="100%", y1=y, y2=y))
        grid.append(tag("text", label, x=-6, y=y, dy=4, text_anchor="end"))
    return grid


def _polyline(path: Sequence[Point], dash: int) -> Markup:
    """A polyline takes no percentages, so it is stretched by an SVG of its own."""
    line = tag(f"polyline.dash-{dash}", points=" ".join(f"{x:.2f},{y:.2f}" for x, y in path))
    return tag("svg", line, viewBox="0 0 100 100", preserveAspectRatio="none")


def _line(start: Point, end: Point) -> Markup:
    x1, y1, x2, y2 = map(_percent, (*start, *end))
    return tag("line", x1=x1, y1=y1, x2=x2, y2=y2)


def _circle(centre: Point) -> Markup:
    return tag("circle", cx=_percent(centre[0]), cy=_percent(centre[1]), r=5)


def _percent(value: float) -> str:
    return f"{value:.2f}%"
