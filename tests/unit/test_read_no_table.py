"""Files that are no table give the reason."""

import gzip

import pytest

import judge_calibrator as jc
from judge_calibrator.errors import InputError
from reading import read, rows_of
from viewing import View

LOGIN = "<!DOCTYPE html>\n<html>\n<p>judge, human</p>\n<p>pass, fail</p>\n</html>\n"


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (LOGIN, "a web page"),
        (LOGIN.encode("utf-16"), "a web page"),
        (gzip.compress(LOGIN.encode()), "a web page"),
        ("\n<!-- saved from url=(0014)about:internet -->\n<HTML lang=en><p>cut sh", "a web page"),
        ("<table>\n<tr><td>judge</td><td>human</td></tr>\n</table>\n", "HTML or XML"),
        ('<?xml version="1.0"?>\n<rows><row judge="pass"/>', "HTML or XML"),
        ("<Error><Code>AccessDenied</Code></Error>", "HTML or XML"),
        ('<svg width="1">\n<path d="M0,0"/>\n</svg>', "HTML or XML"),
        ("%PDF-1.4\n1 0 obj\n<< /Type /Catalog >>\nendobj\n", "a PDF"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "an image"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF\n", "an image"),
        (b"RIFF\n\0\0\0WEBPVP8 ", "an image"),
        ("{\\rtf1\\ansi\njudge,human\\par\npass,fail}", "a word processor's document"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n", "a Git LFS pointer"),
    ],
    ids=lambda value: value if str(value).startswith(("a", "HTML")) else "file",
)
def test_the_kind_of_file_is_named(content, kind):
    with pytest.raises(InputError, match=f"Cannot read upload: it is {kind}"):
        read(content)


@pytest.mark.parametrize("form", ["to_html", "to_markdown", "to_text", "to_json"])
def test_our_own_report_is_no_data(form):
    report = jc.report({"v": ["pass", "fail"], "h": ["pass", "pass"]}, judge="v", human="h")
    with pytest.raises(InputError, match="not a table"):
        read(getattr(report, form)())


@pytest.mark.parametrize(
    "rows",
    [
        [["<id>", "text"], ["1", "<p>Hi</p>"]],
        [["<b>id</b>", "verdict"], ["1", "pass"]],
        [["page", "verdict"], ["<!doctype html><html></html>", "pass"]],
        [["GIF", "verdict"], ["a.gif", "pass"]],
    ],
)
def test_markup_in_a_table_is_text(rows):
    assert rows_of(read("".join(",".join(row) + "\n" for row in rows))) == rows


def test_the_page_shows_the_reason(tmp_path):
    view = View("files", tmp_path).add("results.csv", LOGIN)
    assert "it is a web page" in view.html
    assert "rows read" not in view.html
