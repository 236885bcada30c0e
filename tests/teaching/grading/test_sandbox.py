"""The sandbox, tested against files and a server that the tests create."""

import socket
import sys

import psutil
import pytest

from linreg_teaching.grading import grade as grading
from linreg_teaching.grading.execution import sandbox
from tests.teaching.grading import factories
from tests.teaching.grading.factories import (
    ROOT,
    insert_code_cell,
    make_submission,
    read_rows,
    replace_source,
    run_homework,
    save_notebook,
)

pytestmark = pytest.mark.slow

PROBE = """
import gc, os, pathlib, socket
def succeeds(action):
    try:
        action()
    except OSError:
        return False
    return True
results = dict(
    read=[succeeds(pathlib.Path(each).read_bytes) for each in {files!r}],
    write=succeeds(lambda: pathlib.Path({files[0]!r}).write_text("changed")),
    package=os.access(ll.__file__, os.W_OK),
    network=succeeds(lambda: socket.create_connection(("127.0.0.1", {port}), 5)),
    token="GRADEBOOK_TOKEN" in os.environ,
    key=any(type(each).__name__ == "AnswerKey" for each in gc.get_objects()),
    directory=os.listdir(),
)
raise RuntimeError(list(results.values()))
"""


@pytest.fixture
def require_sandbox():
    if reason := sandbox.diagnose_sandbox():
        pytest.skip(reason)


@pytest.mark.parametrize("flags", [[], ["--no-sandbox"]])
def test_the_sandbox_blocks_files_network_and_environment(
    flags, require_sandbox, springs, tmp_path, monkeypatch
):
    monkeypatch.setenv("GRADEBOOK_TOKEN", "made-up")
    (private_file := tmp_path / "private.txt").write_text("private")
    classmate = save_notebook(make_submission("springs", "b"), tmp_path / "class" / "b.ipynb")
    files = [
        private_file,
        classmate,
        springs / "autograder.zip",
        ROOT / "notebooks/instructor/hw1.md",
    ]
    with socket.create_server(("127.0.0.1", 0)) as server:
        probe = PROBE.format(files=list(map(str, files)), port=server.getsockname()[1])
        save_notebook(
            insert_code_cell(make_submission("springs", "a"), probe), tmp_path / "class" / "a.ipynb"
        )
        assert (
            run_homework("grade", springs, tmp_path / "class", "--out", tmp_path / "g.csv", *flags)
            == 0
        )
    is_unsandboxed = bool(flags)  # Without the sandbox, the same probe must get through.
    expected = [
        [is_unsandboxed] * 4,
        is_unsandboxed,
        is_unsandboxed,
        is_unsandboxed,
        False,
        False,
        [],
    ]
    assert read_rows(tmp_path / "g.csv")[0]["notes"].endswith(f"RuntimeError: {expected}")
    assert private_file.read_text() == ("changed" if is_unsandboxed else "private")


def test_autograder_files_are_hidden_from_student_code(require_sandbox, tmp_path):
    source = factories.build_springs_source().replace(
        "files: []", "files: [loads.txt]\nautograder_files: [key.txt]"
    )
    for name, text in {"springs.md": source, "loads.txt": "1", "key.txt": "2"}.items():
        (tmp_path / name).write_text(text, "utf-8")
    assert run_homework("build", tmp_path / "springs.md", "--out", tmp_path / "b") == 0
    notebook = insert_code_cell(
        make_submission("springs", "a"), "import os\nraise RuntimeError(os.listdir())"
    )
    file = save_notebook(notebook, tmp_path / "class" / "a.ipynb")
    assert run_homework("grade", tmp_path / "b", file, "--out", tmp_path / "g.csv") == 0
    assert read_rows(tmp_path / "g.csv")[0]["notes"].endswith("['loads.txt']")


@pytest.mark.parametrize("flags", [[], ["--no-sandbox"]])
def test_no_process_outlives_its_notebook(flags, require_sandbox, springs, tmp_path):
    sleep_command = [sys.executable, "-c", "import time; time.sleep(900)", str(tmp_path)]
    notebook = insert_code_cell(
        make_submission("springs", "a"),
        f"import subprocess\nsubprocess.Popen({sleep_command}, start_new_session=True)",
    )
    file = save_notebook(notebook, tmp_path / "class" / "a.ipynb")
    assert run_homework("grade", springs, file, "--out", tmp_path / "g.csv", *flags) == 0
    assert read_rows(tmp_path / "g.csv")[0]["notes"] == ""
    survivors = [
        process
        for process in psutil.process_iter(["cmdline"])
        if process.info["cmdline"] == sleep_command
    ]
    assert not psutil.wait_procs(survivors, 180)[1]


def test_a_wrong_choice_is_not_retried(springs, tmp_path):
    notebook = insert_code_cell(
        replace_source(make_submission("springs", "a"), 'choice = "b"', 'choice = "a"'),
        'choice = "b"',
    )
    file = save_notebook(notebook, tmp_path / "class" / "a.ipynb")
    assert run_homework("grade", springs, file, "--out", tmp_path / "g.csv") == 0
    assert read_rows(tmp_path / "g.csv")[0]["q3"] == "0"


@pytest.mark.parametrize(
    ("typed", "flags", "code"),
    [(None, [], 1), ("", [], 1), ("no", [], 1), ("yes", [], 0), (None, ["--no-sandbox"], 0)],
)
def test_grading_without_a_sandbox_requires_confirmation(
    typed, flags, code, springs, tmp_path, monkeypatch, capsys
):
    for module in (sandbox, grading):
        monkeypatch.setattr(module, "diagnose_sandbox", lambda: "it is not installed")
    monkeypatch.setattr("sys.stdin.isatty", lambda: typed is not None)
    monkeypatch.setattr("builtins.input", lambda _: typed)
    out = tmp_path / "g.csv"
    assert run_homework("grade", springs, springs / "solutions", "--out", out, *flags) == code
    assert out.exists() == (code == 0)
    captured = capsys.readouterr()
    assert ("with your rights" in captured.out) == (not flags)
    assert ("add --no-sandbox" in captured.err) == (code == 1)
