"""State a question, and label batch after batch until the page says that it is clear."""

from playwright.sync_api import expect

from browser.waiting import ready_to_label

# Nine in ten are good, and the judge passes half of the others.
RUN = "response,verdict\n" + "".join(
    f"{'good' if n % 10 else 'bad'} {n},{'pass' if n % 20 else 'fail'}\n" for n in range(900)
)
SIZE = 8


def label_a_batch(page, view):
    for number in range(1, SIZE + 1):
        expect(view.get_by_text(f"Item {number} of {SIZE}")).to_be_visible()
        ready_to_label(page)
        page.keyboard.press("p" if "good" in view.locator("article").inner_text() else "f")


def test_label_until_it_is_clear(open_page, tmp_path, axe):
    page = open_page("view=label")
    view = page.locator("[data-view=label]")
    (tmp_path / "run.csv").write_text(RUN)
    view.locator("[type=file]").set_input_files(tmp_path / "run.csv")
    view.get_by_text("State a question").click()
    view.get_by_label("Is the true pass rate at least").fill("62")
    view.get_by_label("Items to label").fill(str(SIZE))
    assert axe(page) == []
    view.get_by_role("button", name="Draw", exact=True).click()
    expect(view.get_by_text("whether the true pass rate is at least 62%")).to_be_visible()
    view.get_by_role("button", name="Label them here").click()
    decision, onward = view.locator("[data-figure=decision]"), "Label the next batch"
    label_a_batch(page, view)
    expect(decision).to_have_text("Not clear yet: label the next batch.")
    assert axe(page) == []
    looks = 1
    while "Not clear" in decision.inner_text() and (looks := looks + 1) < 12:
        view.get_by_role("button", name=onward).click()
        label_a_batch(page, view)
    expect(decision).to_have_text("Stop, it is clear: the true pass rate is at least 62%.")
    expect(view.get_by_text(f"{SIZE * looks} labelled items, at look {looks}.")).to_be_visible()
    expect(view.get_by_role("button", name=onward)).to_have_count(0)
