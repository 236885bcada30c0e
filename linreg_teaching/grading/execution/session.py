"""Run one notebook cell by cell, and test each question after its last cell.

A failed test is retried later, in case the answer is in a later cell. If a cell times out or kills
the process, the notebook is rerun without it.
"""

import inspect
import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

from ..assignment import Assignment, HiddenTest
from .answer_key import AnswerKey, MissingAnswer, WrongChoice
from .child_process import ProcessTerminated
from .remote import RemoteNamespace, StudentError
from .result import Result
from .steps import Step

MAX_RUNS = 4


@dataclass(frozen=True)
class ExecutionFailure:
    status: str
    message: str
    step_index: int  # -1 in a test


class GradingSession:
    def __init__(
        self, assignment: Assignment, steps: list[Step], solutions: dict[str, dict[str, Any]]
    ) -> None:
        self.assignment, self.steps, self.solutions = assignment, steps, solutions
        self.verdicts = ["The notebook did not get this far."] * len(assignment.tests)
        self.answered_tests: set[int] = set()  # indices of tests
        self.finalized_tests: set[int] = set()
        self.skipped_steps: set[int] = set()  # indices of steps
        self.failures: list[ExecutionFailure] = []
        self.errors: list[str] = []
        self.figures: dict[str, str] = {}

    def grade_notebook(
        self, start_student: Callable[[], AbstractContextManager[RemoteNamespace]]
    ) -> Result:
        finished = False
        for _ in range(MAX_RUNS):
            with start_student() as student:
                survived = self._run_steps(student)
            finished = survived or len(self.finalized_tests) == len(self.verdicts)
            if finished:
                break
        relevant_failures = [
            failure for failure in self.failures if not finished or self._can_affect_score(failure)
        ]
        comments: dict[str, list[str]] = {
            question.name: [] for question in self.assignment.code_questions
        }
        for test, verdict in zip(self.assignment.tests, self.verdicts, strict=True):
            if verdict and verdict not in comments[test.question]:
                comments[test.question].append(verdict)
        messages = [failure.message for failure in (*relevant_failures, *self.failures)]
        return Result(
            status=relevant_failures[0].status if relevant_failures else "graded",
            scores=self.assignment.compute_scores(self.verdicts),
            comments=comments,
            errors=list(dict.fromkeys([*messages, *self.errors])),
            figures=self.figures,
            verdicts=self.verdicts,
        )

    def _run_steps(self, student: RemoteNamespace) -> bool:
        """Run the steps and tests, and return whether the student process survived."""
        try:
            for index, step in enumerate(self.steps):
                if index not in self.skipped_steps:
                    self._run_cell(student, index, step)
                self._run_tests(student, step.questions_to_test)
            self._run_tests(student, list(self.solutions))
        except ProcessTerminated:
            return False
        return True

    def _run_cell(self, student: RemoteNamespace, index: int, step: Step) -> None:
        try:
            student.run_cell(step.source)
        except ProcessTerminated as error:
            self.skipped_steps.add(index)
            self.failures.append(
                ExecutionFailure(error.status, f"{step.label} {error.reason}.", index)
            )
            raise
        except Exception as error:
            self.errors.append(message := f"{step.label}: {_describe_error(error)}")
            if isinstance(error, StudentError) and error.failure_status:
                self.failures.append(ExecutionFailure(error.failure_status, message, index))

    def _run_tests(self, student: RemoteNamespace, questions: list[str]) -> None:
        for index, test in enumerate(self.assignment.tests):
            if test.question not in questions or index in self.finalized_tests:
                continue
            try:
                run_test(test, AnswerKey(self.solutions[test.question], student, self.figures))
            except ProcessTerminated as error:
                message = f"Your code for {test.question} {error.reason}."
                self._record_final_verdict(index, message)
                self.failures.append(ExecutionFailure(error.status, message, -1))
                raise
            except WrongChoice as error:
                self._record_final_verdict(index, _describe_error(error))
            except Exception as error:
                if index not in self.answered_tests:
                    self.verdicts[index] = _describe_error(error)
                if not isinstance(error, MissingAnswer):
                    self.answered_tests.add(index)
                if isinstance(error, StudentError) and error.failure_status:
                    message = f"Your code for {test.question}: {_describe_error(error)}"
                    self.failures.append(ExecutionFailure(error.failure_status, message, -1))
            else:
                self._record_final_verdict(index, "")

    def _record_final_verdict(self, index: int, verdict: str) -> None:
        self.verdicts[index] = verdict
        self.finalized_tests.add(index)

    def _can_affect_score(self, failure: ExecutionFailure) -> bool:
        """Return whether a failed test follows `failure`, or uses a name from its cell."""
        failed = [
            t for t, verdict in zip(self.assignment.tests, self.verdicts, strict=True) if verdict
        ]
        if failure.step_index < 0:
            return bool(failed)
        later_questions = {
            question
            for step in self.steps[failure.step_index :]
            for question in step.questions_to_test
        }
        mapped_questions = {question for step in self.steps for question in step.questions_to_test}
        names = set(self.steps[failure.step_index].defined_names)
        return any(
            test.question in later_questions
            or test.question not in mapped_questions
            or names & set(re.findall(r"\w+", test.code))
            for test in failed
        )


def run_test(test: HiddenTest, key: AnswerKey) -> None:
    """As in otter, a test's parameters name the student's variables, and `env` is all of them."""
    namespace: dict[str, Any] = {}
    exec(test.code, {}, namespace)
    (function,) = namespace.values()
    fixtures = {"answer_key": key, "env": key.answers}
    names = inspect.signature(function).parameters
    function(**{n: fixtures[n] if n in fixtures else key.answers.get(n) for n in names})


def _describe_error(error: Exception) -> str:
    is_test_assertion = isinstance(error, AssertionError) and not isinstance(error, StudentError)
    text = str(error) if is_test_assertion else f"{type(error).__name__}: {error}"
    return text[:300] or "A hidden test failed."
