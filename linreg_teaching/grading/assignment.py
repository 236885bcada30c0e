"""The grader's model of an assignment.

Builds and records store these dataclasses as JSON, and a digest of that JSON decides what to
regrade, so the field names and their order are part of the file format.
"""

from dataclasses import dataclass, field
from typing import Any, Self

from .submissions.notebook import Cell


@dataclass(frozen=True)
class Question:
    name: str
    points: float
    written: bool
    prompt: str = ""
    guide: str = ""  # the model answer and its rubric
    attachments: dict[str, str] = field(default_factory=dict)  # the images in `prompt` and `guide`


@dataclass(frozen=True)
class HiddenTest:
    question: str
    code: str  # the source of one function
    points: float
    all_or_nothing: bool = False  # if so, one failure scores the whole question 0


@dataclass(frozen=True)
class Assignment:
    name: str
    questions: list[Question]
    template: list[Cell] = field(default_factory=list)  # the student's notebook, as handed out
    stubs: list[str] = field(default_factory=list)  # its unsolved code cells
    solutions: list[str] = field(default_factory=list)
    solved_after: dict[str, int] = field(default_factory=dict)  # index of the last solution cell
    tests: list[HiddenTest] = field(default_factory=list)
    private_files: list[str] = field(default_factory=list)  # hidden from students' code
    edition: str = ""

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        item_types = {"questions": Question, "template": Cell, "tests": HiddenTest}
        lists = {
            name: [item_type(**item) for item in data.get(name, [])]
            for name, item_type in item_types.items()
        }
        fields: dict[str, Any] = data | lists
        return cls(**fields)

    @property
    def code_questions(self) -> list[Question]:
        return [question for question in self.questions if not question.written]

    @property
    def written_questions(self) -> list[Question]:
        return [question for question in self.questions if question.written]

    @property
    def points(self) -> float:
        return round(sum(question.points for question in self.questions), 5)

    def compute_scores(self, verdicts: list[str]) -> dict[str, float]:
        """Return each code question's score. `verdicts` has each test's failure message, or ""."""
        outcomes = list(zip(self.tests, verdicts, strict=True))
        forfeited = {test.question for test, verdict in outcomes if verdict and test.all_or_nothing}
        passed = [
            test for test, verdict in outcomes if not verdict and test.question not in forfeited
        ]
        return {
            question.name: round(
                sum(test.points for test in passed if test.question == question.name), 5
            )
            for question in self.code_questions
        }
