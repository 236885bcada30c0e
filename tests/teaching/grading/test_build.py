import json
import os
import re
import subprocess
import sys
import zipfile
from importlib.metadata import metadata

import jupytext
import pytest

from linreg_teaching.grading.build import scaffold
from linreg_teaching.grading.build.builder import build_assignment
from linreg_teaching.grading.build.source import split_source
from linreg_teaching.grading.grade import grade_submissions
from tests.teaching.grading.factories import (
    HOMEWORKS,
    SOURCE_DIRECTORY,
    insert_code_cell,
    load_parts,
    make_submission,
    read_rows,
    replace_source,
    run_homework,
    run_otter,
    save_notebook,
)

pytestmark = pytest.mark.slow

TEMPLATE = scaffold.TEMPLATE.read_text(encoding="utf-8")


def write_edited_template(directory, old, new):
    assert old in TEMPLATE
    path = directory / "mine.md"
    path.write_text(TEMPLATE.replace(old, new), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def wheel(hw1_build, tmp_path_factory):
    with zipfile.ZipFile(hw1_build.directory / "autograder.zip") as archive:
        (name,) = [name for name in archive.namelist() if name.endswith(".whl")]
        assert f"/autograder/source/{name}" in archive.read("environment.yml").decode()
        return archive.extract(name, tmp_path_factory.mktemp("wheel"))


def test_a_build_writes_three_files(hw1_build):
    files = {
        p.relative_to(hw1_build.directory).as_posix()
        for p in hw1_build.directory.rglob("*")
        if p.is_file()
    }
    assert files == {"student/hw1.ipynb", "solutions/hw1.ipynb", "autograder.zip"}
    assert (
        jupytext.read(hw1_build.directory / "student" / "hw1.ipynb").cells
        == load_parts("hw1").student.cells
    )


def test_the_wheel_excludes_solutions_and_the_cuyahoga_data(wheel):
    with zipfile.ZipFile(wheel) as archive:
        assert not [n for n in archive.namelist() if "cuyaTDS" in n or "instructor" in n]
        content = b"".join(archive.read(name) for name in archive.namelist())
    for name in HOMEWORKS:
        for cell in load_parts(name).assignment.solutions:
            for line in cell.splitlines():
                if "# SOLUTION" in line:
                    assert line.split("  #")[0].encode() not in content


def test_the_set_up_asks_conda_only_for_pip_and_the_required_python(hw1_build):
    with zipfile.ZipFile(hw1_build.directory / "autograder.zip") as archive:
        environment, setup = (archive.read(n).decode() for n in ("environment.yml", "setup.sh"))
    version = metadata("linreg-lesson")["Requires-Python"].removeprefix(">=")
    assert re.findall(r"^  - (.*)", environment, re.M)[1:] == [f"python={version}", "pip", "pip:"]
    assert "mamba env create" in setup
    assert "mamba install -n" not in setup


def test_the_wheel_contains_both_packages(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
    assert {"linreg_lesson/__init__.py", "linreg_teaching/grading/gradescope.py"} <= names


def test_the_wheel_installs_and_can_pack_itself_again(wheel, tmp_path):
    site = tmp_path / "site"
    install = ["pip", "install", "--no-index", "--no-deps", "--no-compile", "--target", site, wheel]
    subprocess.run([sys.executable, "-m", *install], check=True, capture_output=True)
    script = """
import pathlib, linreg_lesson as ll
from linreg_teaching.grading.build.wheel import write_wheel
assert pathlib.Path("site").resolve() in ll.paths.DATA.parents
assert ll.homework.data("hw2", "ab123").son.size == 150
write_wheel(pathlib.Path())
"""
    script += "from linreg_teaching.cli import main\nassert main(['homework', 'new', 'mine']) == 0"
    environment = os.environ | {"PYTHONPATH": str(site)}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, check=True)
    with zipfile.ZipFile(wheel) as first, zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as second:
        assert sorted(first.namelist()) == sorted(second.namelist())


def test_otter_gives_the_same_score_as_our_grader(hw1_build, tmp_path):
    notebook = replace_source(
        make_submission("hw1", "ab123", ["q1", "q5", "q6"]), "s.var()", "s.var(ddof=1)"
    )
    notebook.metadata.kernelspec.name = "another-kernel"
    insert_code_cell(insert_code_cell(notebook, "south_line = 0"), "import os\nos._exit(1)")
    file = save_notebook(notebook, tmp_path / "class" / "renamed.ipynb")
    (entry,) = grade_submissions(hw1_build.directory, file.parent, tmp_path / "grades.csv").entries
    scores = entry.record.result.scores
    assert scores == {"q1": 2, "q2": 0, "q4": 0, "q5": 3, "q6": 3, "q8": 0}
    assert run_otter(file, hw1_build.directory / "autograder.zip", tmp_path) == scores


def test_an_instructors_own_notebook_with_its_own_data_file(tmp_path):
    source = TEMPLATE.replace("files: []", "files: [tables/loads.txt]")
    source = source.replace("np.arange(1.0, 13.0)", 'np.loadtxt("tables/loads.txt")')
    directory = tmp_path / "my course"
    (directory / "tables").mkdir(parents=True)
    (directory / "tables" / "loads.txt").write_text(" ".join(map(str, range(2, 14))))
    jupytext.write(jupytext.reads(source, fmt="md"), directory / "week 3.ipynb")

    build_assignment(directory / "week 3.ipynb", tmp_path / "built")
    assert (tmp_path / "built" / "student" / "tables" / "loads.txt").is_file()
    solved = tmp_path / "built" / "solutions" / "week 3.ipynb"
    assert json.loads(solved.read_bytes())["metadata"]["homework"] == "week 3"
    (entry,) = grade_submissions(tmp_path / "built", solved, tmp_path / "grades.csv").entries
    assert entry.row["total"] == "4"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('student_id = ""', "name = 1", "needs a code cell with the line student_id"),
        ("name: q2", "name: q1", "a name of its own"),
        ("name: q2", "name: total", "a name of its own"),
        ("manual: true", "manual: false", "q4 needs either tests or"),
        ("    # END SOLUTION\n", "", "BEGIN SOLUTION without END SOLUTION"),
        ("files: []", "files: [", "Cannot build mine.md"),
        (
            "```otter\n# BEGIN SOLUTION\n```\n\nThe",
            "# BEGIN SOLUTION\n\nThe",
            r"of q4\) is a markdown",
        ),
        (
            "```otter\n# BEGIN SOLUTION\n```\n\nThe",
            "```python\n# BEGIN SOLUTION\n```\n\nThe",
            "is a code cell",
        ),
        ("# BEGIN SOLUTION\n```\n\nThe", "#BEGIN SOLUTION\n```\n\nThe", "is a raw cell"),
        ("# BEGIN SOLUTION\n```\n\nThe", "BEGIN SOLUTON\n```\n\nThe", "is a raw cell"),
        ("and why?", "and why? It steepens. # SOLUTION", "It steepens"),
        ("fit.slope  # SOLUTION", "fit.slope  # solution", "stretch = fit.slope"),
        ("```otter\n# BEGIN TESTS", "```python\n# BEGIN TESTS", "BEGIN TESTS"),
        (
            "The middle point hardly",
            "```python\nprint(fit.leverage)\n```\n\nIt",
            "no # SOLUTION mark",
        ),
    ],
)
def test_an_invalid_source_raises_a_specific_error(old, new, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        split_source(write_edited_template(tmp_path, old, new))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("fit.slope  # SOLUTION", "ll.ols(load, length).slope", "earns marks for q1 untouched"),
        ("fit.slope  #", "fit.slop  #", "solutions do not run.*slop"),
        ('check("stretch")', 'check("strech")', "fail the tests of q1.*strech"),
        ("files: []", "files: [lost.csv]", "lists lost.csv"),
    ],
)
def test_a_faulty_assignment_is_not_written(old, new, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        build_assignment(write_edited_template(tmp_path, old, new), tmp_path / "built")
    assert not (tmp_path / "built").exists()


def test_a_build_does_not_overwrite_an_unrelated_directory(tmp_path):
    user_file = save_notebook({}, tmp_path / "student" / "template.ipynb")
    with pytest.raises(ValueError, match="overwrite your files"):
        build_assignment(scaffold.TEMPLATE, tmp_path)
    assert user_file.read_text() == "{}"


def test_a_marker_in_a_markdown_cell_is_refused_by_its_number(shared):
    with pytest.raises(ValueError, match="cell 13 .* is a markdown cell"):
        split_source(shared / "inputs" / "homework" / "markers_in_markdown.ipynb")


def test_an_attachment_stays_with_the_cell_part_that_references_it(shared, tmp_path):
    source = jupytext.read(shared / "inputs" / "homework" / "picture_in_fenced_cell.ipynb")
    source.cells[-1].source = source.cells[-1].source.replace("blue.", "![](attachment:key.png)")
    source.cells[-1].attachments["key.png"] = {"image/png": "SECRET00"}
    jupytext.write(source, tmp_path / "mine.ipynb")
    parts = split_source(tmp_path / "mine.ipynb")
    assert list(parts.student.cells[-2].attachments) == ["q.png"]
    assert "SECRET00" not in json.dumps(parts.student)
    assert set(parts.assignment.written_questions[0].attachments) == {"q.png", "key.png"}


def test_a_non_ascii_hidden_test_works_in_an_ascii_locale(tmp_path):
    source = write_edited_template(tmp_path, "stretch", "β")
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "linreg_lesson", "homework"]
    for arguments in (["build", source, "--out", "b"], ["grade", "b", "b/solutions"]):
        subprocess.run([*command, *arguments], cwd=tmp_path, env=ascii_only, check=True)
    assert read_rows(tmp_path / "grades.csv")[0]["total"] == "4"


def test_otter_style_tests_access_student_objects_through_proxies(tmp_path):
    test = """def test_stretch(np, fit, weigh, env, stretch):
    import linreg_lesson as ll
    assert isinstance(fit, type(ll.ols([1, 2, 3], [1, 2, 4]))) and np.isclose(fit.slope, stretch)
    assert np.allclose(fit.predict(env["load"]), fit.fitted) and "nothing" not in env
    try:
        weigh(1, 0, observed=2)
    except ZeroDivisionError:
        return
    assert False"""
    old = 'def test_residuals(answer_key):\n    answer_key.check("residuals")'
    source = write_edited_template(tmp_path, old, test.replace("test_stretch", "test_objects"))
    assert len(build_assignment(source, tmp_path / "built").tests) == 4


def test_new_starts_an_assignment_and_overwrites_nothing(tmp_path, capsys, monkeypatch):
    assert run_homework("new", tmp_path / "week 3") == 0
    assert split_source(tmp_path / "week 3" / "week 3.md").assignment.points == 6
    assert run_homework("new", tmp_path / "mine", "--from", "hw2") == 0
    assert run_homework("new", tmp_path / "mine") == 1
    assert (tmp_path / "mine" / "mine.md").read_bytes() == (
        SOURCE_DIRECTORY / "hw2.md"
    ).read_bytes()
    assert run_homework("new", tmp_path / "other", "--from", "hw0") == 1
    assert "takes hw1, hw2" in capsys.readouterr().err

    monkeypatch.setattr(scaffold, "NOTEBOOKS", tmp_path)  # as in a wheel
    assert run_homework("new", tmp_path / "other", "--from", "hw1") == 1
    assert "holds no assignment's solutions" in capsys.readouterr().err
    assert run_homework("new", tmp_path / "other", "--from", SOURCE_DIRECTORY / "hw1.md") == 0
