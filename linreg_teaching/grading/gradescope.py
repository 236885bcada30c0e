"""The otter plugin that runs this package's grader on Gradescope."""

import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, v4
from otter.plugins import AbstractOtterPlugin

from .assignment import Assignment
from .build.autograder import CONFIG_NAME
from .execution.grader import Grader
from .execution.result import FINAL_STATUSES, Limits
from .execution.sandbox import diagnose_sandbox
from .execution.unprivileged import use_unprivileged_user
from .files import read_files
from .submissions.notebook import KERNELSPEC, Notebook


class Plugin(AbstractOtterPlugin):  # type: ignore[misc]
    def before_execution(self, submission: NotebookNode) -> Any:
        """Grade `submission`, and return a notebook for otter that defines only `verdicts`."""
        assignment = Assignment.from_json(self.plugin_config)
        notebook = Notebook.from_json(submission)
        files = read_files(["."], Path("../source/files"))
        files = {name: content for name, content in files.items() if not name.endswith(".whl")}
        sandboxed = not diagnose_sandbox()
        with contextlib.ExitStack() as stack:
            stack.enter_context(_remove_temporarily(Path("../source", CONFIG_NAME)))
            user_id = None
            if not sandboxed and sys.platform == "linux" and os.geteuid() == 0:
                # The parent directory has the tests, the private files and the results.
                user_id = stack.enter_context(use_unprivileged_user(Path("..")))
            grader = stack.enter_context(Grader(assignment, files, Limits(), sandboxed, user_id))
            result = grader.grade_notebook(notebook)
        typed_id = notebook.student_id
        id_description = f"the ID {typed_id!r}" if typed_id else "no ID, which earns no marks"
        self.messages = [f"This notebook has {id_description}.", *result.errors]
        if result.status not in FINAL_STATUSES:
            self.messages.insert(0, f"This score is not final: {result.status}. Tell your teacher.")
        verdicts = result.verdicts or [f"Not graded: {result.status}."] * len(assignment.tests)
        cell = v4.new_code_cell(f"verdicts = {verdicts!a}")
        return v4.new_notebook(cells=[cell], metadata={"kernelspec": KERNELSPEC})

    def after_grading(self, results: Any) -> None:
        results.set_output("\n".join(self.messages))


@contextlib.contextmanager
def _remove_temporarily(path: Path) -> Iterator[None]:
    """Delete `path` until exit: it has the solutions, and there may be no sandbox to hide it."""
    content = path.read_bytes()
    path.unlink()
    try:
        yield
    finally:
        path.write_bytes(content)
