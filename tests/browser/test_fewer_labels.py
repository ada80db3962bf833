"""Earlier labels and a fixed run in the page, which must give what the library does."""

from playwright.sync_api import expect

from exporting import as_csv
from unit.test_predictor import FEW, LAST_MONTH, in_words, report


def test_a_file_becomes_earlier_labels(open_page, tmp_path, axe):
    page = open_page("view=files")
    view = page.locator("[data-view=files]")
    for name, rows in (("run.csv", FEW), ("old.csv", LAST_MONTH)):
        (tmp_path / name).write_text(as_csv(in_words(rows)))
    view.locator("[type=file]").set_input_files([tmp_path / "run.csv", tmp_path / "old.csv"])
    view.get_by_role("button", name="Earlier labels: old.csv").click()
    view.get_by_role("radio", name="At random from this run").click()
    headline = view.locator("[data-figure=pass_rate]").first
    for target in (None, "this-run"):
        if target:
            view.get_by_text("Scores, shares and other settings").click()
            view.get_by_label("The rate is of").select_option(target)
        rate = report(FEW, text="reply", earlier=LAST_MONTH, target=target).pass_rate
        expect(headline).to_contain_text(f"{100 * rate.low:.1f} to {100 * rate.high:.1f}")
    assert axe(page) == []
