"""Tables with no header, and policies and settings under any name."""

from playwright.sync_api import expect

from browser.test_choices import control, rate
from browser.test_files import view
from browser.waiting import settled
from judge_calibrator.release.policy import STARTER

RUN = "pass pass\npass fail\npass pass\nfail fail\n" * 15
SETTINGS = 'judge = "column 1"\nhuman = "column 2"\nsampling = "random"\n'
PASTE = """(text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""


def give(page, name, content):
    file = {"name": name, "mimeType": "text/plain", "buffer": content}
    view(page).locator("[type=file]").first.set_input_files(file)
    expect(view(page)).to_contain_text(name)
    settled(page)


def test_utf16_settings_and_a_policy_wait_for_a_table_with_no_header(shared_page):
    page = shared_page("view=files")
    give(page, "choices.txt", f"\ufeff{SETTINGS}".encode("utf-16-be"))
    give(page, "policy.txt", f"\ufeff{STARTER}".encode("utf-16-le"))
    give(page, "run.txt", RUN.encode())
    expect(rate(page)).to_contain_text("50.0%")
    view(page).get_by_role("button", name="Release").click()
    expect(control(page, "policy")).to_have_value(STARTER)
    page.evaluate(PASTE, "min_pass_rate = 0.2")
    expect(view(page)).to_contain_text("is now the policy")
    expect(view(page).locator("[data-figure=gate]")).to_contain_text("Pass")


def test_a_first_row_that_could_be_either_is_settled_by_a_button(shared_page):
    page = shared_page("view=files")
    give(page, "labels.txt", b"0\n1\n1\n0\n")
    view(page).get_by_role("button", name="Row 1 is an item").click()
    expect(control(page, "judge").first).to_contain_text("column 1")
