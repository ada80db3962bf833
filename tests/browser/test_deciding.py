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
