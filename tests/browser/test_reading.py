"""A made-up chat, from a file to the screen."""

import json

from playwright.sync_api import expect

from browser.looks import in_both_looks

REPLY = "We **refund** it.\n\n<img src=x onerror=alert(1)> ![x](https://example.com/x.png)"


def row(n):
    call = {"id": "c", "function": {"name": "find_order", "arguments": json.dumps({"order": n})}}
    messages = [
        {"role": "system", "content": "Check the order first."},
        {"role": "user", "content": f"Order {n} came broken."},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c", "content": '{"item": "kettle"}'},
        {"role": "assistant", "content": REPLY},
    ]
    context = ["Refunds take five days.", "Returns are free."]
    return {"id": n, "messages": messages, "context": context, "judge": n % 2 == 0}


@in_both_looks
def test_a_chat_is_read_as_turns_beside_its_passages(open_page, tmp_path, scheme, width):
    (path := tmp_path / "chats.jsonl").write_text("\n".join(json.dumps(row(n)) for n in range(12)))
    page = open_page(color_scheme=scheme, viewport={"width": width, "height": 800})
    page.get_by_text("Draw and label").first.click()
    page.locator("[data-view=label] input[type=file]").first.set_input_files(path)
    page.get_by_role("button", name="Draw", exact=True).click()
    page.get_by_role("button", name="Label them here").click()

    item = page.locator("[data-view=label] .item")
    expect(item.locator(".speaker")).to_have_text(["User", "Assistant"])
    expect(item.locator(".prompt")).not_to_have_attribute("open", "")
    expect(item.locator("strong")).to_have_text("refund")
    expect(item.locator(".by-assistant")).to_contain_text(REPLY.partition("\n\n")[2])
    expect(item.locator("img, a, h1, h2, h3")).to_have_count(0)
    expect(item.locator(".passages li")).to_have_count(2)

    result = item.locator(".call pre").last
    expect(result).to_be_hidden()
    item.locator(".call summary").press("Enter")
    expect(result).to_be_visible()
    expect(result).to_contain_text('"item": "kettle"')

    chat, passages = (cell.bounding_box() for cell in item.locator(".cell").all())
    assert (passages["x"] > chat["x"]) == (width > 1000)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
