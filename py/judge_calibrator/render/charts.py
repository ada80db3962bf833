"""Charts. Marks are SVG placed in percentages and words are HTML, so both suit any width."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from judge_calibrator.document.blocks import AreaChart, HeatMap, IntervalChart, Row
from judge_calibrator.document.numbers import PERCENT, level, percent
from judge_calibrator.figures import Estimate
from judge_calibrator.frozen import frozen
from judge_calibrator.render.markup import Child, Markup, tag

_SHADES = 5
_MOST_TICKS = 7


@frozen
class Axis:
    ticks: Sequence[float]
    log: bool = False

    @classmethod
    def around(cls, values: Sequence[float], limits: tuple[float, float]) -> "Axis":
        """Round ticks that take in the values, on an axis at least 0.01 long."""
        low = max(limits[0], min(min(values), max(values) - 0.01))
        high = max(*values, low + 0.01)
        power = 10 ** math.floor(math.log10((high - low) / 5))
        step = next(m * power for m in (1, 2, 5, 10) if m * power >= (high - low) / 5 - 1e-12)
        first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
        return cls([index * step for index in range(first, last + 1)])

    @classmethod
    def logarithmic(cls, values: Sequence[float]) -> "Axis":
        """For values above zero: the finest round ticks that leave room for their labels."""
        low, high = min(values), max(*values, 2 * min(values))
        powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        for multiples in ((1, 2, 5), (1, 3), (1,)):
            ticks = [multiple * 10.0**power for power in powers for multiple in multiples]
            ticks = ticks[bisect_right(ticks, low) - 1 : bisect_left(ticks, high) + 1]
            if len(ticks) <= _MOST_TICKS:
                break
        return cls(ticks, log=True)

    def share(self, value: float) -> float:
        """How far along the axis a value lies."""
        first, last = self.ticks[0], self.ticks[-1]
        if self.log:
            return math.log(value / first) / math.log(last / first)
        return (value - first) / (last - first)

    def place(self, value: float) -> str:
        return _share(self.share(value))


def interval_chart(chart: IntervalChart) -> Markup:
    estimates = [row.figure for row in chart.rows if isinstance(row.figure, Estimate)]
    values = [x for e in estimates for x in (e.value, e.low, e.high) if x is not None]
    limits = (0.0, 1.0) if chart.unit is PERCENT else (-math.inf, math.inf)
    axis = Axis.around([*values, *chart.span] or (0, 1), limits)
    guides = [_upright("grid", axis.place(tick)) for tick in axis.ticks]
    if chart.reference is not None and axis.ticks[0] <= chart.reference <= axis.ticks[-1]:
        guides.append(_upright("reference", axis.place(chart.reference)))
    rows = [
        _interval_row(row, remark, axis, guides)
        for row, remark in zip(chart.rows, chart.remarks(), strict=True)
    ]
    ticks = [tag("text", chart.unit.tick(tick), x=axis.place(tick), y=13) for tick in axis.ticks]
    return tag(
        "figure.intervals",
        tag("figcaption", chart.title, tag("span", f"with {level(chart.confidence)} interval")),
        tag("ul", rows),
        bool(values) and tag("div.axis", tag("svg", ticks), aria_hidden="true"),
    )


def _interval_row(row: Row, remark: str, axis: Axis, guides: Child) -> Markup:
    figure = row.figure
    name = tag(
        "div.name",
        tag("span", row.label, " ", row.flag and tag("em.flag", row.flag)),
        " ",
        row.detail and tag("small", row.detail),
    )
    if not isinstance(figure, Estimate):
        refusal = tag("b", "Refused."), " ", remark
        marked = tag(
            "div.refusal", refusal, data_figure=row.key or None, data_refused=figure.refused
        )
        return tag(f"li.{row.emphasis}", name, marked)
    marks = [tag("circle", cx=axis.place(figure.value), cy="50%", r=5)]
    if figure.low is not None and figure.high is not None:
        low, high = axis.place(figure.low), axis.place(figure.high)
        marks.insert(0, tag("line.reach", x1=low, x2=high, y1="50%", y2="50%"))
    reading = tag("b", row.unit.write(figure.value)), " ", tag("small", row.unit.bounds(figure))
    return tag(
        f"li.{row.emphasis}",
        name,
        tag("div.track", tag("svg", guides, marks), aria_hidden="true"),
        tag("div.reading", reading, data_figure=row.key or None),
        remark and tag("small.remark", remark),
    )


def area_chart(chart: AreaChart) -> Markup:
    """Good responses to the left and bad to the right; the judge's passes on top."""
    tp, fp, fn, tn = chart.shares
    kinds = ("right", "false-pass", "false-fail", "right")
    boxes = []
    for left, upper, lower, (top_kind, bottom_kind) in (
        (0.0, tp, fn, kinds[::2]),
        (tp + fn, fp, tn, kinds[1::2]),
    ):
        if width := upper + lower:
            boxes.append(_box(top_kind, left, 0, width, upper / width))
            boxes.append(_box(bottom_kind, left, upper / width, width, lower / width))
    labels = [
        tag(f"span.{kind}", tag("b", name), " ", tag("small", f"{count:,} · {percent(share)}"))
        for kind, name, count, share in zip(
            kinds, chart.NAMES, chart.counts, chart.shares, strict=True
        )
    ]
    return tag(
        "figure.area",
        tag("figcaption", chart.title),
        tag("div", labels[:2]),
        tag("svg", boxes, aria_hidden="true"),
        tag("div", labels[2:]),
    )


def heat_map(chart: HeatMap) -> Markup:
    """Shaded by share of the row, so that a rare class reads as clearly as a common one."""
    rows = [
        tag(
            "tr",
            tag("th", name, scope="row"),
            [
                tag(
                    f"td.shade-{math.ceil(_SHADES * count / max(1, sum(counts)))}"
                    + ".same" * (row == column),
                    f"{count:,}",
                )
                for column, count in enumerate(counts)
            ],
        )
        for row, (name, counts) in enumerate(zip(chart.classes, chart.counts, strict=True))
    ]
    head = tag("tr", [tag("th", name, scope="col") for name in chart.as_table().head])
    return scrolling_table("table.heat", chart.title, head, rows)


def scrolling_table(selector: str, title: str, head: Markup, rows: Child) -> Markup:
    table = tag(selector, tag("caption", title), tag("thead", head), tag("tbody", rows))
    return tag("div.scroll", table, tabindex=0, role="group", aria_label=title)


def _share(share: float) -> str:
    return f"{100 * share:.2f}%"


def _upright(kind: str, x: str) -> Markup:
    return tag(f"line.{kind}", x1=x, x2=x, y1=0, y2="100%")


def _box(kind: str, x: float, y: float, width: float, height: float) -> Markup:
    return tag(f"rect.{kind}", x=_share(x), y=_share(y), width=_share(width), height=_share(height))
