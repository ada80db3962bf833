"""Reading the judge's errors in a real browser, by keyboard. The chats are made up."""

import json

from playwright.sync_api import expect

from browser.waiting import settled


def noted_chats(turns):
    def chat(n):
        said = [{"role": "system", "content": "You help the customers of a made-up shop. " * 6}]
        for turn in range(turns // 2):
            said.append({"role": "user", "content": f"Can I return order {n}-{turn}? " * 3})
            said.append({"role": "assistant", "content": "Let me **check** that for you. " * 8})
        return said[:-1]

    notes = ["The policy says 30 days. #made-up-fact", "Blunt, but right. #tone", ""]
    kinds = [("pass", "fail"), ("fail", "pass"), ("pass", "pass"), ("fail", "fail")]
    return "\n".join(
        json.dumps(
            {
                "id": n,
                "messages": chat(n),
                "response": f"Yes, order {n} goes back in **90 days**:\n\n- pack it\n- post it",
                "verdict": kinds[n % 4][0],
                "judge_reason": "The reply is polite, and answers the question that was asked.",
                "human": kinds[n % 4][1],
                "human_note": notes[n % 3],
            }
        )
        for n in range(60)
    )


def open_errors(page, turns):
    file = {"name": "run.jsonl", "mimeType": "text/plain", "buffer": noted_chats(turns).encode()}
    page.set_input_files("[data-view=files] [type=file]", file)
    page.get_by_role("button", name="Disagreements", exact=True).click()
    settled(page)
    if offer := page.query_selector("[data-action=read-all]"):
        offer.click()
        settled(page)


def test_errors_are_read_one_after_another_by_keyboard(shared_page, axe):
    page = shared_page("view=files")
    open_errors(page, 200)
    opened = page.locator(".listed .open")
    for key, number in (("j", 1), ("j", 2), ("j", 3), ("k", 2)):
        page.keyboard.press(key)
        expect(opened.locator(".steps")).to_contain_text(f"{number} of 30")
        expect(opened.locator(".remarks")).to_be_in_viewport()
    expect(opened.locator(".remarks")).to_contain_text("#tone")
    expect(opened.locator(".by-user")).to_have_count(100)
    assert axe(page) == []
    page.keyboard.press("Escape")
    expect(opened).to_have_count(0)
    expect(page.locator(".listed > li").nth(1)).to_be_focused()
    page.get_by_role("combobox", name="Tag").select_option("tone")
    expect(page.locator(".listed > li")).to_have_count(10)
