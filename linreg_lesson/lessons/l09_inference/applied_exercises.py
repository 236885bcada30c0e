"""Lesson 09's applied exercise: sons' heights on their mothers'."""

from statistics import NormalDist

import numpy as np

from linreg_lesson.exercises.registry import value_exercise
from linreg_lesson.regression import Fit

from .studies import compute_lower_tail, fit_study


def _fit_mothers() -> tuple[Fit]:
    return (fit_study("mother", 175),)


@value_exercise(
    given=_fit_mothers,
    hints=["`conf_int` takes a level, and returns a row for each coefficient."],
    mistakes={
        "That is the 95% interval. Ask for a level of 0.99.": lambda fit: fit.conf_int()[1],
        "That is the intercept's row.": lambda fit: fit.conf_int(0.99)[0],
        "That leaves 1% in each tail, so it is a 98% interval.": lambda fit: fit.conf_int(0.98)[1],
        "2.576 is the normal critical value, for a known σ. With s in its place, use t.": (
            lambda fit: fit.slope + np.array([-1, 1]) * NormalDist().inv_cdf(0.995) * fit.stderr[1]
        ),
    },
    praise="Even at 99% it leaves out 0. It also holds the fathers' slope, 0.42.",
    tolerance=0.005,
    parts=("lower end", "upper end"),
)
def mother_interval(mothers: Fit) -> object:
    return mothers.conf_int(0.99)[1]


@value_exercise(
    given=_fit_mothers,
    hints=[
        "Count the standard errors between the estimate and 0.5.",
        "`stats.t.sf(abs(t), mothers.df)` is the area of one tail.",
    ],
    mistakes={
        "That tests a slope of 0. The claim is 0.5.": lambda fit: fit.p[1],
        "That is one tail. Count both.": lambda fit: compute_lower_tail(fit, 0.5),
        "That uses the normal distribution. With s in place of σ, use t.": (
            lambda fit: 2 * compute_lower_tail(fit, 0.5, 1e12)
        ),
        "A probability cannot exceed 1. Your t is negative: take its absolute value.": (
            lambda fit: 2 * (1 - compute_lower_tail(fit, 0.5))
        ),
        "That is the t statistic. The p-value is the area of the two tails beyond it.": (
            lambda fit: (fit.slope - 0.5) / fit.stderr[1]
        ),
    },
    praise="The data do not rule out 0.5. That does not show that it is true: they do not rule out "
    "0.3 either.",
    tolerance=0.005,
)
def mother_p_for_half(mothers: Fit) -> object:
    from scipy import stats

    t = (mothers.slope - 0.5) / mothers.stderr[1]
    return 2 * stats.t.sf(abs(t), mothers.df)


def _compute_centred_intercept_se(fit: Fit) -> float:
    return float(np.sqrt(fit.s2 / fit.n))


@value_exercise(
    given=_fit_mothers,
    parts=("standard error as fitted", "standard error after centring"),
    hints=[
        "You need n, x̄ and Sxx, all from `mothers.x`. The formula gives a variance.",
        "Centring makes x̄ zero, and leaves s and Sxx as they were.",
    ],
    mistakes={
        "Those are variances. Take their square roots.": lambda fit: (
            fit.stderr[0] ** 2,
            _compute_centred_intercept_se(fit) ** 2,
        ),
        "The first needs the 1/n too, although it is small here.": lambda fit: (
            fit.x.mean() * fit.stderr[1],
            _compute_centred_intercept_se(fit),
        ),
        "Centring removes the term in x̄², but not the 1/n.": lambda fit: (fit.stderr[0], 0),
        "Centring changes the intercept's standard error, because x̄ becomes 0.": (
            lambda fit: (fit.stderr[0], fit.stderr[0])
        ),
        "The second is the slope's standard error. Give the intercept's.": (lambda fit: fit.stderr),
    },
    praise="Almost all of the first is the slope's error, carried the 64 inches from these mothers "
    "to 0.",
    tolerance=3e-4,
)
def mother_intercept_se(mothers: Fit) -> tuple[float, float]:
    x = mothers.x
    height = mothers.s2 / len(x)
    tilt = mothers.s2 * x.mean() ** 2 / np.sum((x - x.mean()) ** 2)
    return np.sqrt(height + tilt), np.sqrt(height)


@value_exercise(
    given=_fit_mothers,
    hints=[
        "The noise and the SD of x will be much the same, so the standard error goes with 1/√n.",
        "By what factor must `mothers.stderr[1]` shrink? Now 175 must grow by its square.",
    ],
    mistakes={
        "The standard error falls with √n, not with n.": lambda fit: fit.n * fit.stderr[1] / 0.025,
        "That is the factor by which the sample must grow. Give the number of families.": (
            lambda fit: (fit.stderr[1] / 0.025) ** 2
        ),
        "The ratio is upside down. A smaller standard error needs more families.": (
            lambda fit: fit.n * (0.025 / fit.stderr[1]) ** 2
        ),
        "That is how many more than 175 you need. Give the size of the whole new study.": (
            lambda fit: fit.n * ((fit.stderr[1] / 0.025) ** 2 - 1)
        ),
        "n must grow by the square of the ratio, not by its square root.": (
            lambda fit: fit.n * (fit.stderr[1] / 0.025) ** 0.5
        ),
    },
    praise="A third of the standard error takes about nine times the data.",
    tolerance=0.02,
)
def families_needed(mothers: Fit) -> object:
    return mothers.n * (mothers.stderr[1] / 0.025) ** 2
