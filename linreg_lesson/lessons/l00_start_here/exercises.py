"""Lesson 00: an introduction to the checker, and the statistics refresher."""

import numpy as np

from linreg_lesson.exercises import concept, function_exercise, value_exercise
from linreg_lesson.scene import Array

concept(
    "which_point_tilts",
    "You lift one point by the same amount each time. Which point tilts the line the most?",
    {
        "One near the middle of the x values": "A point in the middle lifts the whole line a "
        "little, but hardly turns it. Try it, and watch the slope.",
        "One at the far left or the far right": "The line behaves like a seesaw: a push far "
        "from the middle turns it most. Lesson 07 calls this leverage.",
        "They all tilt it equally": "Every point counts, but not equally for the tilt. Lift "
        "one in the middle, undo, then lift one at an end.",
    },
    answer="b",
)


@value_exercise(
    hints=["The line says: take the intercept, and add the slope times x."],
    mistakes={
        "That is the slope times x. The line also has an intercept.": lambda: 0.6 * 5,
        "You swapped them: 2 is the intercept, and 0.6 multiplies x.": lambda: 0.6 + 2 * 5,
        "Only the slope multiplies x. The intercept is added afterwards.": lambda: (2 + 0.6) * 5,
    },
    praise="That is all a prediction is: go to x, and read off the height of the line.",
)
def first_prediction() -> float:
    return 2 + 0.6 * 5


def _make_paired_samples() -> list[tuple[Array, Array]]:
    rng = np.random.RandomState(0)
    return [(rng.normal(3, 2, n), rng.normal(10, 4, n)) for n in (5, 12, 40)]


@function_exercise(
    cases=lambda: [(x,) for x, _ in _make_paired_samples()],
    hints=[
        "`y - y.mean()` gives every deviation at once.",
        "Square the deviations with `** 2`, then take their mean.",
    ],
    mistakes={
        "That is the sum of the squared deviations. The variance is their mean.": lambda y: (
            len(y) * np.var(y)
        ),
        "That is the standard deviation, the square root of the variance.": np.std,
        "You divided by n − 1. That version has its uses, but here divide by n.": lambda y: np.var(
            y, ddof=1
        ),
        "Deviations always average to zero. Square each one before you average.": lambda y: 0,
        "That is the mean of the squares. Subtract the mean first.": lambda y: np.mean(y**2),
    },
    praise="`np.var(y)` does the same.",
)
def variance_by_hand(y: Array) -> object:
    deviations = y - y.mean()
    return np.mean(deviations**2)


@function_exercise(
    cases=_make_paired_samples,
    hints=["Start from your variance, but multiply the deviations of x by those of y."],
    mistakes={
        "That is the sum of the products. The covariance is their mean.": lambda x, y: (
            len(x) * np.cov(x, y, ddof=0)[0, 1]
        ),
        "You divided by n − 1, as `np.cov` does. Here, divide by n.": lambda x, y: np.cov(x, y)[
            0, 1
        ],
        "Subtract each variable's mean before you multiply.": lambda x, y: np.mean(x * y),
        "That is the correlation. The covariance keeps its units.": lambda x, y: np.corrcoef(x, y)[
            0, 1
        ],
    },
    praise="Keep this one in mind: in lesson 03 it turns into the slope of the line.",
)
def covariance_by_hand(x: Array, y: Array) -> object:
    return np.mean((x - x.mean()) * (y - y.mean()))
