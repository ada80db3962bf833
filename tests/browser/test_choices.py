"""Choices outlast passing errors, with each key typed by itself as a person would."""

import pytest
from playwright.sync_api import expect

from browser.looks import in_both_looks
from browser.test_files import delimited, view
from browser.waiting import settled
from driving import headline

# With "N/A" as a fail, 60 of 100 pass.
DECLINED = delimited(
    ",", [("pass", "pass", "a")] * 60 + [("pass", "N/A", "a")] * 20 + [("fail", "fail", "a")] * 20
)


def add(page, name, text):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    view(page).locator("[type=file]").set_input_files(file)
    expect(page.get_by_role("button", name=f"Remove {name}")).to_be_visible()
    settled(page)


def control(page, name):
    return view(page).locator(f'[name="{name}"]')


def type_slowly(page, name, text):
    for key in text:
        control(page, name).press_sequentially(key)
        settled(page)


def rate(page):
    return view(page).locator("[data-figure=pass_rate]")


@pytest.fixture
def mapped(shared_page):
    page = shared_page("view=files")
    add(page, "run.csv", DECLINED)
    view(page).get_by_role("radio", name="At random from this run").check()
    control(page, "human:N/A").select_option("fail")
    expect(rate(page)).to_contain_text("60.0% (95%")
    return page


def test_a_mapping_outlasts_a_confidence_typed_key_by_key(mapped):
    view(mapped).get_by_text("Scores, shares and other settings").click()
    type_slowly(mapped, "confidence", "90%")
    expect(rate(mapped)).to_contain_text("60.0% (90%")
    expect(control(mapped, "human:N/A")).to_have_value("fail")
    expect(control(mapped, "confidence")).to_be_focused()


@pytest.mark.parametrize("wrong", ["", "city,size\nOslo,3\n"])
def test_a_wrong_file_added_and_removed_changes_nothing(mapped, wrong):
    add(mapped, "wrong.csv", wrong)
    expect(rate(mapped)).to_have_count(0)
    mapped.get_by_role("button", name="Remove wrong.csv").click()
    expect(rate(mapped)).to_contain_text("60.0% (95%")
    expect(view(mapped).get_by_role("radio", name="At random from this run")).to_be_checked()


def test_the_criterion_and_the_box_stay_put_while_a_threshold_is_typed(open_page):
    page = open_page("view=files")
    page.get_by_role("button", name="See it on a made-up file").click()
    control(page, "only_criterion").select_option("tone")
    page.get_by_role("button", name="Threshold", exact=True).click()
    box = control(page, "max_false_acceptance")
    expect(box).to_be_visible()
    place = box.bounding_box()
    for key in "10%":
        type_slowly(page, "max_false_acceptance", key)
        expect(control(page, "only_criterion")).to_have_value("tone")
        assert box.bounding_box() == place
    expect(box).not_to_have_attribute("aria-invalid", "true")


def test_a_choice_made_while_a_reply_is_on_its_way_is_kept(mapped):
    mapped.evaluate(
        """async () => {
          const root = document.querySelector("[data-view=files]");
          const choose = (name, value) => {
            const select = root.querySelector(`select[name="${name}"]`);
            select.value = value;
            select.dispatchEvent(new Event("input", { bubbles: true }));
          };
          root.querySelector(".tabs button").click();
          choose("human:N/A", "unsure");
          await new Promise((resume) => setTimeout(resume));
          choose("human:N/A", "pass");
        }"""
    )
    expect(rate(mapped)).to_contain_text("80.0% (95%")
    expect(control(mapped, "human:N/A")).to_have_value("pass")


def test_another_judge_made_first_keeps_the_old_one(shared_page):
    page = shared_page("view=files")
    add(page, "run.csv", "judge_a,judge_b,label\n" + "pass,fail,pass\nfail,fail,fail\n" * 20)
    control(page, "judge").first.select_option("judge_b")
    expect(control(page, "judge").nth(1)).to_have_value("judge_a")
    expect(control(page, "judge").first).to_have_value("judge_b")


@in_both_looks
def test_a_question_is_answered_and_the_answer_taken_back(shared_page, axe, scheme, width):
    page = shared_page("view=files", color_scheme=scheme, viewport={"width": width, "height": 768})
    add(page, "run.csv", DECLINED.replace("verdict", "heron"))
    for button in ('The verdicts in "heron"', "Take back"):
        assert axe(page) == []
        assert page.evaluate("() => document.documentElement.scrollWidth") <= width
        expect(view(page).locator(".answers code:visible")).to_have_count(0)
        page.get_by_role("button", name=button).click()
        expect(control(page, "judge").first).to_have_value("heron" * (button != "Take back"))
        settled(page)


def test_a_pasted_crosstab_is_read_and_a_pivot_is_asked_about(shared_page):
    page = shared_page("run_size=5000&run_passes=4700&sampling=random")

    def paste(heading):
        text = f"{heading}\nfail\t16\t2\npass\t21\t161"
        page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
        page.locator("[data-view=counts] [name=tp]").press("ControlOrMeta+v")

    paste("human\tfail\tpass\njudge\t\t")
    expect(headline(page)).to_contain_text("83.7%")
    page.get_by_role("button", name="Swap rows and columns").click()
    expect(page.locator("[data-view=counts] [name=fp]")).to_have_value("2")
    paste("Count of human\tfail\tpass")
    expect(page.locator("[data-view=counts] [data-figure]")).to_have_count(0)
    page.get_by_role("button", name="Its rows are the judge's verdicts").click()
    expect(headline(page)).to_contain_text("83.7%")


TWO_QUESTIONS = "judge,human\n" + "".join(
    f"{n % 5 + 1},{-1 if n % 7 == 0 else n % 5 + 1}\n" for n in range(200)
)


@pytest.fixture
def asked(shared_page):
    """The first answer to one question is followed by another question."""
    page = shared_page("view=files")
    add(page, "run.csv", TWO_QUESTIONS)
    return page


@pytest.mark.parametrize("clicks", [1, 2])
def test_a_second_click_does_not_answer_the_next_question(asked, clicks):
    first = view(asked).locator(".answers button").first
    asked.evaluate(
        """(clicks) => new MutationObserver((_, observer) => {
          const next = document.querySelector(".answers button");
          observer.disconnect();
          next.scrollIntoView();
          const { x, y } = next.getBoundingClientRect();
          // A slow reply outlasts the pause, but the browser still counts the clicks.
          const hit = clicks === 1 ? document.elementFromPoint(x + 9, y + 9) : next;
          hit.dispatchEvent(new MouseEvent("click", { bubbles: true, detail: clicks }));
        }).observe(document.querySelector("[data-region=report]"), { childList: true })""",
        clicks,
    )
    for given in (1, 2):
        first.click()
        settled(asked)
        expect(view(asked).locator(".given li")).to_have_count(given)


def test_a_held_enter_presses_one_button(asked):
    for _ in range(2):
        view(asked).locator(".answers button").first.click()
        settled(asked)
    back = asked.get_by_role("button", name="Take back").last
    back.focus()
    for _ in range(3):
        asked.keyboard.down("Enter")
        settled(asked)
    expect(view(asked).locator(".given li")).to_have_count(1)
