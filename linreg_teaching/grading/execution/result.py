"""The resource limits and the result of grading a notebook. Records store their field names."""

from dataclasses import dataclass, field

FINAL_STATUSES = ("graded", "blank")


@dataclass(frozen=True)
class Limits:
    seconds: float = 120  # for each cell, and each call of a student's function
    megabytes: int = 4096


@dataclass(frozen=True)
class Result:
    status: str = "graded"
    scores: dict[str, float] = field(default_factory=dict)
    comments: dict[str, list[str]] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)  # most severe first
    figures: dict[str, str] = field(default_factory=dict)
    verdicts: list[str] = field(default_factory=list)  # each test's failure message, or ""

    @property
    def total(self) -> float | None:
        """The sum of `scores`, or None unless `status` is in `FINAL_STATUSES`."""
        is_final = self.scores and self.status in FINAL_STATUSES
        return round(sum(self.scores.values()), 5) if is_final else None
