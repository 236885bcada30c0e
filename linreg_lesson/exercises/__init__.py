"""Checked exercises and concept questions. Each lesson declares its own, in `lessons/`."""

from .feedback import check, hint, question, solution
from .registry import Exercise, Planted, Question, Wrong, concept, function_exercise, value_exercise

__all__ = [
    "Exercise",
    "Planted",
    "Question",
    "Wrong",
    "check",
    "concept",
    "function_exercise",
    "hint",
    "question",
    "solution",
    "value_exercise",
]
