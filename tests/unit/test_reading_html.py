"""An item as HTML: all that was written is there, and nothing of it becomes markup."""

import json
import random
import re
from html import unescape

import pytest

from judge_calibrator.document.reading import as_text
from judge_calibrator.render.item import item
from judge_calibrator.render.item.prose import prose

OURS = re.compile(
    r"</?(div|p|span|ul|ol|li|pre|code|small|strong|em|blockquote|hr|details|summary"
    r'|table|thead|tbody|tr|th|td)( (class|role|aria-label|data-key|tabindex)="[^"<>]*")*>'
)


def shown(html):
    text = OURS.sub("", html)
    assert "<" not in text
    return unescape(text)


def without_source(html):
    return html.partition('<details class="source"')[0]


@pytest.mark.parametrize(
    "text",
    [
        "one\ntwo *\n  three",
        "2*3*4 and 2**3**4 and (a+b)*(c+d)*(e) and 2 * 3 * 4",
        "__init__ and a_b_c and _x_ *",
        "#hashtag\n#2",
        "src/**/*.py or **/*.js, *.md, f(*args, **kwargs), /* c */, .*x.*",
        r"$a^*b^*$ and \(x_1 \* y_2\) and \[ \{a\} \\ b \] and C:\*",
        "&amp; &#42; <b>x</b> <http://example.com> *",
        "[a](http://example.com) ![b](http://example.com/b.png)\n[c]: http://example.com *",
        "> 5 is many\n>>> print(1)",
        "  set in\n-1 and +2",
        "Title\n=====\n~~was~~ *",
        "| a |\n|---|\n| b | surplus |",
        "- " * 40 + "deep",
    ],
)
def test_plain_text_is_shown_as_written(text):
    assert (
        prose(text)
        == "<p>" + text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;") + "</p>"
    )


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("1986. A year", "1986. A year"),
        ("42.", "42. "),
        ("1. a\n1. b\n07) c", "1. a1. b07) c"),
        ("- old\n+ new", "– old+ new"),
        ("# a comment", "# a comment"),
        ("def f():\n\n    # why\n    return a*b*c", "def f():    # why\n    return a*b*c"),
    ],
)
def test_numbers_signs_and_indents_are_kept(text, read):
    assert shown(prose(text)) == read


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("**Note:** *so*, `a<b`", "<strong>Note:</strong> <em>so</em>, <code>a&lt;b</code>"),
        ("这是**重点**内容", "<strong>重点</strong>"),
        ("## Rules", '<p class="title">Rules</p>'),
        ("```py\nx = '**a**'\n```", "<pre><small>py</small><code>x = '**a**'</code></pre>"),
        ("> Said", "<blockquote><p>Said</p></blockquote>"),
        ("| a | b |\n|---|--:|\n| 1 | 2 |", '<tr><td>1</td><td class="right">2</td></tr>'),
    ],
)
def test_markdown_is_rendered(text, html):
    assert html in prose(text)


def test_the_source_is_offered_only_where_it_differs():
    assert "As written" not in item({"output": "a\r\nb"})
    assert shown(item({"output": "**a**"})) == "outputaAs written**a**"


def test_a_reply_does_not_name_its_model():
    reply = {"role": "assistant", "model": "made-up-7b", "content": "Yes."}
    assert "made-up-7b" not in item({"output": json.dumps(reply)})
    assert shown(item({"output": '{"model": "Kettle 3"}'})).count("Kettle 3") == 2


def test_only_a_common_prompt_is_folded():
    cells = {"chat": json.dumps([{"role": "system", "content": "Be brief."}])}
    assert "<details" not in without_source(item(cells, common={"Be kind."}))
    assert "<details" in without_source(item(cells, common={"Be brief."}))


def test_no_fold_shares_its_key_with_another_items():
    html = "".join(item({"a": f"**{n}**", "b": f"**{n}**"}) for n in range(2))
    assert len(set(re.findall('data-key="(.*?)"', html))) == 4


def test_a_pair_comes_last_and_in_its_order():
    html = item({"B": "b", "question": "q", "A": "a"}, pair=("A", "B"))
    before, _, pair = html.partition('<div class="beside pair">')
    assert (shown(before), shown(pair)) == ("questionq", "AaBb")


def test_an_images_data_is_named_and_left_out():
    image = {"type": "image_url", "image_url": {"url": "data:image/png;base64," + "A" * 50_000}}
    html = item({"chat": json.dumps([{"role": "user", "content": [image]}])})
    assert "Not shown: Image, image/png" in html
    assert len(html) < 1000


@pytest.mark.parametrize("cell", ["[" * 500 + "]" * 500, "[(" * 500, "**a** " * 20_000])
def test_deep_and_long_cells_are_plain(cell):
    assert shown(item({"": cell})) == cell


def test_any_text_keeps_its_words_and_makes_no_tag():
    marks = [*"*`|>#-+_\\[]()<&\"'\n\n\n\t  ", "**", "```", "1. ", "|-|-|\n", "<img src=x>", "\r"]
    generator = random.Random(1)
    for _ in range(400):
        pieces = [generator.choice([*marks, f"w{n}x"] + [f"w{n}x"] * 8) for n in range(30)]
        text = "".join(pieces)
        read = shown(without_source(item({"": text})).removesuffix("</div>"))
        assert re.findall(r"w\d+x", read) == re.findall(r"w\d+x", text)


def test_any_value_keeps_its_sentences_and_makes_no_tag():
    keys = """role content type text parts tool_calls function name arguments messages system data
        message kwargs from value output input result source error thinking other part_kind
        functionCall functionResponse tool_call_id image_url choices summary""".split()  # noqa: SIM905
    words = """user assistant tool system text tool_use tool_result thinking image function_call
        function human reasoning message system-prompt document""".split()  # noqa: SIM905
    generator, count = random.Random(2), iter(range(10**6))

    def value(depth, key=""):
        chance = generator.random()
        if key in ("role", "type", "from", "part_kind", "tool_call_id") and chance < 0.9:
            return generator.choice(words)
        if depth > 4 or (depth > 1 and chance < 0.4):
            sentence = f"<i a='{next(count)}'> w{next(count)}x"
            return generator.choice([sentence, sentence, sentence, None, True, 1.5, ""])
        if chance < 0.6:
            return [value(depth + 1) for _ in range(generator.randrange(4))]
        own = [*generator.sample(keys[:3], 2), *generator.sample(keys, generator.randrange(3))]
        return {key: value(depth + 1, key) for key in own}

    for _ in range(600):
        cell = generator.choice([json.dumps, repr])(value(0))
        for read in (as_text(cell), shown(without_source(item({"": cell})))):
            assert set(re.findall(r"w\d+x", cell)) <= set(re.findall(r"w\d+x", read)), cell
