"""The examples of docs/extending.md, run as a teacher would run them."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from linreg_teaching.cli import main

PAGE = Path(__file__).parents[1] / "docs" / "extending.md"
PAGE_TEXT = PAGE.read_text("utf-8")
EXAMPLES = re.findall(r"```python\n(.*?)```", PAGE_TEXT, re.DOTALL)
ASSERTIONS = """
w.widget
gesture = dict(type="move", view="", serial=1, panel=0, handle="move", index=4, x=0.85, y=0.5)
w.handle_gesture(gesture)
assert w.scene().readouts == {"Mean": "6.000", "Median": "3.500"}
assert w._repr_mimebundle_()[0]["image/png"]
assert ll.check("median_deviation", lambda y: np.median(abs(y - np.median(y))))
assert "signs cancel" in ll.check("median_deviation", lambda y: 0).message
assert "def median_deviation(y):" in repr(ll.solution("median_deviation"))
assert ll.check("resists_outliers", "b")
"""


def test_example_explorable_exercise_and_question_behave_as_documented(tmp_path):
    script = tmp_path / "mine.py"
    script.write_text("\n".join([*EXAMPLES, ASSERTIONS]), "utf-8")
    process = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert process.returncode == 0, process.stderr


@pytest.mark.slow
def test_example_lesson_builds_and_edited_notebook_is_not_overwritten(tmp_path, capsys):
    source, notebook_path = tmp_path / "medians.md", tmp_path / "medians.ipynb"
    (tmp_path / "mine.py").write_text("\n".join(EXAMPLES), "utf-8")
    source.write_text(re.search(r"````markdown\n(.*?)````", PAGE_TEXT, re.DOTALL)[1], "utf-8")
    assert main(["build", str(source)]) == main(["build", str(source)]) == 0
    lesson = nbformat.read(notebook_path, 4)
    assert "image/png" in lesson.cells[1].outputs[0].data
    assert "Your turn" in lesson.cells[3].outputs[0].data["text/plain"]
    lesson.cells[0].source += " My own words."
    nbformat.write(lesson, notebook_path)
    assert main(["build", str(source)]) == 1
    assert "would replace" in capsys.readouterr().err
    assert nbformat.read(notebook_path, 4) == lesson
