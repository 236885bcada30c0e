"""Lesson copies and documented examples from each release run unchanged on the current package."""

import ast
import os
import re
import subprocess
import sys

import nbformat
import pandas as pd
import pytest
from IPython.core.formatters import DisplayFormatter

from linreg_lesson.exercises.note import Note
from linreg_teaching.cli import main
from linreg_teaching.course.editions import read_edition

pytestmark = pytest.mark.slow

LESSON_COUNTS = {"fe7c0be": 15, "2a68576": 18}
TIMESTAMP = re.compile(r"\w{3}, \d\d \w{3} \d{4}|\d\d:\d\d:\d\d")  # in statsmodels' summary
NOTEBOOKS = [
    (commit, pattern)
    for commit, count in LESSON_COUNTS.items()
    for pattern in [*(f"{number:02}_*" for number in range(count)), "lectures/*"]
]


@pytest.fixture(scope="module")
def solved_copies(extract_release, tmp_path_factory):
    """For each commit, the directory of solved lessons that its own code wrote."""
    directories = {}
    for commit in LESSON_COUNTS:
        directory = tmp_path_factory.mktemp("my-course")
        command = [sys.executable, "-m", "linreg_lesson", "copy", directory, "--solved"]
        environment = os.environ | {"PYTHONPATH": ""}
        subprocess.run(command, cwd=extract_release(commit), env=environment, check=True)
        directories[commit] = directory / "solved"
    return directories


def run_cell(source, namespace):
    """Run `source`, and return the value of its final expression, if it has one."""
    statements = ast.parse(source).body
    last = statements.pop().value if isinstance(statements[-1], ast.Expr) else ast.Constant(None)
    exec(compile(ast.Module(statements, []), "cell", "exec"), namespace)
    return eval(ast.unparse(last), namespace)


@pytest.mark.parametrize(("commit", "pattern"), NOTEBOOKS)
def test_solved_lesson_passes_every_check_and_prints_its_stored_output(
    solved_copies, commit, pattern, monkeypatch, capsys, shared
):
    [path] = solved_copies[commit].glob(f"{pattern}.ipynb")
    monkeypatch.chdir(path.parent)
    namespace, formatter = {}, DisplayFormatter()
    for cell in nbformat.read(path, 4).cells:
        if cell.cell_type != "code":
            continue
        result = run_cell(cell.source, namespace)
        printed = capsys.readouterr().out
        if "ll.check(" in cell.source:
            assert isinstance(result, Note) and result, cell.source
            continue
        if re.search(r"ll\.(explore|plots)\.", cell.source):
            assert "image/png" in formatter.format(result)[0], cell.source
        printed = re.sub(r"\bmy_", "", printed) if "w.code" in cell.source else printed  # renamed
        if commit == "2a68576":
            stored = [output.text for output in cell.outputs if output.get("name") == "stdout"]
            assert TIMESTAMP.sub("", printed) == TIMESTAMP.sub("", "".join(stored)), cell.source
    assert "ll" in namespace


@pytest.mark.parametrize("commit", LESSON_COUNTS)
@pytest.mark.parametrize("page", ["api", "extending", "fitting", "your-data"])
def test_documented_examples_run(extract_release, commit, page, tmp_path):
    text = (extract_release(commit) / "docs" / f"{page}.md").read_text("utf-8")
    text = re.sub(r"^````.*?^````", "", text, flags=re.DOTALL | re.MULTILINE)  # a lesson's source
    examples = re.findall(r"^```python\n(.*?)```", text, re.DOTALL | re.MULTILINE)
    assert examples
    river = pd.DataFrame({"flow": [1, 2, 3, 4], "solids": [12, 13, 15, 16]})
    river.to_excel(tmp_path / "river.xlsx", index=False)
    (tmp_path / "examples.py").write_text("\n".join(examples), "utf-8")
    process = subprocess.run([sys.executable, "examples.py"], cwd=tmp_path, capture_output=True)
    assert process.returncode == 0, process.stderr.decode()


@pytest.mark.parametrize("commit", LESSON_COUNTS)
def test_update_preserves_every_released_lesson(solved_copies, commit, tmp_path):
    originals = list(solved_copies[commit].glob("*.ipynb"))
    for path in originals:
        path.copy_into(tmp_path)
    assert main(["copy", str(tmp_path), "--update"]) == 0
    for path in originals:
        is_current = read_edition(tmp_path / path.name) == read_edition(path)
        [preserved] = tmp_path.glob(path.name if is_current else f"earlier/*/{path.name}")
        assert preserved.read_bytes() == path.read_bytes()
