"""The autograder, as Gradescope runs it."""

import contextlib
import json
import os
import tempfile
import zipfile
from pathlib import Path

import psutil
import pytest

from linreg_teaching.grading import gradescope
from linreg_teaching.grading.execution import sandbox, worker
from linreg_teaching.grading.execution.grader import Grader
from linreg_teaching.grading.execution.result import Result
from tests.teaching.grading.factories import make_submission, run_otter, save_notebook

pytestmark = pytest.mark.slow

# Stands in for the student process, because other users may have no access to this checkout.
PROBE = """
read request; echo '{}'; read request
check() { test "$@" && echo true || echo false; }
daemon=$(setsid sleep 900 >/dev/null </dev/null & echo $!)
printf '{"ids": "%s %s", "daemon": %s, "access": [%s, %s, %s, %s]}\\n' "$(id -u)" "$(id -G)" \\
    "$daemon" $(check -w .) $(check -r ../../key) $(check -r "$1/source") $(check -r "$1")
"""


def test_a_blank_notebook_gets_no_praise(springs, tmp_path):
    file = save_notebook(make_submission("springs", "", solved=()), tmp_path / "a.ipynb")
    assert set(run_otter(file, springs / "autograder.zip", tmp_path).values()) == {0}
    assert "passed" not in (tmp_path / "results.json").read_text("utf-8")


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="changing user requires root")
def test_without_bubblewrap_a_notebook_runs_unprivileged(springs, monkeypatch):
    with (
        tempfile.TemporaryDirectory() as name,
        zipfile.ZipFile(springs / "autograder.zip") as build,
    ):
        (root := Path(name)).chmod(0o755)
        build.extractall(root / "source")
        (root / "submission").mkdir()
        reply = {}

        def run_probe(grader, _notebook):
            with worker._start_student_process(grader._job) as student:
                reply.update(student.child.send_request({}, 120))
            return Result()

        monkeypatch.setattr(gradescope, "diagnose_sandbox", lambda: "it is not installed")
        monkeypatch.setattr(
            sandbox, "build_python_command", lambda _: ["sh", "-c", PROBE, "", name]
        )
        monkeypatch.setattr(Grader, "grade_notebook", run_probe)
        (config,) = json.loads(build.read("otter_config.json"))["plugins"][0].values()
        with contextlib.chdir(root / "submission"):
            gradescope.Plugin("", {}, config).before_execution(make_submission("springs", "a"))
        assert "chmod o+x /root" in build.read("setup.sh").decode()
    assert reply["ids"] == "65534 65534"
    assert reply["access"] == [True, False, False, False]
    assert not psutil.pid_exists(reply["daemon"])
