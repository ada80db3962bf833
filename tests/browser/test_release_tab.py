from playwright.sync_api import expect

from gating import Folder, run


def test_two_records_are_asked_about_and_then_judged(open_page, tmp_path):
    folder = Folder(tmp_path)
    records = [folder.record("worse.json", run(1, 0.6)), folder.record("better.json", run(2, 0.85))]
    view = open_page("view=files").locator("[data-view=files]")
    view.locator("[type=file]").set_input_files(records)
    view.locator("[name=policy]").fill("max_regression = 0.03")
    outcome = view.locator("[data-figure=gate]")
    expect(outcome).to_have_text("Inconclusive.")
    view.get_by_role("button", name="Judge worse.json against better.json").click()
    expect(outcome).to_have_text("Fail.")
    expect(view).to_contain_text("Baseline: the record better.json")
