import shlex
from pathlib import Path

import nbformat
import pytest

from linreg_lesson import paths
from linreg_teaching.cli import main
from linreg_teaching.course import copying, editions
from linreg_teaching.course.solving import solve_notebook
from linreg_teaching.jupyter import launch

STUDENT_FILES = {"00_a.ipynb", "formulas.md", "homework/hw1.ipynb", "lectures/deck.ipynb"}
PRIVATE_FILES = {
    "instructor/hw1.ipynb",
    "source/00_a.md",
    "cuyaTDS.csv",
    ".ipynb_checkpoints/a.ipynb",
}


def list_files(directory):
    return {
        path.relative_to(directory).as_posix() for path in directory.rglob("*") if path.is_file()
    }


@pytest.fixture
def course(tmp_path, monkeypatch):
    for name in STUDENT_FILES | PRIVATE_FILES:
        (tmp_path / "notebooks" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "notebooks" / name).write_text(name)
    monkeypatch.setattr(paths, "NOTEBOOKS", tmp_path / "notebooks")
    monkeypatch.delenv("LINREG_LESSON_FOLDER", raising=False)
    monkeypatch.delenv("LINREG_LESSON_COMMAND", raising=False)
    monkeypatch.chdir(tmp_path)


def test_copy_gives_students_their_files_and_no_others(course):
    assert main(["copy", "new/course"]) == 0
    assert list_files(Path("new/course")) == STUDENT_FILES
    assert Path("new/course/homework/hw1.ipynb").read_text() == "homework/hw1.ipynb"


def test_copy_restores_what_is_missing_and_overwrites_nothing(course, capsys):
    main(["copy", "mine"])
    Path("mine/00_a.ipynb").write_text("my work")
    Path("mine/formulas.md").unlink()
    main(["copy", "mine"])
    assert Path("mine/00_a.ipynb").read_text() == "my work"
    assert list_files(Path("mine")) == STUDENT_FILES
    assert "Copied 1 new file to" in capsys.readouterr().out


def test_failed_write_leaves_no_partial_file(tmp_path):
    with pytest.raises(TypeError):
        copying._create_file(tmp_path / "a.ipynb", "not bytes")
    assert list_files(tmp_path) == set()


def test_copy_onto_a_file_is_one_clear_line(course, capsys):
    Path("taken").write_text("my work")
    assert main(["copy", "taken"]) == 1
    assert capsys.readouterr().err == "linreg-lesson: taken is a file. Name a directory instead.\n"
    assert Path("taken").read_text() == "my work"


def test_solved_lessons_go_beside_the_unsolved_ones(tmp_path):
    main(["copy", str(tmp_path)])
    main(["copy", str(tmp_path), "--solved"])
    changed = 0
    for lesson in paths.NOTEBOOKS.glob("*.ipynb"):
        assert (tmp_path / lesson.name).read_bytes() == lesson.read_bytes()
        solved = nbformat.read(tmp_path / "solved" / lesson.name, 4)
        assert solved == solve_notebook(nbformat.read(lesson, 4))
        changed += solved != nbformat.read(lesson, 4)
    assert changed
    assert not (tmp_path / "solved" / "homework").exists()


@pytest.mark.parametrize(
    ("argv", "directory", "port", "browser"),
    [
        ([], "my-course", None, True),
        (["--no-browser"], "my-course", None, False),
        (["mine", "--port", "9000"], "mine", 9000, True),
        (["open", "copy"], "copy", None, True),
    ],
)
def test_open_is_the_default_command(course, monkeypatch, argv, directory, port, browser):
    started = []
    monkeypatch.setattr(launch, "run_lab", lambda *args, **options: started.append((args, options)))
    assert main(argv) == 0
    assert started == [((Path(directory),), {"port": port, "browser": browser})]
    assert list_files(Path(directory)) == STUDENT_FILES


def test_mistyped_command_is_not_taken_for_a_directory(course, capsys):
    assert main(["dta"]) == 1
    assert "Did you mean the command data?" in capsys.readouterr().err
    assert not Path("dta").exists()


@pytest.mark.parametrize("port", ["0", "70000", "eighty"])
def test_bad_port_is_refused(port, capsys):
    with pytest.raises(SystemExit):
        main(["--port", port])
    assert "a port is a number from 1 to 65535" in capsys.readouterr().err


def test_data_says_where_the_record_is(tmp_path, monkeypatch, capsys):
    (tmp_path / "cuyaTDS.csv").touch()
    monkeypatch.setenv("LINREG_LESSON_DATA", str(tmp_path))
    assert main(["data"]) == 0
    assert str(tmp_path / "cuyaTDS.csv") in capsys.readouterr().out


def publish_lesson(text):
    lesson = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(text)])
    lesson.metadata[editions.EDITION_KEY] = editions.hash_cells(lesson.cells)
    nbformat.write(lesson, paths.NOTEBOOKS / "00_a.ipynb")


def append_answer(path):
    lesson = nbformat.read(path, 4)
    lesson.cells.append(nbformat.v4.new_code_cell("mine = 1"))
    nbformat.write(lesson, path)
    return Path(path).read_bytes()


def test_a_students_answers_are_not_taken_for_another_edition(course, capsys):
    publish_lesson("First")
    main(["copy", "mine"])
    answered = append_answer("mine/00_a.ipynb")
    main(["copy", "mine", "--update"])
    assert "edition" not in capsys.readouterr().out
    assert Path("mine/00_a.ipynb").read_bytes() == answered


def test_the_offered_command_brings_corrections_and_keeps_every_earlier_copy(course, capsys):
    publish_lesson("First")
    main(["copy", "my own"])
    Path("my own/homework/hw1.ipynb").write_text("under way")
    answered = []
    for text in ("Second", "Third"):
        answered.append(append_answer("my own/00_a.ipynb"))
        publish_lesson(text)
        main(["copy", "my own"])
        *_, named, _, offer = capsys.readouterr().out.splitlines()
        assert named.split() == ["00_a"]
        assert Path("my own/00_a.ipynb").read_bytes() == answered[-1]
        assert main(shlex.split(offer)[1:]) == 0
        assert nbformat.read("my own/00_a.ipynb", 4).cells[0].source == text
    assert {path.read_bytes() for path in Path("my own/earlier").glob("*/*")} == set(answered)
    assert Path("my own/homework/hw1.ipynb").read_text() == "under way"


@pytest.mark.parametrize("options", [[], ["--solved"]])
def test_notes_in_a_markdown_page_are_not_another_edition(course, capsys, options):
    for path in paths.NOTEBOOKS.glob("**/*.ipynb"):
        path.unlink()
    main(["copy", "mine", *options])
    [page] = Path("mine").glob("**/formulas.md")
    page.write_text(f"My heading\n{page.read_text()}\nMy notes")
    main(["copy", "mine", *options])
    assert "newer edition" not in capsys.readouterr().out
    (paths.NOTEBOOKS / "formulas.md").write_text("Corrected")
    main(["copy", "mine", *options])
    assert "newer edition of:\n    formulas" in capsys.readouterr().out
