"""Dispatch notebooks to worker processes. `Grader.grade_notebook` is thread-safe."""

import tempfile
import threading
from dataclasses import asdict, replace
from pathlib import Path
from typing import Self

import matplotlib

from ..assignment import Assignment
from ..files import write_files
from ..submissions.editions import is_other_edition, is_untouched
from ..submissions.notebook import Notebook
from . import sandbox
from .child_process import ChildProcess, ProcessTerminated
from .result import Limits, Result
from .session import MAX_RUNS
from .steps import build_steps

_OTHER_EDITION_MESSAGE = "This notebook is from another edition of the handout."
_NO_ID_MESSAGE = 'No line reads student_id = "..." with an ID in it.'


class Grader:
    def __init__(
        self,
        assignment: Assignment,
        files: dict[str, bytes],
        limits: Limits,
        sandboxed: bool,
        user_id: int | None = None,
    ) -> None:
        """Notebooks run as `user_id` if it is given, which requires root."""
        self.assignment, self.limits = assignment, limits
        self._temporary_directory = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._root = Path(self._temporary_directory.name)
        (self._root / "key").mkdir(0o700)
        if user_id is not None:
            self._root.chmod(0o711)  # That user's home directory is inside it.
        self._workers: dict[int, ChildProcess] = {}  # by thread
        self._lock, self._closed = threading.Lock(), False
        public_files = {
            name: content for name, content in files.items() if name not in assignment.private_files
        }
        self._job = {
            "assignment": asdict(replace(assignment, template=[])),
            "limits": asdict(limits),
            "sandboxed": sandboxed,
            "user_id": user_id,
            "temporary_directory": str(self._root),
            "key_files": str(write_files(files, self._root / "key")),
            "student_files": str(write_files(public_files, self._root / "student")),
        }

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._closed = True
            workers = list(self._workers.values())
        for worker in workers:
            worker.close()
        self._temporary_directory.cleanup()

    def grade_notebook(self, notebook: Notebook, fallback_id: str = "") -> Result:
        """Grade `notebook`. If it has no student ID, use the data of `fallback_id`, if given."""
        assignment = self.assignment
        if notebook.assignment not in (None, assignment.name):
            return Result("wrong assignment", errors=[f"This notebook is {notebook.assignment}."])
        if not notebook.student_id:
            if is_untouched(assignment, notebook):
                return Result("blank", {question.name: 0 for question in assignment.code_questions})
            result = self._run_job(notebook, fallback_id) if fallback_id else Result()
            # The figures are not those that the student saw.
            return replace(
                result, status="no ID", errors=[_NO_ID_MESSAGE, *result.errors], figures={}
            )
        result = self._run_job(notebook, notebook.student_id)
        if is_other_edition(assignment, notebook):
            needs_review = result.status == "graded" and any(result.verdicts)
            status = "other edition" if needs_review else result.status
            return replace(result, status=status, errors=[_OTHER_EDITION_MESSAGE, *result.errors])
        return result

    def _run_job(self, notebook: Notebook, student_id: str) -> Result:
        steps = [asdict(step) for step in build_steps(self.assignment, notebook, student_id)]
        job = self._job | {"steps": steps, "student_id": student_id}
        try:
            return Result(
                **self._ensure_worker().send_request(job, 60 + (MAX_RUNS + 2) * self.limits.seconds)
            )
        except ProcessTerminated as error:
            with self._lock:
                self._workers.pop(threading.get_ident(), None)
            return Result(error.status, errors=[f"The notebook or the answer key {error.reason}."])

    def _ensure_worker(self) -> ChildProcess:
        thread = threading.get_ident()
        with self._lock:
            if self._closed:
                raise ProcessTerminated("crashed", "was interrupted")
            if thread not in self._workers:
                home = Path(tempfile.mkdtemp(dir=self._root))
                env = sandbox.prepare_home(home, font_cache=Path(matplotlib.get_cachedir()))
                self._workers[thread] = ChildProcess(
                    sandbox.build_python_command("worker"), home / "work", env
                )
            return self._workers[thread]
