"""What a plan starts from, as the entries of a form."""

from collections.abc import Sequence
from dataclasses import field

from judge_calibrator.frozen import frozen
from judge_calibrator.options import COUNTS, GUESSES, INFERENCE
from judge_calibrator.web.protocol import Request

GUESSED = ("run_size", *GUESSES)


@frozen
class Start:
    title: str
    """It stands above the plan."""
    said: str = ""
    """It stands in the form."""
    entries: dict[str, str] = field(default_factory=dict)
    needed: tuple[str, ...] = ()
    parts: list[str] = field(default_factory=list)
    """Those of the form that apply."""
    boxes: dict[str, str] = field(default_factory=dict)
    """What a box shows until something is typed in it."""
    data: object = None
    """The report on the open files."""
    systems: Sequence[str] = ()
    obstacle: str = ""
    """What to show in place of a plan."""
    effects: list[dict[str, str]] = field(default_factory=list)
    is_linked: bool = True
    draw_continues: bool = False
    """Whether a draw in the page would add to the labels so far."""

    def box(self, keyword: str | None) -> str | None:
        """A guess at the run has its own box, or it would change the calculator's answer."""
        return "items" if keyword == "run_size" and self.needed == GUESSED else keyword


def chosen(request: Request) -> str:
    """As picked by hand, or else the data that was last in view or came with a link."""
    typed, state = request.typed, request.state
    counts, link = request.entries("counts"), typed.get("link.counts")
    if link != state.get("link seen") and counts.get("tp"):
        state["source"] = "counts"
        if typed.get("link.start") != link:
            typed.pop("start.start", None)
    # Counts that are typed here are no news to the calculator.
    state.update({"link seen": link, "counts seen": counts})
    if state.get("source") == "files":
        # The address has to say so, or it would open as a plan from any counts that it holds.
        typed["start.start"] = typed.get("start.start") or "files"
    return typed.get("start.start") or "counts"


def of(name: str, request: Request) -> Start:
    counts = request.entries("counts")
    if name == "files":
        from judge_calibrator.web.plan import from_files  # Only those with files wait for it.

        return from_files.start(request)
    if name == "guesses":
        entries = {"items": counts.get("run_size", "")} | request.entries("guesses")
        entries |= {"run_size": entries["items"]}
        entries |= {name: counts.get(name, "") for name in ("target", "confidence")}
        parts, boxes = ["guesses", "items", "level"], {"items": entries["items"]}
        return Start("From your guesses.", "", entries, GUESSED, parts, boxes)
    entries = {name: counts.get(name, "") for name in (*COUNTS, *INFERENCE)}
    said = "The same as under “From counts”. A change here is a change there."
    return Start("From your counts.", said, entries, COUNTS, ["counts", "level", "look"])
