"""The report's downloads."""

from collections.abc import Mapping

from judge_calibrator.api.files import Report
from judge_calibrator.web.files import release
from judge_calibrator.web.files.results import Screen
from judge_calibrator.web.protocol import Event, effect

ACTIONS = ("export", "items-csv", "save-record")
_SUFFIXES = {"html": "html", "markdown": "md", "json": "json"}


def make(
    event: Event, screen: Screen, report: Report, records: Mapping[str, str]
) -> dict[str, str]:
    """`report` is the screen's, with item text if that was asked for."""
    if event.action == "save-record":
        text = release.record_json(report, records, screen.form)
        return effect("download", name="judge-record.json", text=text)
    if event.action == "export":
        name = f"judge-report.{_SUFFIXES[event.value]}"
        return effect("download", name=name, text=getattr(report, f"to_{event.value}")())
    (_, human_class), (_, in_slice) = screen.filters.values()
    text = report.items_csv(event.value, screen.criterion, human_class, in_slice)
    return effect("download", name=f"{event.value.replace('raters', 'disputes')}.csv", text=text)
