"""Markdown rendering: links, typography, boxes and task numbers."""

import re

import pytest

from linreg_lesson.paths import NOTEBOOKS
from linreg_teaching.site import prose
from linreg_teaching.site.course import read_course

LESSON_URLS = {"03": "three.html", "10": "ten.html"}


@pytest.mark.parametrize(
    ("text", "expected_links"),
    [
        ("By lesson 03's rule, 10 is enough.", [("three.html", "lesson 03")]),
        ("Lessons 03, 07 and 10 use it.", [("three.html", "Lessons 03"), ("ten.html", "10")]),
        ("See [lesson 03](x.html), `lesson 10`, lesson 100.", [("x.html", "lesson 03")]),
        ("## Back to lesson 03", []),
    ],
)
def test_lesson_reference_is_linked(text, expected_links):
    html = prose.ProseRenderer(LESSON_URLS).render_markdown(text)
    assert re.findall(r'href="([^"]+)">([^<]+)', html) == expected_links


def test_compounds_and_units_are_nowrap_with_text_unchanged():
    text = "A p-value, a well-known bias–variance split, 4 °C & 2 grams < 3 g."
    assert 'class="nowrap"' in prose.render_inline("`y ~ x`")
    html = prose.render_inline(text)
    assert re.findall(r'"nowrap">([^<]+)', html) == ["p-value", "bias–variance", "4 °C", "3 g"]
    assert prose.strip_html(html) == text


def test_try_this_box_contains_only_its_steps_and_answer():
    steps = "**Try this.**\n\n1. Drag.\n\n"
    answer = "<details><summary>See</summary>\n\n1. It moves.\n\n</details>\n\n"
    for text, expected in [(steps + answer, "Drag. See It moves."), (steps, "Drag.")]:
        html = prose.ProseRenderer().render_markdown(f"{text}After.\n\n{answer}")
        box = re.search(r'<div class="try">(.*?)</div>', html, re.DOTALL)
        assert prose.strip_html(box[1]) == f"Try this. {expected}"


def test_task_numbers_and_homework_prerequisites_are_parsed():
    chapters = {chapter.label: chapter for chapter in read_course(NOTEBOOKS)}
    assert list(chapters["Lesson 05"].task_numbers.values())[5:8] == ["6", "7.1", "7.2"]
    assert chapters["Homework 2"].task_numbers["written:q8:1"] == "8"
    assert [each.name for each in chapters["Lesson 06"].homework] == ["hw2"]
    assert all(list(each.task_numbers) == each.task_keys for each in chapters.values())
