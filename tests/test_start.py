"""start.py on a miniature project: a real virtual environment and pip, and no index."""

import os
import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import distribution
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

START = Path(__file__).resolve().parents[1] / "start.py"
ECHO = "import os, sys; print(sys.argv[1:], os.environ['LINREG_LESSON_FOLDER']); sys.exit(7)"


def run_start(project, *arguments, **variables):
    command = [sys.executable, project / "start.py", *arguments]
    environment = {**os.environ, "PIP_NO_INDEX": "1", "PYTHONUTF8": "1", **variables}
    environment = {name: value for name, value in environment.items() if value}
    environment.pop("LINREG_LESSON_FOLDER", None)
    return subprocess.run(
        command, cwd=project.parent, env=environment, capture_output=True, encoding="utf-8"
    )


def write_requirement(project, version):
    name = f"linreg_lesson-{version}"
    with zipfile.ZipFile(project / f"{name}-py3-none-any.whl", "w") as wheel:
        wheel.writestr("linreg_lesson/__main__.py", f"print('version {version}'); {ECHO}")
        wheel.writestr("_linreg_lesson.pth", str(project).encode())  # as an editable install's
        metadata = f"Metadata-Version: 2.1\nName: linreg-lesson\nVersion: {version}\n"
        wheel.writestr(f"{name}.dist-info/METADATA", metadata)
        wheel.writestr(f"{name}.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(f"{name}.dist-info/RECORD", "")
    (project / "requirements.txt").write_text(f"./{name}-py3-none-any.whl\n")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    directory = tmp_path_factory.mktemp("start") / "Zoë's course"
    directory.mkdir()
    shutil.copy(START, directory)
    write_requirement(directory, 1)
    first = run_start(directory)
    assert "Installing" in first.stdout and "version 1" in first.stdout, first.stderr
    return directory


def test_second_start_installs_nothing_and_passes_arguments_and_exit_code(project):
    result = run_start(project, "copy", "a b")
    assert "Installing" not in result.stdout
    assert f"['copy', 'a b'] {project.resolve() / 'my-course'}" in result.stdout
    assert result.returncode == 7


def test_changed_requirements_are_installed(project):
    write_requirement(project, 2)
    assert "version 2" in run_start(project).stdout


def test_failed_install_says_so_and_leaves_the_course_working(project):
    failed = run_start(project, "homework")  # the miniature project has no extras
    assert failed.returncode == 1
    assert "The install failed" in failed.stderr and "Traceback" not in failed.stderr
    again = run_start(project)
    assert again.returncode == 7 and "Installing" not in again.stdout


def test_interrupted_install_is_repaired(project):
    [half_installed] = (project / ".venv").glob("[lL]ib/**/linreg_lesson/__main__.py")
    half_installed.unlink()
    (project / ".venv" / "unfinished.txt").touch()
    assert run_start(project).returncode == 7
    assert "Installing" not in run_start(project).stdout


def test_venv_of_another_python_version_is_recreated(project):
    [python] = project.glob(".venv/bin/python")
    python.unlink()
    python.write_text("#!/bin/sh\nexit 1\n")  # fails the version check
    python.chmod(0o755)
    write_requirement(project, 4)
    assert "version 4" in run_start(project).stdout


def test_old_python_exits_with_the_required_version():
    code = "import runpy, sys, venv; sys.version_info = (3, 14); runpy.run_path(sys.argv[1])"
    result = subprocess.run([sys.executable, "-c", code, START], capture_output=True, text=True)
    assert result.stderr.startswith("The course needs Python 3.15 or later")


def test_an_accent_in_the_directory_name_survives_any_system_encoding(project):
    assert run_start(project, LC_ALL="C").returncode == 7
    code = f"import sys; sys.exit({ascii(str(project.resolve()))} not in sys.path)"
    [python] = project.glob(".venv/bin/python")
    assert subprocess.call([python, "-c", code], env={"LC_ALL": "C"}) == 0


def test_uv_installs_from_the_index_that_pip_is_set_to(tmp_path):
    project, index = tmp_path / "course", tmp_path / "index"
    project.mkdir()
    shutil.copy(START, project)
    write_requirement(project, 3)
    (project / "requirements.txt").write_text("linreg-lesson==3")
    uv = distribution("uv")
    name = f"uv-{uv.version}"
    with zipfile.ZipFile(project / f"{name}-py3-none-any.whl", "w") as wheel:
        for file in uv.files:
            archive_name = f"{name}.data/scripts/{file.name}" if ".." in file.parts else file
            wheel.write(file.locate(), archive_name)
    for wheel in project.glob("*.whl"):
        directory = index / wheel.name.partition("-")[0].replace("_", "-")
        directory.mkdir(parents=True)
        (directory / "index.html").write_text(f'<a href="{wheel.name}">{wheel.name}</a>')
        wheel.rename(directory / wheel.name)
    no_other_sources = {"PIP_NO_INDEX": "", "PIP_FIND_LINKS": "", "PIP_CONFIG_FILE": os.devnull}
    result = run_start(project, PIP_INDEX_URL=index.as_uri(), UV_NO_CACHE="1", **no_other_sources)
    assert "version 3" in result.stdout and "with pip" not in result.stdout, result.stdout
