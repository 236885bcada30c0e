"""Invariants of every committed lesson notebook."""

import json
import os
import re
import subprocess
import sys

import nbformat
import pytest

from linreg_lesson.checks import get_registry
from linreg_lesson.exercises import Exercise
from linreg_lesson.paths import NOTEBOOKS
from linreg_teaching.course.building import execute_notebook, read_source
from linreg_teaching.course.cell_roles import classify_cell
from linreg_teaching.course.slide_style import METADATA
from linreg_teaching.course.solving import solve_notebook
from tools.build_notebooks import SOURCES

LESSONS = sorted(NOTEBOOKS.glob("*.ipynb"))


@pytest.fixture(params=LESSONS, ids=lambda path: path.stem)
def path(request):
    return request.param


@pytest.fixture
def lesson(path):
    return nbformat.read(path, 4)


def find_exercise_cells(notebook):
    return [cell for cell in notebook.cells if classify_cell(cell)[0] == "exercise"]


def has_image(cell):
    return any("image/png" in output.get("data", {}) for output in cell.get("outputs", []))


def test_lesson_matches_its_source(path, lesson):
    def get_cell_contents(notebook):
        return [(cell.cell_type, cell.source, cell.metadata) for cell in notebook.cells]

    assert get_cell_contents(lesson) == get_cell_contents(read_source(SOURCES / f"{path.stem}.md"))
    assert METADATA.items() <= lesson.metadata.items()


def test_lesson_stores_no_widget_state_error_or_path(lesson):
    outputs = [output for cell in lesson.cells for output in cell.get("outputs", [])]
    assert "widgets" not in lesson.metadata
    assert not re.search(r"widget-view|site-packages|\.py:\d|ipykernel_", json.dumps(outputs))
    assert not [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"]


def test_each_figure_has_a_stored_image_and_a_caption(lesson):
    for cell, next_cell in zip(lesson.cells, lesson.cells[1:], strict=False):
        if cell.cell_type == "code" and re.search(r"ll\.(explore|plots)\.", cell.source):
            assert has_image(cell), cell.source
        if has_image(cell):
            assert re.match(r"\*[^*]", next_cell.source), f"no italic caption after {cell.source}"


def test_tags_and_details_elements_are_well_formed(lesson):
    for cell in lesson.cells:
        tags, first_line = cell.metadata.get("tags", []), cell.source.partition("\n")[0]
        if "slide-title" in tags:
            assert first_line.startswith("##"), cell.source
        if "optional" in tags:
            assert first_line.endswith("(optional)"), cell.source
        if cell.source.startswith("ll.question("):
            assert "hide-input" in tags, cell.source
        if "hide-input" in tags and "\n" in cell.source:  # only the first line is visible
            assert first_line.startswith("# "), cell.source
        # Without the blank line, Markdown inside <details> is not rendered.
        assert cell.source.count("<details>") == cell.source.count("</summary>\n\n"), cell.source


def test_first_five_cells_include_an_explorable(lesson):
    assert any("ll.explore." in cell.source for cell in lesson.cells[:5])


def test_lesson_has_enough_exercises_and_none_is_solved(path, lesson):
    assert len(find_exercise_cells(lesson)) >= (3 if path in (LESSONS[0], LESSONS[-1]) else 5)
    for cell in find_exercise_cells(lesson):
        assert not cell.outputs[-1].data["text/plain"].startswith("✓"), cell.source


def test_lesson_links_to_adjacent_lessons_and_formulas(path, lesson):
    index = LESSONS.index(path)
    neighbours = {other.name for other in LESSONS[max(0, index - 1) : index + 2]} - {path.name}
    assert {"formulas.md", *neighbours} <= set(re.findall(r"\]\((.+?)\)", lesson.cells[-1].source))
    prose = "\n".join(cell.source for cell in lesson.cells if cell.cell_type == "markdown")
    for target in re.findall(r"\]\((\w+\.(?:ipynb|md))", prose):
        assert (NOTEBOOKS / target).exists()


@pytest.mark.slow
def test_solved_lesson_passes_every_check_without_stderr(lesson, tmp_path):
    solved = execute_notebook(solve_notebook(lesson), tmp_path)
    for cell in find_exercise_cells(solved):
        assert cell.outputs[-1].data["text/plain"].startswith("✓"), cell.source
    outputs = [o for cell in solved.cells for o in cell.get("outputs", [])]
    assert not [output for output in outputs if output.get("name") == "stderr"]


@pytest.mark.slow
def test_nbval_reproduces_stored_outputs(path):
    simulated = "LINREG_LESSON_DATA" not in os.environ and "cuyahoga(" in path.read_text("utf-8")
    mode = "--nbval-lax" if simulated else "--nbval"
    command = [sys.executable, "-m", "pytest", "-q", mode, "--nbval-current-env", str(path)]
    process = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    assert process.returncode == 0, process.stdout


def test_course_uses_each_exercise_once():
    code = [cell.source for path in LESSONS for cell in nbformat.read(path, 4).cells]
    used_names = re.findall(r'^ll\.(?:check|question)\("(\w+)"', "\n".join(code), re.MULTILINE)
    assert sorted(used_names) == sorted(get_registry())
    assert sum(isinstance(item, Exercise) for item in get_registry().values()) >= 65


@pytest.mark.slow
def test_unsolved_dependency_and_fit_error_are_explained_without_library_frames(tmp_path):
    dependencies = {
        "engel_fan_mle": "fan_loglik",
        "engel_fan_gain": "fan_loglik",
        "engel_fan_range": "engel_fan_mle",
        "september_errors": "september_ozone",
    }
    sources = [
        "import numpy as np, linreg_lesson as ll\n"
        "income = food = start = np.ones(3)\nseptember = {'ozone': food}\n"
        "engel_fan_mle = september_ozone = midparent_height = ...\n"
        "def fan_loglik(x, y, b0, b1, c):\n    return ...\n"
        'll.check("fan_loglik", fan_loglik)',
        *(
            f'{get_registry()[name].get_solution_source()}\nll.check("{name}", {name})'
            for name in dependencies
        ),
        "ll.ols(midparent_height, food)",
        '%precision 3\nengel_fan_mle = -engel_fan_mle\nll.check("engel_fan_mle", engel_fan_mle)',
        "(food - 0.5) ^ 2",
        "def fit_line():\n    return ll.ols([1, 1], [2, 3])\nfit_line()",
    ]
    cells = [nbformat.v4.new_code_cell(s, metadata={"tags": ["raises-exception"]}) for s in sources]
    executed_cells = execute_notebook(nbformat.v4.new_notebook(cells=cells), tmp_path).cells[1:]
    *premature_outputs, student_error_outputs, [xor_output], fit_error_outputs = (
        cell.outputs for cell in executed_cells
    )
    for [output], dependency in zip(
        premature_outputs, [*dependencies.values(), "midparent_height"], strict=True
    ):
        assert f"uses `{dependency}`" in output.data["text/plain"]
    assert student_error_outputs[0].ename == "TypeError"
    assert "a power is written `**`" in xor_output.data["text/plain"]
    *lines, _, message = fit_error_outputs[0].traceback
    assert lines == ["Line 3: fit_line()", "Line 2: return ll.ols([1, 1], [2, 3])"]
    assert message.startswith("FitError: x does not vary")
