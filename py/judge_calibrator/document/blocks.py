"""Blocks say what a report holds, never how it looks. Every string in them is plain text."""

from collections.abc import Mapping, Sequence
from typing import Literal

from judge_calibrator.answers import Answer
from judge_calibrator.document.numbers import PERCENT, Unit, level, percent
from judge_calibrator.figures import Estimate, Figure, Question, Refusal
from judge_calibrator.frozen import frozen

_TABLE_ROWS = 11
_LONGEST_EXCERPT = 600


@frozen
class Strong:
    """Stressed words. With a `key`, they are that figure's own element."""

    text: str
    key: str = ""


@frozen
class Link:
    """Only for the package's own addresses: users' text never becomes one."""

    text: str
    url: str


Inline = str | Strong | Link
Text = Inline | tuple[Inline, ...]


@frozen
class Sentence:
    text: Text
    tone: Literal["lead", "plain", "note", "notice"] = "plain"


@frozen
class Bullets:
    items: Sequence[Text]
    numbered: bool = False


@frozen
class Choices:
    """The answers to a question: buttons in the page, and elsewhere the command's options."""

    answers: Sequence[Answer]


@frozen
class Formula:
    lines: Sequence[str]


@frozen
class Table:
    title: str
    head: Sequence[str]
    rows: Sequence[Sequence[Text]]

    def as_table(self) -> "Table":
        return self


@frozen
class Listed:
    """One item to read. Each mapping is by heading."""

    facts: Mapping[str, str]
    """Where it stands, and its labels."""
    cells: Mapping[str, str]
    remarks: Mapping[str, str]
    """Why it got those labels."""
    pair: tuple[str, str] | None = None
    """The two cells that were compared."""


@frozen
class ListedItems:
    title: str
    items: Sequence[Listed]

    def as_table(self) -> Table:
        return Table(self.title, [*self.items[0].facts], [[*i.facts.values()] for i in self.items])

    def as_blocks(self) -> list["Block"]:
        """With excerpts, for formats that cannot fold."""
        from judge_calibrator.document.reading import excerpt

        blocks: list[Block] = [Sentence(Strong(self.title))]
        for one in self.items:
            facts = "; ".join(f"{name}: {cell}" for name, cell in one.facts.items() if cell)
            texts = (*one.cells.items(), *one.remarks.items())
            lines = [f"{name}: {excerpt(text, _LONGEST_EXCERPT)}" for name, text in texts if text]
            blocks += [Sentence(Strong(facts)), *[Bullets(lines)] * bool(lines)]
        return blocks


@frozen
class Row:
    """One figure in a chart: plain words first, then the textbook term and the denominator."""

    label: str
    figure: Figure
    detail: str = ""
    key: str = ""
    unit: Unit = PERCENT
    emphasis: Literal["main", "plain", "faint"] = "plain"
    flag: str = ""


@frozen
class IntervalChart:
    """Figures on one axis, which takes in `span` as well as every interval."""

    title: str
    rows: Sequence[Row]
    confidence: float
    unit: Unit = PERCENT
    span: tuple[float, ...] = ()
    reference: float | None = None

    def remarks(self) -> list[str]:
        """Each row's refusal or note. One that repeats the row before is not spelled out again."""
        said = [
            row.figure.reason if isinstance(row.figure, Refusal) else row.figure.note
            for row in self.rows
        ]
        again = [
            "For the same reason." if isinstance(row.figure, Refusal) else "The same holds here."
            for row in self.rows
        ]
        return [
            short if remark and remark == before else remark
            for before, remark, short in zip(["", *said], said, again, strict=False)
        ]

    def as_table(self) -> Table:
        rows = [
            (
                row.label,
                *(
                    (row.unit.write(row.figure.value), row.unit.bounds(row.figure))
                    if isinstance(row.figure, Estimate)
                    else ("refused", "")
                ),
                remark
                if isinstance(row.figure, Refusal)
                else "; ".join(filter(None, (row.flag, row.detail, remark))),
            )
            for row, remark in zip(self.rows, self.remarks(), strict=True)
        ]
        return Table(self.title, ("", "Value", f"{level(self.confidence)} interval", ""), rows)


@frozen
class AreaChart:
    """The four outcomes, each with an area in proportion to its share: tp, fp, fn, tn."""

    title: str
    shares: Sequence[float]
    counts: Sequence[int]

    NAMES = ("Good, passed", "Bad, let through", "Good, rejected", "Bad, caught")

    def as_table(self) -> Table:
        cells = zip(self.NAMES, self.counts, self.shares, strict=True)
        rows = [(name, f"{count:,}", percent(share)) for name, count, share in cells]
        return Table(self.title, ("Outcome", "Labels", "Share"), rows)


@frozen
class HeatMap:
    """A square table of counts: a row per human label, a column per verdict."""

    title: str
    classes: Sequence[str]
    counts: Sequence[Sequence[int]]

    def as_table(self) -> Table:
        rows = [
            (name, *(f"{count:,}" for count in counts))
            for name, counts in zip(self.classes, self.counts, strict=True)
        ]
        return Table(self.title, ("Human ↓ Judge →", *self.classes), rows)


@frozen
class Scale:
    """One axis of a `LineChart`. It takes in `span` as well as everything drawn."""

    title: str
    unit: Unit = PERCENT
    span: tuple[float, ...] = ()
    log: bool = False


@frozen
class Curve:
    """Points by rising `x`. The label is written on the chart, so keep it to a few words."""

    label: str
    x: Sequence[float]
    y: Sequence[float]
    emphasis: Literal["main", "plain", "faint"] = "plain"


@frozen
class Mark:
    """A named point, or without `y` an upright line."""

    label: str
    x: float
    y: float | None = None


@frozen
class Dot:
    x: float
    figure: Estimate
    detail: str = ""


@frozen
class LineChart:
    """Up to five curves. Its table holds the dots if it has any, and otherwise the curves."""

    title: str
    x: Scale
    y: Scale
    curves: Sequence[Curve]
    marks: Sequence[Mark] = ()
    dots: Sequence[Dot] = ()

    def as_table(self) -> Table:
        write_x, unit = self.x.unit.write, self.y.unit
        if self.dots:
            dots = [
                (write_x(dot.x), unit.write(dot.figure.value), unit.bounds(dot.figure), dot.detail)
                for dot in self.dots
            ]
            return Table(self.title, (self.x.title, self.y.title, "Interval", ""), dots)
        heights = [dict(zip(curve.x, curve.y, strict=True)) for curve in self.curves]
        places = sorted({x for curve in self.curves for x in curve.x})
        steps = min(len(places), _TABLE_ROWS) - 1
        shown = {places[step * (len(places) - 1) // max(steps, 1)] for step in range(steps + 1)}
        rows = [
            (
                write_x(x),
                *(unit.write(height[x]) if x in height else "" for height in heights),
                "; ".join(
                    mark.label + ("" if mark.y is None else f": {unit.write(mark.y)}")
                    for mark in self.marks
                    if mark.x == x
                ),
            )
            for x in sorted(shown | {mark.x for mark in self.marks})
        ]
        head = (self.x.title, *(curve.label for curve in self.curves), "")
        kept = slice(None if self.marks else -1)
        return Table(f"{self.title} ({self.y.title})", head[kept], [row[kept] for row in rows])


Chart = IntervalChart | AreaChart | HeatMap | LineChart


@frozen
class Section:
    """`folded` sections start closed where that is possible. `key` names one for styling."""

    title: str
    blocks: Sequence["Block"]
    key: str = ""
    folded: bool = False


Block = Sentence | Bullets | Choices | Formula | Table | ListedItems | Chart | Section


@frozen
class Document:
    """The `appendix` is reading matter, which only HTML has room to fold away."""

    title: str
    sections: Sequence[Section]
    appendix: Sequence[Section] = ()


def refusal(why: Refusal) -> list[Block]:
    """Its reason and, for a question, its answers."""
    notice = Sentence(why.reason, "notice")
    return [notice, Choices(why.answers)] if isinstance(why, Question) else [notice]


def next_steps(steps: Sequence[Text]) -> Section:
    return Section("What to do next", [Bullets(steps, numbered=True)])


def differences(title: str, rows: Sequence[Row], confidence: float, unit: Unit) -> IntervalChart:
    """With zero in view, and marked."""
    return IntervalChart(title, rows, confidence, unit, span=(0,), reference=0)


def inlines(text: Text) -> tuple[Inline, ...]:
    return text if isinstance(text, tuple) else (text,)


def plain(text: Text) -> str:
    return "".join(part if isinstance(part, str) else part.text for part in inlines(text))
