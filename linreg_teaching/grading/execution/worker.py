"""The worker process, which has the answer key and the tests and is reused across notebooks."""

import contextlib
import os
import shutil
import sys
import tempfile
import warnings
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..assignment import Assignment
from . import sandbox
from .answer_key import run_solutions
from .child_process import ChildProcess, serve_requests
from .remote import RemoteNamespace
from .result import Limits, Result
from .session import GradingSession
from .shell import start_shell
from .steps import Step

_STARTUP_TIMEOUT = 120


def grade_job(job: dict[str, Any]) -> Result:
    assignment = Assignment.from_json(job["assignment"])
    shutil.copytree(job["key_files"], ".", dirs_exist_ok=True)
    try:
        solutions = run_solutions(assignment, job["student_id"])
    except (Exception, SystemExit) as error:
        return Result("crashed", errors=[f"The answer key failed. {type(error).__name__}: {error}"])
    steps = [Step(**step) for step in job["steps"]]
    session = GradingSession(assignment, steps, solutions)
    try:
        return session.grade_notebook(lambda: _start_student_process(job))
    except PermissionError as error:
        return Result("crashed", errors=[f"The notebook's user cannot start Python: {error}"])


@contextlib.contextmanager
def _start_student_process(job: dict[str, Any]) -> Iterator[RemoteNamespace]:
    limits = Limits(**job["limits"])
    with tempfile.TemporaryDirectory(
        dir=job["temporary_directory"], ignore_cleanup_errors=True
    ) as name:
        home = Path(name)
        env = sandbox.prepare_home(home, font_cache=Path.home())
        shutil.copytree(job["student_files"], home / "work", dirs_exist_ok=True)
        if (user_id := job["user_id"]) is not None:
            for path in (home, *home.rglob("*")):
                shutil.chown(path, user_id, user_id)
        command = sandbox.build_python_command("student_process")
        command = sandbox.wrap_command(command, home) if job["sandboxed"] else command
        with contextlib.closing(
            ChildProcess(command, home / "work", env, limits.megabytes, user_id)
        ) as child:
            child.send_request({"megabytes": limits.megabytes}, _STARTUP_TIMEOUT)
            yield RemoteNamespace(child, limits.seconds)


def _close_figures() -> None:
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
    if widgets := sys.modules.get("ipywidgets"):
        widgets.Widget.close_all()


def main() -> None:
    shell, directory = start_shell(), Path.cwd()
    warnings.simplefilter("ignore")

    def run_job(job: dict[str, Any]) -> dict[str, Any]:
        os.chdir(directory)
        with shell.builtin_trap:  # which provides `display` and `get_ipython`
            result = grade_job(job)
        _close_figures()
        return asdict(result)

    serve_requests(run_job)


if __name__ == "__main__":
    main()
