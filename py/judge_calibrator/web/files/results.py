"""The report in the page: one criterion and one topic at a time."""

from collections.abc import Callable, Collection, Sequence

from judge_calibrator.api.files import Report
from judge_calibrator.api.findings import Findings, topic
from judge_calibrator.data.model import Items
from judge_calibrator.document import blocks as b
from judge_calibrator.document.numbers import counted
from judge_calibrator.errors import InputError
from judge_calibrator.frozen import frozen
from judge_calibrator.options import COLUMNS, OPTIONS, SECTIONS, VALUES
from judge_calibrator.questions.listing import Listing
from judge_calibrator.questions.sections import CONTENTS
from judge_calibrator.read import Table
from judge_calibrator.render import html
from judge_calibrator.render.markup import Child, Markup, join, tag
from judge_calibrator.spellings import shorten
from judge_calibrator.web.controls import button, command, go_to, select
from judge_calibrator.web.files import items
from judge_calibrator.web.files.setup import SETTINGS
from judge_calibrator.web.workspace import wording
from judge_calibrator.web.workspace.file_cache import LABEL_COLUMNS, Loaded
from judge_calibrator.web.workspace.form import Form

DATA_TAB = "Data"
_PREVIEW_FILES = 6
_PREVIEW_ROWS = 6
_PREVIEW_COLUMNS = 40


@frozen
class Screen:
    form: Form
    report: Report
    opened: str = ""
    """The listed item that is being read."""
    beside: Callable[[Listing, int], Child] = lambda listing, position: None
    """What else stands on the line of the item at this position of the list's study."""
    around: Callable[[Listing, Callable[[], Markup]], Markup] = lambda listing, drawn: drawn()
    """What stands with a list, or in its place."""

    @property
    def criterion(self) -> str:
        chosen = self.form.one("only_criterion")
        return chosen if chosen in self.report.criteria else next(iter(self.report.criteria))

    @property
    def findings(self) -> Findings:
        return self.report.criteria[self.criterion]

    def filters(self, key: str) -> items.Filters:
        """Those on this section's list."""
        own, listing = self.findings.study.items, self.findings.listing(key)
        offered = (
            list(own.classes.names),
            slices_of(own),
            *([listing.tags, [*listing.kinds]] if listing else [[], []]),
        )
        return {
            name: (choices, self.form.one(name) if self.form.one(name) in choices else "")
            for name, choices in zip(items.FILTERS, offered, strict=True)
        }

    @property
    def tabs(self) -> list[str]:
        return [*dict.fromkeys(map(topic, self.findings.keys)), DATA_TAB]

    def keys_under(self, tab: str) -> list[str]:
        return [key for key in self.findings.keys if topic(key) == tab]

    def contents(self, tab: str) -> Markup:
        buttons = [
            button(name, "tab", name, aria_current=name == tab and "true") for name in self.tabs
        ]
        rows = wording.account(self.report.account(with_text=True), self.form.every("confirm"))
        return join(
            html.fragment([rows]),
            self._criteria(),
            tag("nav.tabs", buttons, aria_label="Parts of the report"),
        )

    def body(self, tab: str, start: int) -> Markup:
        first = tab == self.tabs[0]
        onward = go_to("label", "Draw items to label", "primary")
        if self.findings.study.items.labels:
            onward = tag("a.chip", "Plan more labels", href="#view=plan&start=files")
        if (decision := self.report.decision) and not decision.is_clear:
            onward = go_to("label", "Go on labelling", "primary")
        return join(
            first and html.fragment(self.report.opening()),
            self._topic(tab, start),
            first and "answer" in self.findings.keys and tag("div.actions", onward),
            first and self._closing(),
        )

    def _criteria(self) -> Markup:
        names = list(self.report.criteria)
        if len(names) == 1:
            return join()
        chooser = select(
            "only_criterion", [(n, n) for n in names], self.criterion, aria_label="Criterion"
        )
        return tag(
            "div.filters", tag("label", tag("b", f"Criterion (one of {len(names)})"), chooser)
        )

    def _topic(self, tab: str, start: int) -> Markup:
        parts = []
        for key in self.keys_under(tab):
            parts.append(html.fragment([self.findings.section(key)]))
            if listing := self.findings.listing(key):
                parts.append(self._items(key, listing, start))
        return tag("div.topic", parts)

    def _items(self, key: str, listing: Listing, start: int) -> Markup:
        return self.around(listing, lambda: self._list(key, listing, start))

    def _list(self, key: str, listing: Listing, start: int) -> Markup:
        filters = self.filters(key)
        kept = listing.only(*(chosen for _, chosen in filters.values()))
        download = button(f"Download these {len(kept):,} as CSV", "items-csv", key)
        return join(
            html.fragment(self.findings.tags(key, with_text=True)),
            tag("div.filters", items.choosers(filters), download, data_region="items"),
            items.page(key, kept, start, self.opened, self.beside),
        )

    def _closing(self) -> Markup:
        hints = [
            hint
            for key in CONTENTS
            if key not in self.findings.keys and (hint := CONTENTS[key].hint)
        ]
        more = [b.Section("What more columns would show", [b.Bullets(hints)], folded=True)]
        return html.fragment(
            [*self.report.overview(), *self.findings.arithmetic(), *more[: len(hints)]]
        )


def slices_of(own: Items) -> list[str]:
    return [f"{column}={name}" for column, groups in own.slices.items() for name in groups.names]


def preview(loaded: Loaded, form: Form, hides_labels: bool) -> Markup:
    """Labels beside verdicts would show a holdout's errors."""
    hidden = {*LABEL_COLUMNS, "note"} if hides_labels else set()
    first_rows = [_first_rows(table, form, hidden) for table in _examples(loaded.tables)]
    return html.fragment([b.Section("Your data", first_rows, "data")])


def _examples(tables: Sequence[Table]) -> Sequence[Table]:
    """Of many, the first of each folder."""
    if len(tables) <= _PREVIEW_FILES:
        return tables
    firsts = {table.name.rpartition("/")[0]: table for table in reversed(tables)}
    return [*reversed(firsts.values())][:_PREVIEW_FILES]


def _first_rows(table: Table, form: Form, hidden: Collection[str]) -> b.Table:
    def described(column: str) -> tuple[str, list[str]]:
        names = {column, f"{table.name}:{column}"}
        roles = [role for role in COLUMNS if names & {*form.every(role)}]
        cells = [*map(shorten, table.head[column][:_PREVIEW_ROWS])]
        if any(role in hidden for role in roles):
            cells = [cell and "(hidden)" for cell in cells]
        return f"{column} → {', '.join(roles)}" if roles else column, cells

    shown = [*map(described, list(table.head)[:_PREVIEW_COLUMNS])]
    numbers = map(str, table.row_numbers[:_PREVIEW_ROWS].tolist())
    size = f"{counted(len(table.row_numbers), 'row')}, {counted(len(table.head), 'column')}"
    size += "; labels are hidden, to keep the holdout closed" * bool(hidden)
    rows = list(zip(numbers, *(cells for _, cells in shown), strict=True))
    return b.Table(f"{table.name}: {size}", ["row", *(heading for heading, _ in shown)], rows)


def question(problem: InputError, controls: Collection[str] = (*COLUMNS, *SETTINGS)) -> Markup:
    field, said = problem.field or "", wording.with_labels(problem.problem)
    keyword = (OPTIONS if field in controls else COLUMNS | VALUES | SECTIONS).get(field)
    if field == "value_map":
        keyword, said = None, wording.without_mappings(said)
    elif problem.answers and field in VALUES:
        keyword = None  # It asks about the data, and names the keyword that would hold the answer.
    said = said[:1].upper() + said[1:]
    label = keyword and ("What the values mean" if field == "pass_label" else keyword.label)
    where = (b.Strong(f"{label}: "),) if label else ()
    lead = b.Sentence("One thing to settle first.", "lead")
    go = command("Go to that setting", "go-to-invalid")
    asked = html.fragment([lead, b.Sentence((*where, said), "notice"), b.Choices(problem.answers)])
    return join(asked, field in controls and tag("div.actions", go))


def invitation() -> Markup:
    return tag(
        "div.invitation",
        tag("h2", "From your own files to a report on the judge."),
        tag("p", "Bring rows of verdicts, with human labels for some of them:"),
        tag(
            "ul",
            tag("li", "one file, in which some rows have a label;"),
            tag("li", "or a labelled file and a file of the whole run;"),
            tag("li", "or a file of verdicts and a file of labels that share an id."),
        ),
        tag("p", "The files are read here in your browser. They are never uploaded."),
        button("See it on a made-up file", "sample", kind="primary"),
    )
