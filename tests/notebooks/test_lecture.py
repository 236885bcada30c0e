"""The lecture deck, and the teaching plans in docs/teaching.md."""

import ast
import json
import re
from collections import Counter
from pathlib import Path

import nbformat
import pytest

import linreg_lesson as ll
from linreg_teaching.course.building import execute_notebook, read_source
from linreg_teaching.course.slide_style import METADATA
from tools.build_notebooks import SOURCES, get_notebook_path

ROOT = Path(__file__).parents[2]
SOURCE = SOURCES / "lectures" / "fifty_minutes.md"
DECK = get_notebook_path(SOURCE)
TEACHING_GUIDE = (ROOT / "docs" / "teaching.md").read_text("utf-8")


@pytest.fixture
def deck():
    return nbformat.read(DECK, 4)


def filter_by_slide_type(notebook, *slide_types):
    cell_types = [cell.metadata.get("slideshow", {}).get("slide_type") for cell in notebook.cells]
    return [
        cell
        for cell, cell_type in zip(notebook.cells, cell_types, strict=True)
        if cell_type in slide_types
    ]


def collect_outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def test_deck_matches_its_source(deck):
    actual, expected = (
        [(c.source, c.metadata) for c in n.cells] for n in (deck, read_source(SOURCE))
    )
    assert actual == expected, "run: python -m tools.build_notebooks fifty"
    assert METADATA.items() <= deck.metadata.items()


def test_deck_stores_cuyahoga_images_but_no_widget_state_or_rows(deck):
    assert "widgets" not in deck.metadata
    assert not re.search(
        "widget-view|<table|discharge_cms|Simulated", json.dumps(collect_outputs(deck))
    )
    stream_text = "".join(output.get("text", "") for output in collect_outputs(deck))
    assert "609.55 − 111.63" in stream_text
    assert "s = 72.6" in stream_text and "residual = 31.4" in stream_text
    assert len(stream_text.splitlines()) < 10
    for cell in deck.cells:
        if re.search(r"ll\.(explore|plots)\.", cell.source):
            assert "image/png" in cell.outputs[-1].data


@pytest.mark.slow
def test_deck_runs_without_errors_or_stderr(deck, tmp_path):
    deck_outputs = collect_outputs(execute_notebook(deck, tmp_path))
    assert deck_outputs
    assert not [output for output in deck_outputs if output.get("name") == "stderr"]


def test_deck_assigns_each_name_once_so_cells_can_be_rerun(deck):
    code = ast.parse("\n".join(cell.source for cell in deck.cells if cell.cell_type == "code"))
    names = [node for node in ast.walk(code) if isinstance(node, ast.Name)]
    assert set(Counter(n.id for n in names if isinstance(n.ctx, ast.Store)).values()) == {1}


def test_slides_mention_no_lesson_or_exercise(deck):
    for cell in filter_by_slide_type(deck, "slide", "fragment", None):
        assert not re.search(r"(?i)\blessons?\b|exercise|ll\.check", cell.source)


def test_first_question_lists_the_prices_and_defers_the_mse_curve(deck):
    index = next(i for i, cell in enumerate(deck.cells) if "explore.best_guess" in cell.source)
    *prices, highest = sorted(ll.datasets.ames().price.sample(9, random_state=13))
    listed_prices = ", ".join(f"{price:.0f}" for price in prices)
    assert f"{listed_prices} and {highest:.0f} thousand" in deck.cells[index - 1].source
    assert deck.cells[index].metadata.slideshow.slide_type == "fragment"


def test_engel_slope_is_about_one_half():
    assert ll.ols("income", "food", data=ll.datasets.engel()).slope == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("page", [DECK, ROOT / "docs" / "teaching.md", ROOT / "docs" / "api.md"])
def test_relative_link_targets_exist(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text("utf-8"))
    assert targets
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_plan_covers_the_deck_in_fifty_minutes(deck):
    headings = [
        cell.source.partition("\n")[0].lstrip("# ") for cell in filter_by_slide_type(deck, "slide")
    ]
    minute = slide = 0
    for start, end, first_slide, last_slide, heading in re.findall(
        r"^\| (\d+)–(\d+) \| (\d+)–?(\d*) \| (.+?) \|", TEACHING_GUIDE, re.MULTILINE
    ):
        assert (int(start), int(first_slide), heading) == (minute, slide + 1, headings[slide])
        minute, slide = int(end), int(last_slide or first_slide)
    assert (minute, slide) == (50, len(headings))
    assert f"has {slide} slides" in TEACHING_GUIDE


def test_guide_lists_every_lesson_and_only_existing_controls_and_headings():
    sources = [path.read_text("utf-8") for path in sorted(SOURCES.glob("*.md"))]
    titles = [" ".join(re.search(r"^# (\d\d) · (.+)", text, re.M).groups()) for text in sources]
    assert re.findall(r"^### (.+)", TEACHING_GUIDE, re.MULTILINE) == titles
    code = "".join(p.read_text("utf-8") for p in Path(ll.__file__).parent.glob("[lw]*/**/*.py"))
    plan_text = TEACHING_GUIDE[
        TEACHING_GUIDE.index("## One 50") : TEACHING_GUIDE.index("## Solved")
    ]
    for label in set(re.findall(r"\*\*(.+?)\*\*", plan_text)) - {"Drag", "Ask:", "Expect"}:
        assert re.search(rf'" *{re.escape(label)} *"', code), label
    for heading in re.findall(r'(?:as far as|start at) "(.+?)"', TEACHING_GUIDE):
        assert f"## {heading}\n" in "".join(sources)
