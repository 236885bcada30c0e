"""The homework API for student notebooks. Instructors use `linreg-lesson homework`."""

from .feedback import expect, near
from .identity import random_state, sign_in
from .variants import data

__all__ = ["data", "expect", "near", "random_state", "sign_in"]
