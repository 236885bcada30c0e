"""Write and read autograder.zip, which `homework grade` and Gradescope both use."""

import contextlib
import json
import re
import tempfile
import zipfile
from dataclasses import asdict
from pathlib import Path

lazy import otter.generate

from ..assignment import Assignment
from ..files import write_files
from ..migrations import migrate_build
from .wheel import write_wheel

AUTOGRADER_NAME = "autograder.zip"
CONFIG_NAME = "otter_config.json"
_PLUGIN_PATH = "linreg_teaching.grading.gradescope.Plugin"
_PYTHON_VERSION = "3.15"
# Otter's set-up adds these conda packages, which conda cannot solve together with _PYTHON_VERSION.
# pip installs jupyter-server with the wheel, and grading uses only the default kernel.
_CONDA_EXTRAS = re.compile(rb"^(?: *- jupyter_server|mamba install .* nb_conda_kernels)\n", re.M)
# Python is installed under /root, and notebooks run it as an unprivileged user.
_SETUP_SUFFIX = b"\nchmod o+x /root\n"

# The generated otter tests only assert the verdicts that the plugin computed.
_TEST_FILE_HEADER = "from otter.test_files import test_case\nOK_FORMAT = False\nname = {!r}\n"
_TEST_CASE_TEMPLATE = """
all_or_nothing = {test.all_or_nothing}
@test_case(points={test.points}, hidden=True)
def test_{number}(verdicts):
    assert not verdicts[{number}], verdicts[{number}]
"""


def write_autograder(
    assignment: Assignment, files: dict[str, bytes], requirements: list[str], path: Path
) -> None:
    with tempfile.TemporaryDirectory() as name:
        staging = Path(name)
        for directory in ("files", "tests"):
            (staging / directory).mkdir()
        write_files(files, staging / "files")
        wheel = write_wheel(staging / "files")
        pip_requirements = [f"/autograder/source/files/{wheel.name}[homework]", *requirements]
        (staging / "requirements.txt").write_text("\n".join(pip_requirements), encoding="utf-8")
        config = {
            "show_hidden": True,
            "force_public_test_summary": False,  # With no public tests, it says that all passed.
            "plugins": [{_PLUGIN_PATH: asdict(assignment)}],
        }
        (staging / CONFIG_NAME).write_text(json.dumps(config), encoding="ascii")
        for question in assignment.code_questions:
            indexed_tests = [
                (index, test)
                for index, test in enumerate(assignment.tests)
                if test.question == question.name
            ]
            text = _TEST_FILE_HEADER.format(question.name) + "".join(
                _TEST_CASE_TEMPLATE.format(number=index, test=test) for index, test in indexed_tests
            )
            (staging / "tests" / f"{question.name}.py").write_text(text, encoding="ascii")
        with contextlib.chdir(staging / "files"):
            otter.generate.main(
                tests_dir=str(staging / "tests"),
                output_path=str(staging / AUTOGRADER_NAME),
                config=str(staging / CONFIG_NAME),
                requirements=str(staging / "requirements.txt"),
                no_environment=True,
                python_version=_PYTHON_VERSION,
                files=[*files, wheel.name],
            )
        _patch_setup(staging / AUTOGRADER_NAME, path)


def _patch_setup(source: Path, destination: Path) -> None:
    """Copy the zip at `source`, without `_CONDA_EXTRAS` and with `_SETUP_SUFFIX`."""
    with zipfile.ZipFile(source) as original, zipfile.ZipFile(destination, "w") as patched:
        for member in original.infolist():
            content = original.read(member)
            if member.filename in ("environment.yml", "setup.sh"):
                content = _CONDA_EXTRAS.sub(b"", content)
            if member.filename == "setup.sh":
                content += _SETUP_SUFFIX
            patched.writestr(member, content)


def read_autograder(build_directory: Path) -> tuple[Assignment, dict[str, bytes]]:
    """Return the assignment and its data files."""
    try:
        with zipfile.ZipFile(build_directory / AUTOGRADER_NAME) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
        (plugin_config,) = json.loads(members[CONFIG_NAME])["plugins"][0].values()
    except FileNotFoundError, NotADirectoryError, zipfile.BadZipFile, LookupError:
        raise ValueError(
            f"{build_directory} is not a folder that `linreg-lesson homework build` wrote."
        ) from None
    assignment = Assignment.from_json(plugin_config)
    files = {
        name.removeprefix("files/"): content
        for name, content in members.items()
        if name.startswith("files/") and not name.endswith((".whl", "/"))
    }
    return migrate_build(assignment, members, list(files), build_directory / "student"), files
